"""A file's own language marks: showing them, reviewing where they differ, and writing a marked copy."""

import json
import re

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

import langseam


def tracked(path):
    return langseam.track_file(path).result


@pytest.fixture
def page(user, say):
    """Opens a page whose French is unmarked, German is marked as Dutch, and Arabic is marked correctly."""
    lines = [
        '<html lang="en"><body>',
        f"<p>{say.english * 3}</p>",
        f"<p>{say.french.strip()}</p>",
        f'<p lang="nl">{say.german.strip()}</p>',
        f'<p lang="ar">{say.arabic.strip()}</p>',
    ]
    user.open_text("\n".join(lines), "page.html")
    return user.folder / "page.html"


def queue(user):
    """Returns the line and the two languages of each passage that is not yet reviewed."""
    user.window.queue.confidence_filter.setCurrentText("Not yet reviewed")
    return [[row[0], *row[1].split()] for row in user.queued]


def marked(user, limit):
    """Writes a marked copy after calling `limit` with its preview, and returns the copy's text."""
    path = user.write(
        "Marked copy of the file…", "copy-2.html", lambda dialog: (limit(dialog), user.accept_preview(dialog))
    )
    text = path.read_text("utf-8")
    path.unlink()
    return text


def test_the_window_tracks_a_page_with_its_boundaries(user, page):
    assert user.session.findings.result == tracked(page)


def test_the_authors_marks_are_drawn_and_named(user, page):
    def picture():
        return user.view.viewport().grab().toImage()

    point = user.view.point_of(user.text.index("Fähre") + 2)
    QApplication.sendEvent(
        user.view.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, user.view.mapToGlobal(point))
    )
    user.wait()
    assert "marks it as <b>nl</b>" in QToolTip.text() and "marked" in user.window.legend.text()
    user.window.text.view.clearFocus()
    marked = picture()
    user.choose("Edit as Plain Text")
    assert picture() != marked and "marked" not in user.window.legend.text()


def test_the_tooltip_says_what_kind_of_word_it_is(user):
    user.open_text("Las empresas gastan cada vez más en marketing, según el informe.", "news.txt")
    for word, is_loan in (("marketing", True), ("empresas", False)):
        point = user.view.point_of(user.text.index(word) + 2)
        event = QHelpEvent(QEvent.Type.ToolTip, point, user.view.mapToGlobal(point))
        QApplication.sendEvent(user.view.viewport(), event)
        user.wait()
        assert word in QToolTip.text() and ("Probably a loan from English" in QToolTip.text()) == is_loan


def test_the_queue_is_answered_undone_and_written_into_the_copy(user, page, say):
    original = page.read_text("utf-8")
    user.press("F9")
    assert queue(user) == [["line 3", "English", "French"], ["line 4", "Dutch", "German"]]
    assert user.text[slice(*user.session.selection)] == say.french.strip(". ")
    user.press("K")
    assert queue(user) == [["line 4", "Dutch", "German"]]
    assert user.window.queue.answers.hint.text() == "Enter takes German. K takes Dutch."
    user.view.setFocus()
    user.press("Shift+F9")
    assert queue(user) == [] and user.window.queue.count.text() == "0 of 2, 100% reviewed"
    copy = user.write("Marked copy of the file…", "copy.html")
    assert copy.read_text("utf-8") == original.replace('lang="nl"', 'lang="de"')

    user.press("Ctrl+Z", "Ctrl+Z")
    assert len(queue(user)) == 2
    kept = user.write("Marked copy of the file…", "kept.html").read_text("utf-8")
    assert user.previewed == "Would add 1 mark: French 1."
    replaced = marked(user, lambda dialog: dialog.replace.click())
    assert user.previewed == "Would add 1 mark: French 1.\n\nWould change 1 mark: Dutch to German 1."
    assert user.notice == "Wrote copy-2.html. Added 1 mark: French 1. Changed 1 mark: Dutch to German 1."
    assert kept == original.replace("<p>Le", '<p lang="fr">Le') and replaced == kept.replace('"nl"', '"de"')
    assert page.read_text("utf-8") == original


