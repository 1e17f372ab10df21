"""The key to the flags and alarms of an exported picture."""

from xml.etree import ElementTree

from PySide6.QtCore import QSize

from langseam_app.desktop.plot.key import Mark
from langseam_app.desktop.plot.picture import Picture
from langseam_app.samples import SAMPLES


def picture_of(user, size):
    return Picture(user.window.plot.view, user.window.plot.shown_lanes, size, 1, True)


def key_of(user):
    """Returns the marks whose meanings are written in an SVG picture of the plot."""
    drawing = ElementTree.fromstring(picture_of(user, QSize(900, 600)).svg(user.session))
    texts = {text.strip() for text in drawing.itertext()}
    return [mark for mark in Mark if mark.meaning in texts]


def test_the_key_explains_just_the_marks_that_the_picture_shows(user):
    user.open(SAMPLES[0].path)
    assert key_of(user) == [Mark.FLAG, Mark.ALARM, Mark.DELAY]
    user.window.plot.set_view(0, 200)
    assert key_of(user) == []
    user.window.plot.fit()
    user.session.play_to(500)
    user.wait()
    assert key_of(user) == [Mark.PROVISIONAL_FLAG, Mark.ALARM, Mark.DELAY]
    user.press("Shift+F5")
    user.window.correcting.move_switch(user.offsets[0], user.text.index("Traders"))
    user.session.select(user.offsets[3])
    user.window.correcting.delete_switch()
    user.wait()
    assert {Mark.CORRECTED_FLAG, Mark.STRAY_ALARM} < set(key_of(user))


def test_crowded_marks_are_explained_as_ticks(user, say):
    user.open_text((say.english + say.arabic) * 100)
    assert key_of(user) == [Mark.SWITCH_TICKS, Mark.ALARM_TICKS]


def test_the_key_wraps_to_stay_within_a_narrow_picture(user):
    user.open(SAMPLES[0].path)
    image = picture_of(user, QSize(420, 500)).image(user.session)
    edges = [(419, y) for y in range(440, 500)] + [(x, 499) for x in range(420)]
    assert {image.pixelColor(*point).name() for point in edges} == {"#ffffff"}
