"""What the plot says of the place under the pointer."""

from html import escape
from math import isnan

import numpy as np
from PySide6.QtCore import QPointF

from langseam.formats.shared.safe_text import words_after, words_before
from langseam.profiles.names import language_name
from langseam_app.desktop.document.display_text import describe
from langseam_app.desktop.plot.lane import colours_of, name_of
from langseam_app.desktop.plot.scene import Block, Scene, Slot
from langseam_app.desktop.session.session import Session

_NEAR = 10  # pixels within which the pointer is on an alarm


def readout(session: Session, scene: Scene, offset: int, point: QPointF) -> str:
    """Rich text: the words there, each curve's value, and the note or alarm at `point`."""
    rows = "".join(_values(session, slot, offset) for slot in scene.slots)
    reach = _NEAR * (scene.view[1] - scene.view[0]) / scene.axis.width()
    notes = [_alarm(block, offset, reach) for block in scene.blocks if block.alarm_row.contains(point)]
    notes += [
        f"<p><i>{escape(slot.strip.note)}</i></p>"
        for slot in scene.slots
        if slot.strip.note and slot.box.contains(point)
    ]
    return "".join([_place(session, offset), f"<hr><table>{rows}</table>" * bool(rows), *notes])


def _place(session: Session, offset: int) -> str:
    text, findings = session.document.text, session.findings
    index, span = findings.switch_at(offset), findings.span_at(offset)
    if index is not None and findings.offsets[index] == offset:
        heading = describe(findings.switch(index))
    else:
        heading = language_name(span.language) if span else "Not analysed"
    return (
        f"<nobr><b>{escape(heading)}</b> at {offset:,}</nobr>"
        f"<br><nobr>{escape(words_before(text, offset))}</nobr>"
        f"<br><nobr><b>{escape(words_after(text, offset))}</b></nobr>"
    )


def _values(session: Session, slot: Slot, offset: int) -> str:
    strip, rows = slot.strip, ""
    for key, colour in colours_of(strip, session.colours).items():
        trace = strip.traces[key]
        if offset <= session.now and (value := trace.at(offset)) is not None:
            alone = len(strip.traces) == 1 and not trace.language
            name = strip.name.replace("-", " ") if alone else name_of(key, trace)
            rows += (
                f'<tr><td><span style="color: {colour.name()}">●</span> {escape(name)}&nbsp;&nbsp;</td>'
                f"<td align=right><b>{value:.3f}</b></td></tr>"
            )
    return rows


def _alarm(block: Block, offset: int, reach: float) -> str:
    distances = np.abs(block.alarms - offset)
    if distances.min(initial=np.inf) > reach:
        return "<p><i>A model raises an alarm from the text so far, with no look ahead.</i></p>"
    alarm, delay = block.alarms[distances.argmin()], block.delays()[distances.argmin()]
    cause = "with no switch just before it" if isnan(delay) else f"{delay:.0f} characters after the switch"
    return f"<p><b>Alarm</b> at {alarm:,.0f}, {cause}</p>"
