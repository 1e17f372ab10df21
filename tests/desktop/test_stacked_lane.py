"""A lane of weights that sum to 1, drawn as stacked bands."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from langseam.trackers.base import NEW_COMPONENT, Curve, Lane
from langseam_app.desktop import theme
from langseam_app.desktop.document.lanes import LaneKey
from langseam_app.desktop.document.traces import join_traces, strip_of
from langseam_app.desktop.plot.canvas import Canvas
from langseam_app.desktop.plot.lane import LanePainter
from langseam_app.desktop.plot.scene import HEADING, PlacedLane
from langseam_app.desktop.session.colours import COLOURS, LanguageColours

LABELS = [*"ABCDEFGH", NEW_COMPONENT]
WIDTH, HEIGHT = 600, 100
A, B, C, NEW = (theme.component_colour(index).name() for index in (0, 1, 2, None))


class RecordingPainter(QPainter):
    """Keeps the texts that it draws."""

    def __init__(self, device):
        super().__init__(device)
        self.texts = []

    def drawText(self, *arguments):
        self.texts.append(arguments[-1])
        super().drawText(*arguments)


def strip_led_by(leaders, spacing=1):
    """Returns a strip in which, at each point, the component that `leaders` names has all the weight."""
    positions = np.arange(len(leaders), dtype=float) * spacing
    curves = [Curve(label, positions, np.float32(leaders == n)) for n, label in enumerate(LABELS)]
    return strip_of(Lane("weights", "Weights", curves, stacked=True), 0)


def paint(strip, view):
    """Returns a function that lists the colours in a column of the lane, and the texts that were drawn."""
    image = QImage(WIDTH, HEADING + HEIGHT, QImage.Format.Format_RGB32)
    image.fill("white")
    lane, painter = PlacedLane(LaneKey("", ""), strip, QRectF(image.rect())), RecordingPainter(image)
    LanePainter(Canvas(painter, lane.box, view), lane, LanguageColours()).paint()
    painter.end()
    return lambda x: [image.pixelColor(x, HEADING + y).name() for y in range(HEIGHT)], painter.texts


@pytest.fixture(autouse=True)
def light_theme(qapp):
    with theme.on_white():
        yield


def test_a_component_keeps_its_colour_and_is_named_once_it_has_weight():
    strip = strip_led_by(np.repeat([0, 8, 2, 0], [200, 10, 190, 200]))
    column, texts = paint(strip, (0, 600))
    assert [set(column(x)) for x in (50, 205, 250, 450)] == [{A}, {NEW}, {C}, {A}]
    # Each is in the key, and in each of its bands that has room.
    assert [texts.count(label) for label in ("A", "B", "C", NEW_COMPONENT)] == [3, 0, 2, 1]
    column, texts = paint(strip, (220, 390))
    assert set(column(50)) == {C} and "A" not in texts


def test_from_far_out_each_column_is_shared_as_the_weights_are():
    column, _ = paint(strip_led_by(np.tile([0, 0, 0, 1], 60_000), spacing=40), (0, 9_600_000))
    for x in range(2, WIDTH - 2, 40):  # these miss the names in the middle
        assert column(x) == [B] * 25 + [A] * 75


def test_text_that_is_not_yet_analysed_stays_empty():
    part = strip_led_by(np.zeros(200))
    traces = {key: join_traces([(0, 200, each), (400, 600, each)]) for key, each in part.traces.items()}
    column, _ = paint(part._replace(traces=traces), (0, 600))
    assert [A in column(x) for x in (190, 210, 390, 410)] == [True, False, False, True]


@pytest.mark.parametrize("points", [0, 1])
def test_a_lane_with_hardly_any_points_is_drawn(points):
    assert "Weights" in paint(strip_led_by(np.zeros(points)), (0, 20))[1]


def test_no_component_has_the_colour_of_another_or_of_a_language():
    colours = {theme.component_colour(index).name().upper() for index in (*range(8), None)}
    assert len(colours) == 9 and not colours & set(COLOURS)
