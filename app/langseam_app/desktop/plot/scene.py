"""What the plot shows, and where each part of it goes. Sizes are in pixels, before any magnification."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from langseam.trackers.registry import TRACKERS
from langseam_app.desktop.document.alarms import delays
from langseam_app.desktop.document.curves import Curves
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.lanes import LaneChoice, LaneKey
from langseam_app.desktop.document.traces import Positions, Strip
from langseam_app.desktop.session.session import Session

LEFT, RIGHT = 68, 14  # margins: the left one holds the scales and the rows' names
FLAGS, RIBBON, HEADING, ALARMS, AXIS, GAP = 18, 17, 19, 19, 22, 4  # heights
LOWEST_LANE = 66  # with its heading: fewer lanes are shown before one is made lower
_WAITING = ""  # the name of the lane that holds a place for a tracker's own


class Section(NamedTuple):
    """One tracker's part of the plot. It has no curves while they are being computed."""

    tracker: str
    findings: Findings | None
    curves: Curves | None

    @property
    def name(self) -> str:
        return TRACKERS[self.tracker].label

    @property
    def lanes(self) -> dict[LaneKey, Strip]:
        return {LaneKey(self.tracker, each.name): each for each in (self.curves.lanes if self.curves else ())}


class Slot(NamedTuple):
    key: LaneKey
    strip: Strip
    box: QRectF  # with the heading


class Block(NamedTuple):
    """A section, laid out."""

    section: Section
    flags: QRectF
    room: QRectF  # that of all its lanes
    slots: list[Slot]
    alarm_row: QRectF
    alarms: Positions
    delays: Callable[[], Positions]  # of the alarms. A crowded row is drawn without them.


class Scene(NamedTuple):
    view: tuple[float, float]
    ribbon: QRectF
    blocks: list[Block]  # the main tracker's first
    axis: QRectF

    @property
    def slots(self) -> Iterator[Slot]:
        return (slot for block in self.blocks for slot in block.slots)


def sections_of(session: Session) -> list[Section]:
    main = Section(session.document.settings.tracker, session.findings, session.scheduler.main.fresh_curves)
    if not session.scheduler.comparing:
        return [main]
    curves = session.scheduler.paper.fresh_curves
    return [main, Section(str(session.scheduler.paper_tracker), curves.flags if curves else None, curves)]


def wanted_lanes(section: Section, choice: LaneChoice) -> list[LaneKey]:
    return [key for key, strip in section.lanes.items() if choice.wants(key, strip.shown)]


def least_size(lanes: int) -> QSizeF:
    return QSizeF(420, 2 * (FLAGS + ALARMS) + RIBBON + AXIS + GAP + lanes * LOWEST_LANE)


def shares_on_screen(session: Session, size: QSizeF, choice: LaneChoice) -> dict[LaneKey, int]:
    """The lanes that are wanted and fit, each with its share of the room."""
    sections = sections_of(session)
    if choice.isolated and any(choice.isolated in section.lanes for section in sections):
        return {choice.isolated: 1}
    wanted = [
        wanted_lanes(section, choice) if section.curves else [LaneKey(section.tracker, _WAITING)]
        for section in sections
    ]
    return choice.shares(wanted, int(_room(size, sections) // LOWEST_LANE))


def scene_on_screen(session: Session, view: tuple[float, float], size: QSizeF, choice: LaneChoice) -> Scene:
    shares = shares_on_screen(session, size, choice)
    if choice.isolated in shares:
        return scene_of_lanes(session, view, size, shares)
    return _laid_out(session, view, size, sections_of(session), shares)


def scene_of_lanes(
    session: Session, view: tuple[float, float], size: QSizeF, keys: Collection[LaneKey]
) -> Scene:
    """With just these lanes, however low that makes them."""
    main, *others = sections_of(session)
    sections = [main, *(each for each in others if any(key in keys for key in each.lanes))]
    return _laid_out(session, view, size, sections, dict.fromkeys(keys, 1))


def _room(size: QSizeF, sections: list[Section]) -> float:
    return size.height() - RIBBON - AXIS - GAP - len(sections) * (FLAGS + ALARMS)


def _delays(alarms: Positions, first: int, last: int, reference: Findings) -> Positions:
    before = min(first, 1)  # the alarm before those in view may have claimed a switch
    return delays(alarms[first - before : last], reference.offsets)[before:]


def _laid_out(
    session: Session,
    view: tuple[float, float],
    size: QSizeF,
    sections: list[Section],
    shares: dict[LaneKey, int],
) -> Scene:
    top, now = float(GAP), session.now
    unit = _room(size, sections) // max(sum(shares.values()), 1)
    start, end = max(int(view[0]), 0), int(view[1]) + 1

    def row(height: float) -> QRectF:
        nonlocal top
        top += height
        return QRectF(LEFT, top - height, int(size.width()) - LEFT - RIGHT, height)

    blocks, ribbon = [], QRectF()
    for section in sections:
        flags = row(FLAGS)
        if section is sections[0]:
            ribbon = row(RIBBON)
        room, slots, alarms = row(0), [], np.empty(0)
        if curves := section.curves:
            alarms = curves.alarms(now)
            slots = [
                Slot(key, curves.strip(index, start, end, now), row(unit * shares[key]))
                for index, key in enumerate(section.lanes)
                if key in shares
            ]
        else:
            row(unit * shares.get(LaneKey(section.tracker, _WAITING), 0))
        room.setBottom(top)
        first, last = alarms.searchsorted((start, end)).tolist()
        late = partial(_delays, alarms, first, last, session.state.reference)
        blocks.append(Block(section, flags, room, slots, row(ALARMS), alarms[first:last], late))
    return Scene(view, ribbon, blocks, row(AXIS))