def test_the_copy_is_limited_to_some_languages_or_to_what_was_reviewed(user, say):
    user.open_text(
        f'<html lang="en"><p>{say.english * 3}</p><p>{say.french}</p><p>{say.german}</p></html>', "a.html"
    )
    user.select(say.german.strip())
    user.window.correcting.set_language("de")

    def untick_german(dialog):
        dialog.languages.findItems("German", Qt.MatchFlag.MatchExactly)[0].setCheckState(
            Qt.CheckState.Unchecked
        )

    for limit, tags in (
        (untick_german, ["en", "fr"]),
        (lambda dialog: dialog.confidence.setCurrentText("Only what I reviewed"), ["en", "de"]),
    ):
        assert re.findall('lang="(..)"', marked(user, limit)) == tags
        assert "Would withhold 1 change" in user.previewed and "Withheld 1 change" in user.notice


def test_the_copy_is_limited_to_a_least_confidence(user, say):
    user.open_text(f'<html lang="en"><p>{say.english * 3}</p><p>{say.french}</p></html>', "a.html")
    saved = json.loads(user.write("Save", "work.json").read_bytes())
    saved["spans"][-1]["confidence"] = 0.8
    (user.folder / "unsure.json").write_text(json.dumps(saved))
    user.open(user.folder / "unsure.json")
    assert 'lang="fr"' in marked(user, lambda dialog: dialog.confidence.setCurrentText("At least 70% sure"))
    assert 'lang="fr"' not in marked(
        user, lambda dialog: dialog.confidence.setCurrentText("At least 90% sure")
    )


def test_the_queue_drops_what_the_review_has_learnt_and_undo_brings_it_back(user, say):
    paragraph = f"<p>{say.english}She had a certain je ne sais quoi about her. {say.english}</p>"
    user.open_text(f'<html lang="en">{paragraph * 5}</html>', "page.html")
    user.press("F9")
    assert len(queue(user)) == 5
    user.press("Ctrl+Shift+K", "K")
    assert user.languages_of("quoi") == ["en"] * 5
    assert queue(user) == [] and "0 of 5" in user.window.queue.count.text()
    user.choose("Undo")
    user.choose("Undo")
    assert len(queue(user)) == 5


def test_plain_text_has_no_list_of_differences(user, say):
    user.open_text(say.english)
    assert user.window.queue.chooser.findText("Differs from the file") < 0


def test_markdown_is_edited_and_stays_markdown(user, say):
    user.open_text(f"{say.english}\n\n```\n{say.german}\n```\n\n", "notes.md")
    assert "de" not in user.session.findings.shares
    user.press("Ctrl+End")
    user.paste(f"*{say.french.strip()}*\n")
    edited = user.folder / "edited.md"
    edited.write_text(user.text, "utf-8")
    assert user.session.findings.result == tracked(edited) and "fr" in user.session.findings.shares
    copy = user.write("Marked copy of the file…", "copy.md").read_text("utf-8")
    assert '<span lang="fr">' in copy and 'lang="de"' not in copy

    user.select("```")
    user.press("Del")  # the closing fence now opens a block, which takes in the French
    edited.write_text(user.text, "utf-8")
    assert user.session.findings.result == tracked(edited)
    assert "de" in user.session.findings.shares and "fr" not in user.session.findings.shares


def test_a_long_span_in_no_known_language_offers_teaching(user, say):
    runes = "ᚠᚢᚦᚨᚱ ᚲᚷᚹᚺ ᚾᛁᛃᛇᛈᛉ ᛊᛏᛒ ᛖᛗᛚᛜᛞ ᛟᚠᚱ "
    user.open_text(say.english + runes)
    assert not user.notice
    user.open_text(say.english + runes * 20, "long.txt")
    assert "no language that langseam knows" in user.notice
    user.click(user.window.notice.button)
    assert user.dialog().from_text.isChecked() and user.text[slice(*user.session.selection)] == runes * 20
    user.dialog().reject()


def test_a_correction_that_the_format_cannot_hold_is_reported(user):
    user.open_text("@Begin\n@Languages:\teng, nld\n*CHI:\tthat is very goed@n indeed .\n@End\n", "a.cha")
    user.select("goed")
    user.press("Ctrl+L")
    user.pick("Mixed")
    user.write("Marked copy of the file…", "b.cha")
    assert 'the corrections to "goed" are not in the copy' in user.notice
