"""`langseam track --curves`."""

import pytest

from langseam import engine
from langseam.settings import Settings
from langseam.trackers.registry import TRACKERS
from langseam_app.samples import SAMPLES


@pytest.mark.parametrize("tracker", TRACKERS)
def test_every_curve_and_alarm_of_the_plot_is_listed(rows, tracker):
    text, settings = SAMPLES[0].path.read_text("utf-8"), Settings.of(tracker)
    expected = []
    for lane in engine.lanes(text, settings, next(engine.chunks(text, settings))):
        for curve in lane.curves:
            expected += [(lane.name, curve.label, *each) for each in zip(*curve[1:3], strict=True)]
        if lane.alarms is not None:
            expected += [(f"{lane.name}-alarms", "alarm", offset, 1) for offset in lane.alarms]
    found = rows("track", SAMPLES[0].path, "--curves", "--tracker", tracker)
    assert list(found[0]) == ["source", "lane", "curve", "offset", "value"]
    assert [(row["lane"], row["curve"], int(row["offset"])) for row in found] == [row[:3] for row in expected]
    assert [float(row["value"]) for row in found] == pytest.approx([row[3] for row in expected], rel=1e-4)


def test_curves_are_csv_unless_another_format_is_asked_for(run, tmp_path):
    (tmp_path / "empty.txt").touch()
    lines = run("track", SAMPLES[0].path, "empty.txt", SAMPLES[2].path, "--curves").stdout.splitlines()
    assert [line.endswith("source,lane,curve,offset,value") for line in lines].count(True) == 1
    assert len({line.partition('",')[0] for line in lines[1:]}) == 2
    assert "comes as csv" in run("track", "empty.txt", "--curves", "-o", "out.json", status=2).output
