"""Editing and searching in the text view, including texts that are longer than one page."""

from itertools import pairwise

import pytest
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

import langseam


def test_the_plot_follows_pasting_typing_and_undo(user, say):
    user.paste(say.french)
    assert user.offsets == []
    user.press("Ctrl+Home")
    user.type(say.english)
    assert user.text == user.view.toPlainText() == say.english + say.french
    assert user.offsets == [len(say.english)]
    main, paper = (section.lanes[0].strip for section in user.window.plot.scene.sections)
    assert set(main.traces) == {"en", "fr"}
    assert paper.traces["forward"].positions[-1] == len(user.text) - 3
    user.press("Ctrl+Z")
    assert user.view.toPlainText() == say.english.removesuffix("well. ") + say.french
    user.press("Ctrl+Shift+Z", "Ctrl+A", "Del")
    assert (user.text, user.rows) == ("", [])
    user.press("Ctrl+Z")
    assert user.offsets == [len(say.english)]


def test_editing_leaves_the_characters_that_qt_would_change(user, say):
    text = f"😀\xa0one\r\ntwo\u2028\ufeff\r{say.english}\r\n{say.arabic}"
    user.open_text(text)
    user.press("Right")
    user.type("x")
    user.session.select(user.text.index("two"))
    user.press("Backspace", "Return")
    assert user.text == text.replace("😀", "😀x").replace("one\r\n", "one\n")
    assert user.offsets == [user.text.index(say.arabic)]


def test_an_input_method_adds_only_what_it_commits(user):
    user.paste("Tea: ")
    QApplication.sendEvent(user.view, QInputMethodEvent("cha", []))
    user.wait()
    assert user.text == "Tea: "
    commit = QInputMethodEvent()
    commit.setCommitString("茶")
    QApplication.sendEvent(user.view, commit)
    assert user.text == user.view.toPlainText() == "Tea: 茶"


@pytest.mark.parametrize("line_end", ["\n", ""])
def test_a_long_text_is_edited_anywhere_through_its_pages(user, say, line_end):
    text = (say.english * 3 + line_end + say.arabic * 3 + line_end) * 300
    user.open_text(text)
    assert len(user.view.toPlainText()) < len(text) / 4
    user.press("Ctrl+End")
    user.type("End.")
    place = text.index(say.arabic * 3, 70_000)
    user.session.select(place)
    user.paste(say.german)
    expected = text[:place] + say.german + text[place:] + "End."
    assert user.text == expected and say.german in user.view.toPlainText()
    assert user.offsets == [switch.offset for switch in langseam.track(expected).switches]

    user.window.text.bar.setValue(0)
    user.wait()
    user.type("!")
    assert say.german + "!" in user.text
    user.press("Ctrl+Z", "Ctrl+Shift+Home", "Ctrl+C")
    assert QApplication.clipboard().text() == text[:place] + say.german
    user.type("T")
    assert user.text == "T" + text[place:] + "End."


def test_scrolling_runs_on_from_page_to_page(user, say):
    user.open_text("".join(f"{number} {say.english}\n" for number in range(500)))
    bar, tops = user.view.verticalScrollBar(), []
    for direction in (bar.SliderAction.SliderPageStepAdd, bar.SliderAction.SliderPageStepSub):
        for _ in range(40):
            bar.triggerAction(direction)
            user.wait()
            tops.append(user.text.count("\n", 0, user.view.top_offset))
    steps = [later - earlier for earlier, later in pairwise(tops)]
    assert tops[39] > 300 and tops[-1] == 0
    assert max(map(abs, steps)) - min(map(abs, steps)) <= 2


def test_find_reaches_beyond_the_page_and_wraps(user, say):
    user.open_text(f"Needle. {say.english * 500}needle")
    user.press("Ctrl+F")
    user.type("needle")
    assert user.session.selection == (0, 6)
    user.press("Return")
    assert user.session.selection == (len(user.text) - 6, len(user.text))
    assert user.view.textCursor().selectedText() == "needle"
    user.press("Return")
    assert user.session.selection == (0, 6)
    user.type("s")
    assert user.window.find_bar.outcome.text() == "Not found"
    user.press("Esc")
    assert user.view.hasFocus()


def test_the_rest_of_a_long_text_is_brought_up_to_date_once_typing_stops(user, say):
    user.open_text((say.english * 20 + say.french * 20) * 80)
    user.session.select(100)
    user.type("late ")
    assert user.session.findings.result == langseam.track(user.text)
