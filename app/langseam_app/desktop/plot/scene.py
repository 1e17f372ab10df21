"""The layout of the plot. Sizes are in pixels, before any magnification.

The plot has a section for the main tracker and, under it, one for a paper's model if that is compared. A
section is a row of flags (the switches), some lanes (small charts of curves) and a row of alarms. The main
section also has the ribbon, a band that is coloured by language. All share the x axis at the bottom.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSizeF

from langseam.trackers.registry import TRACKERS
from langseam_app.desktop.document.alarms import delays
from langseam_app.desktop.document.curves import Curves
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.lanes import LaneChoice, LaneKey
from langseam_app.desktop.document.traces import Positions, Strip
from langseam_app.desktop.session.session import Session

LEFT, RIGHT = 84, 14  # margins: the left one holds the scales and the rows' names
FLAGS, RIBBON, HEADING, ALARMS, AXIS, GAP = 18, 17, 19, 19, 22, 4  # heights
MIN_LANE_HEIGHT = 66  # with its heading. Lanes are left out to keep the others this high.
_PLACEHOLDER = ""  # names the empty lane that reserves space while a tracker's curves are computed


class Section(NamedTuple):
    """The data for one tracker's part of the plot. `curves` is None while they are being computed."""

    tracker: str
    findings: Findings | None
    curves: Curves | None

    @property
    def name(self) -> str:
        """The tracker's label."""
        return TRACKERS[self.tracker].label

    @property
    def lanes(self) -> dict[LaneKey, Strip]:
        """All of the tracker's lanes, whether or not they are shown."""
        return {LaneKey(self.tracker, each.name): each for each in (self.curves.lanes if self.curves else ())}


class PlacedLane(NamedTuple):
    """A lane with the visible part of its curves, and its box in the plot, which includes its heading."""

    key: LaneKey
    strip: Strip
    box: QRectF


class PlacedSection(NamedTuple):
    """A section with the boxes of its rows.

    Args:
        section: The tracker's data.
        flags: The box of the row of flags.
        lanes_box: The box around all the lanes.
        lanes: The lanes that are shown.
        alarm_row: The box of the row of alarms.
        alarms: The offsets of the visible alarms.
        get_delays: Computes those alarms' delays. It is lazy because a crowded row is drawn without them.
    """

    section: Section
    flags: QRectF
    lanes_box: QRectF
    lanes: list[PlacedLane]
    alarm_row: QRectF
    alarms: Positions
    get_delays: Callable[[], Positions]


class Scene(NamedTuple):
    """The layout of the whole plot.

    Args:
        view: The visible range of offsets.
        ribbon: The box of the ribbon.
        sections: The trackers' sections, with the main tracker's first.
        axis: The box of the x axis.
    """

    view: tuple[float, float]
    ribbon: QRectF
    sections: list[PlacedSection]
    axis: QRectF

    @property
    def lanes(self) -> Iterator[PlacedLane]:
        """The shown lanes of all sections, from top to bottom."""
        return (lane for section in self.sections for lane in section.lanes)

    def visible(self, offsets: NDArray[np.int64]) -> slice:
        """Returns the slice of the ascending `offsets` that is in view."""
        return slice(*offsets.searchsorted((ceil(self.view[0]), int(self.view[1]) + 1)).tolist())


def sections_of(session: Session) -> list[Section]:
    """Returns the section of the main tracker of `session`, and that of any paper's model beside it."""
    main = Section(session.document.settings.tracker, session.findings, session.scheduler.main.fresh_curves)
    if not session.scheduler.comparing:
        return [main]
    curves = session.scheduler.paper.fresh_curves
    return [
        main,
        Section(str(session.scheduler.paper_tracker), curves.raw_findings if curves else None, curves),
    ]


def wanted_lanes(section: Section, choice: LaneChoice) -> list[LaneKey]:
    """Returns the lanes of `section` that are switched on in `choice` or by default, even if not all fit."""
    return [key for key, strip in section.lanes.items() if choice.wants(key, strip.shown)]


