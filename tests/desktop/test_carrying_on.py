"""Carrying on where the user left off: recent work, saved work, and the place in the text and the queue."""

import pytest

from langseam_app.desktop.session.preferences import Preferences

PHRASES = ["Je ne sais pas du tout", "Il faut que je parte maintenant", "Nous avons bien dormi cette nuit"]


@pytest.fixture
def left(user, say):
    """A user who has confirmed the first French phrase of a long page, saved, and closed the window."""
    paragraphs = "".join(f"<p>{say.english * 60}</p><p>{each}.</p>" for each in (*PHRASES, say.german))
    user.open_text(f'<html lang="en">{paragraphs}</html>', "book.html")
    user.window.legend.linkActivated.emit("fr")
    user.press("Return")
    user.write("Save", "work.json")
    user.window.close()
    return user


def test_the_welcome_lists_the_saved_work_which_opens_at_the_same_place(left, new_user):
    user = new_user()
    buttons = [each for each in user.window.text.welcome.recent_buttons if each.isVisible()]
    assert [each.text() for each in buttons] == ["work.json"]
    user.click(buttons[0])
    queue = user.window.queue
    assert [row[3] == "set by\nyou" for row in user.queued] == [True, False, False]
    assert (queue.table.currentIndex().row(), queue.language_filter.currentText()) == (1, "French")
    assert user.session.cursor == user.text.index(PHRASES[1])
    assert user.view.viewport().rect().contains(user.view.point_of(user.session.cursor))


def test_opening_the_original_offers_its_saved_work_while_that_exists(left, new_user):
    user = new_user()
    user.open(left.folder / "book.html")
    assert (
        user.notice == "You have saved work on this, in work.json." and not user.session.document.corrections
    )
    user.click(user.window.notice.button)
    assert user.session.document.corrections and not user.notice
    (left.folder / "work.json").unlink()
    user.open(left.folder / "book.html")
    assert not user.notice


def test_a_file_that_has_changed_opens_at_its_start(user, say):
    user.open_text(say.english * 3)
    user.select("harbour")
    user.choose("New")
    user.open(user.folder / "text.txt")
    assert user.session.cursor == user.text.index("harbour")
    user.choose("New")
    user.open_text(say.french * 5)
    assert user.session.cursor == 0


@pytest.mark.parametrize("stored", ["{", "[1]", "7"])
def test_damaged_bookmarks_are_passed_over(user, say, stored):
    for key in ("bookmarks", "saved"):
        Preferences().setValue(key, stored)
    user.open_text(say.english)
    assert user.text == say.english and not user.notice
