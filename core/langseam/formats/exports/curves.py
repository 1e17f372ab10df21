"""Exports the curves that the window plots as CSV, with a row for each point."""

from collections.abc import Iterator

from langseam.formats.exports.csv_tables import cell, header
from langseam.formats.source import Source
from langseam.settings import Settings

HEADER = header("source,lane,curve,offset,value")


def curve_rows(source: Source, settings: Settings, prefix: str = "") -> Iterator[bytes]:
    """Tracks `source` with `settings`, and yields the CSV rows of its curves a chunk at a time.

    A lane's alarms are written as a lane of their own. `prefix` goes before each lane's name.
    """
    from langseam import engine

    source = source if source.blanked_text else source.with_markup_parsed()
    name, tracked = cell(source.name), source.tracked_text()
    settings = tracked.settings(settings)
    for chunk in engine.chunks(tracked.text, settings, boundaries=tracked.boundaries) if source.text else ():
        rows = []
        for lane in tracked.source_lanes(engine.lanes(tracked.text, settings, chunk, tracked.boundaries)):
            for curve in lane.curves:
                start = f"{name},{prefix}{lane.name},{curve.label}"
                points = zip(curve.positions.tolist(), curve.values.tolist(), strict=True)
                rows += [f"{start},{offset:.0f},{value:.5g}\r\n" for offset, value in points]
            if lane.alarms is not None:
                rows += [f"{name},{prefix}{lane.name}-alarms,alarm,{each:.0f},1\r\n" for each in lane.alarms]
        yield "".join(rows).encode()