def least_size(lanes: int) -> QSizeF:
    """Returns the smallest size of a plot with two sections and this number of `lanes` in all."""
    return QSizeF(420, 2 * (FLAGS + ALARMS) + RIBBON + AXIS + GAP + lanes * MIN_LANE_HEIGHT)


def height_shares(session: Session, size: QSizeF, choice: LaneChoice) -> dict[LaneKey, int]:
    """Returns the lanes of `session` to show in a plot of this `size`, each with its relative height.

    `choice` says which lanes the user has switched on or off, enlarged or isolated.
    """
    sections = sections_of(session)
    if choice.isolated and any(choice.isolated in section.lanes for section in sections):
        return {choice.isolated: 1}
    requested = [
        wanted_lanes(section, choice) if section.curves else [LaneKey(section.tracker, _PLACEHOLDER)]
        for section in sections
    ]
    return choice.shares(requested, int(_height_for_lanes(size, sections) // MIN_LANE_HEIGHT))


def scene_on_screen(session: Session, view: tuple[float, float], size: QSizeF, choice: LaneChoice) -> Scene:
    """Lays out the offsets `view` of `session` at this `size`, with the lanes of `choice` that fit."""
    shares = height_shares(session, size, choice)
    if choice.isolated in shares:
        return scene_of_lanes(session, view, size, shares)
    return _lay_out(session, view, size, sections_of(session), shares)


def scene_of_lanes(
    session: Session, view: tuple[float, float], size: QSizeF, keys: Collection[LaneKey]
) -> Scene:
    """Lays out the offsets `view` of `session` in a plot of this `size`, with exactly the lanes `keys`.

    The lanes share the height equally, even if that makes them lower than `MIN_LANE_HEIGHT`.
    """
    main, *others = sections_of(session)
    sections = [main, *(each for each in others if any(key in keys for key in each.lanes))]
    return _lay_out(session, view, size, sections, dict.fromkeys(keys, 1))


def _height_for_lanes(size: QSizeF, sections: list[Section]) -> float:
    return size.height() - RIBBON - AXIS - GAP - len(sections) * (FLAGS + ALARMS)


def _visible_delays(alarms: Positions, first: int, last: int, reference: Findings) -> Positions:
    before = min(first, 1)  # the last alarm before the view may already be matched to a switch
    return delays(alarms[first - before : last], reference.offsets)[before:]


def _lay_out(
    session: Session,
    view: tuple[float, float],
    size: QSizeF,
    sections: list[Section],
    shares: dict[LaneKey, int],
) -> Scene:
    top, now = float(GAP), session.now
    unit = _height_for_lanes(size, sections) // max(sum(shares.values()), 1)
    start, end = max(int(view[0]), 0), int(view[1]) + 1

    def row(height: float) -> QRectF:
        nonlocal top
        top += height
        return QRectF(LEFT, top - height, int(size.width()) - LEFT - RIGHT, height)

    placed, ribbon = [], QRectF()
    for section in sections:
        flags = row(FLAGS)
        if section is sections[0]:
            ribbon = row(RIBBON)
        lanes_box, lanes, alarms = row(0), [], np.empty(0)
        if curves := section.curves:
            alarms = curves.alarms(now)
            lanes = [
                PlacedLane(key, curves.strip(index, start, end, now), row(unit * shares[key]))
                for index, key in enumerate(section.lanes)
                if key in shares
            ]
        else:
            row(unit * shares.get(LaneKey(section.tracker, _PLACEHOLDER), 0))
        lanes_box.setBottom(top)
        first, last = alarms.searchsorted((start, end)).tolist()
        get_delays = partial(_visible_delays, alarms, first, last, session.state.reference)
        placed.append(
            PlacedSection(section, flags, lanes_box, lanes, row(ALARMS), alarms[first:last], get_delays)
        )
    return Scene(view, ribbon, placed, row(AXIS))
