"""The tooltip that follows the pointer over the plot."""

from html import escape
from math import isnan

import numpy as np
from PySide6.QtCore import QPointF

from langseam.formats.shared.safe_text import words_after, words_before
from langseam.profiles.names import language_name
from langseam_app.desktop.document.display_text import describe_switch
from langseam_app.desktop.plot.lane import curve_colours, curve_name
from langseam_app.desktop.plot.scene import PlacedLane, PlacedSection, Scene
from langseam_app.desktop.session.session import Session

_NEAR = 10  # pixels within which the pointer is on an alarm


def plot_tooltip(session: Session, scene: Scene, offset: int, point: QPointF) -> str:
    """Returns HTML with the words at an offset, each curve's value there, and any note or alarm.

    Args:
        session: The session whose text is plotted.
        scene: The plot's layout.
        offset: The offset to describe.
        point: The pointer's position in the scene, which selects a lane's note or a row of alarms.
    """
    rows = "".join(_value_rows(session, lane, offset) for lane in scene.lanes)
    reach = _NEAR * (scene.view[1] - scene.view[0]) / scene.axis.width()
    notes = [
        _describe_alarm(section, offset, reach)
        for section in scene.sections
        if section.alarm_row.contains(point)
    ]
    notes += [
        f"<p><i>{escape(lane.strip.note)}</i></p>"
        for lane in scene.lanes
        if lane.strip.note and lane.box.contains(point)
    ]
    return "".join([_describe_place(session, offset), f"<hr><table>{rows}</table>" * bool(rows), *notes])


def _describe_place(session: Session, offset: int) -> str:
    text, findings = session.document.text, session.findings
    index, span = findings.switch_at(offset), findings.span_at(offset)
    if index is not None and findings.offsets[index] == offset:
        heading = describe_switch(findings.switch(index))
    else:
        heading = language_name(span.language) if span else "Not analysed"
    return (
        f"<nobr><b>{escape(heading)}</b> at {offset:,}</nobr>"
        f"<br><nobr>{escape(words_before(text, offset))}</nobr>"
        f"<br><nobr><b>{escape(words_after(text, offset))}</b></nobr>"
    )


def _value_rows(session: Session, lane: PlacedLane, offset: int) -> str:
    strip, rows = lane.strip, ""
    for key, colour in curve_colours(strip, session.colours).items():
        trace = strip.traces[key]
        value = trace.at(offset) if offset <= session.now else None
        if value is not None and (value or not strip.stacked):  # a component with no weight is not listed
            alone = len(strip.traces) == 1 and not trace.language
            name = strip.name.replace("-", " ") if alone else curve_name(key, trace)
            rows += (
                f'<tr><td><span style="color: {colour.name()}">●</span> {escape(name)}&nbsp;&nbsp;</td>'
                f"<td align=right><b>{value:.3f}</b></td></tr>"
            )
    return rows


def _describe_alarm(section: PlacedSection, offset: int, reach: float) -> str:
    distances = np.abs(section.alarms - offset)
    if distances.min(initial=np.inf) > reach:
        return "<p><i>A model raises an alarm from the text so far, with no look ahead.</i></p>"
    alarm, delay = section.alarms[distances.argmin()], section.get_delays()[distances.argmin()]
    cause = "with no switch just before it" if isnan(delay) else f"{delay:.0f} characters after the switch"
    return f"<p><b>Alarm</b> at {alarm:,.0f}, {cause}</p>"
