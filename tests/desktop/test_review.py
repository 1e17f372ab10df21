"""Learning from corrections, and the queue's questions and phrases."""

import json
import re
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

ROOMS = ["hall", "yard", "garden", "kitchen", "library", "stable", "cellar", "tower"]
CHAT = """no puedo ir hoy, I have to work late
el meeting fue muy largo pero bueno
so me dijo que no, y me fui al mall
ok pero el manager said no, so ni modo
me compré un laptop en sale, super nice
a ver si el weekend vamos a un party
"""
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "saved-version-1.json"


@pytest.fixture
def novel(say):
    return (
        "".join(f"They found the old captain asleep in the {room} at last.\n" for room in ROOMS)
        + say.french * 3
    )


@pytest.fixture
def corrected(user, novel):
    """A user who has set two of the eight occurrences of "captain" to French."""
    user.open_text(novel)
    set_language(user, "captain", "French", 0, 1)
    return user


def set_language(user, word, language, *occurrences):
    for number in occurrences:
        user.session.select(*[*re.finditer(word, user.text)][number].span())
        user.press("Ctrl+L")
        user.pick(language)


def asked(user):
    return user.text[slice(*user.session.selection)]


def offered(user):
    return [each.text() for each in user.window.queue.answers.buttons if each.isVisible()]


def test_a_correction_changes_the_word_elsewhere_says_so_and_one_undo_takes_it_all_back(corrected):
    user, window = corrected, corrected.window
    assert user.languages_of("captain") == ["fr"] * 8 and {*user.languages_of("old|asleep")} == {"en"}
    changes = window.queue.changes
    assert changes.label.text() == "That changed 6 other words: “captain” to French."
    user.click(changes.list_button)
    assert [(row[1], row[2].split("\n")[1], row[3]) for row in user.queued] == [
        ("French", "captain", "learnt")
    ] * 6
    assert len(user.exported_switches()) == 17

    user.click(changes.undo_button)
    assert user.languages_of("captain") == ["fr", *["en"] * 7] and not changes.undo_button.isVisible()
    user.choose("Redo")
    assert user.languages_of("captain") == ["fr"] * 8


def test_one_correction_changes_no_unambiguous_word_and_f7_asks_about_them(user, novel):
    user.open_text(novel)
    set_language(user, "found", "German", 0)
    assert user.languages_of("found") == ["de", *["en"] * 7]
    assert user.window.queue.changes.label.text() == "F7 asks about 7 similar words."
    user.press("F7")
    assert asked(user) == "found" and offered(user) == ["1  English", "3  German"]
    user.press("3")
    assert user.languages_of("found") == ["de"] * 8
    assert user.window.queue.changes.label.text().startswith("That changed 6 other words")


def test_learning_leaves_alone_what_the_user_and_the_author_set(user, novel):
    user.open_text(
        f'<html lang="en"><p>The <i lang="en-GB">captain</i> slept.</p><p>{novel}</p></html>', "a.html"
    )
    set_language(user, "captain", "Welsh", 8)
    set_language(user, "captain", "French", 1, 2, 3)
    assert user.languages_of("captain") == ["en", *["fr"] * 7, "cy"]


def test_learning_is_switched_off_and_on_and_saved_work_remembers_which(corrected, new_user):
    corrected.choose("Learn from Corrections")
    assert corrected.languages_of("captain") == ["fr", "fr", *["en"] * 6]
    later = new_user()
    corrected.attend()
    later.open(corrected.write("Save", "work.json"))
    assert not later.action("Learn from Corrections").isChecked()
    later.choose("Learn from Corrections")
    assert later.languages_of("captain") == ["fr"] * 8
    assert len(later.exported_switches()) == 17


def test_what_was_learnt_follows_edits(corrected):
    corrected.press("Ctrl+Home")
    corrected.paste("We asked the captain about it.\n")
    assert corrected.languages_of("captain") == ["fr"] * 9


def test_saved_work_reopens_as_saved_and_the_review_goes_on_from_there(corrected, new_user):
    path = corrected.write("Save", "work.json")
    saved = json.loads(path.read_bytes())
    saved["spans"][-1]["language"] = "oc"  # as if an earlier tracker had found it
    path.write_text(json.dumps(saved))
    expected = [(span["start"], span["end"], span["language"], span["confidence"]) for span in saved["spans"]]
    user = new_user()
    user.open(path)
    user.press("F7")
    assert user.session.findings.result.spans == expected

    set_language(user, "asleep", "German", 0, 1)
    assert [user.languages_of(words)[-1] for words in ("asleep", "captain", "bateau")] == ["de", "fr", "oc"]
    assert user.window.queue.changes.label.text().startswith("That changed 6 other words")
    user.choose("Undo")
    user.choose("Undo")
    assert user.session.findings.result.spans == expected
    user.choose("Learn from Corrections")
    assert (
        user.languages_of("captain") == ["fr", "fr", *["en"] * 6] and user.languages_of("bateau")[-1] == "oc"
    )


def test_work_saved_by_the_first_release_opens_as_it_was(user):
    user.open(VERSION_1)
    user.press("F7")
    assert [span._asdict() for span in user.session.findings.result.spans] == json.loads(
        VERSION_1.read_bytes()
    )["spans"]
    assert not user.window.isWindowModified()


def test_questions_are_answered_by_number_skipped_gone_back_to_and_undone(user):
    user.open_text(CHAT)
    user.press("F7")
    first, place, legend = asked(user), user.session.selection[0], [*user.session.state.legend]
    user.press("2")
    second = asked(user)
    assert user.session.findings.span_at(place).language == legend[1]
    user.press("F7")
    assert len({first, second, asked(user)}) == 3

    user.press("Left", "Shift+F7")
    assert asked(user) == first and user.queued[0][3] == "set by\nyou"
    user.press("N")
    assert (user.session.findings.span_at(place).language, asked(user)) == ("und-x-name", second)
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.window.queue.table.currentIndex().row() == 0 and not user.session.document.corrections
    user.press("O")
    user.pick("fr-ca")
    assert [each.language for each in user.session.document.corrections] == ["fr-CA"]
    user.press("Esc")
    assert user.view.hasFocus()


def test_no_place_is_asked_about_twice_and_the_progress_only_goes_forward(user):
    user.open_text(CHAT * 3)
    user.press("F7")
    queue, places, progress = user.window.queue, [], []
    while not queue.table.rows.are_reviewed.all():
        places.append(user.session.selection)
        user.press("Return" if len(places) % 3 else "2")
        progress.append(int(re.search(r"(\d+)% reviewed", queue.count.text())[1]))
    assert len(places) == len({*places}) > 3
    assert progress == sorted(progress) and progress[-1] == 100


def test_a_number_key_keeps_its_language_when_the_shares_change(user, say):
    user.open_text(say.english * 6 + say.french * 2 + say.english + say.german)
    assert user.session.state.legend == ["en", "fr", "de"]
    user.choose("Foreign Phrases")
    user.window.queue.table.setFocus()
    assert offered(user) == ["1  English", "2  French"]
    user.press("1")  # no French is left
    assert offered(user) == ["1  English", "3  German"] and "French" not in user.window.legend.text()
    user.press("2")
    assert user.languages_of("Fähre") == ["fr"] and user.session.state.legend == ["en", "fr", "de"]


def test_a_phrase_in_italics_is_asked_about_as_a_whole(user, say):
    lines = [
        f"<p>They found the <i>old {each} captain</i> asleep at last.</p>" for each in ("sea", "grey", "kind")
    ]
    user.open_text(f'<html lang="en">{"".join(lines)}<p>{say.french * 3}</p></html>', "a.html")
    set_language(user, "captain", "French", 0)
    user.press("F7")
    assert asked(user) in ("old grey captain", "old kind captain")
    words = asked(user)
    user.press(str(user.session.state.legend.index("fr") + 1))
    assert (words, "fr") in user.stretches


def test_the_queue_is_limited_to_a_language_by_a_click_in_the_legend(user, say):
    user.open_text(say.english * 3 + say.french + say.english + say.german)
    user.choose("Foreign Phrases")
    user.window.legend.linkActivated.emit("de")
    assert [row[1] for row in user.queued] == ["German"]
    assert user.window.queue.language_filter.currentText() == "German"
    user.window.legend.linkActivated.emit("de")
    assert [row[1] for row in user.queued] == ["French", "German"]


def test_a_phrase_is_counted_and_answered_at_all_its_places(user, say):
    quotes = ["“Je ne sais pas,” said he.", "She said: je ne\nsais pas!", "It was no “Je ne sais pastiche”."]
    user.open_text("".join(f"{say.english * 2}\n{each}\n" for each in quotes))
    user.choose("Learn from Corrections")
    user.choose("Foreign Phrases")
    queue = user.window.queue
    assert [(row[0], row[2].split("\n")[1]) for row in user.queued] == [
        ("2", "Je ne sais pas"),
        ("1", "Je ne sais pastiche"),
    ]
    queue.table.setFocus()
    user.press("O")
    user.pick("fr-CA")
    assert [each for each in user.stretches if each[1] == "fr-CA"] == [
        ("“Je ne sais pas,”", "fr-CA"),
        ("je ne\nsais pas!", "fr-CA"),
    ]
    assert asked(user) == "Je ne sais pastiche" and queue.count.text() == "2 phrases, 50% reviewed"
    queue.search.setText("PASTICHE")
    queue.table.copy()
    assert len(user.queued) == 1 and "\tfr\t" in QApplication.clipboard().text()


def test_every_place_of_a_row_is_listed_and_the_selected_ones_are_answered_together(user, novel):
    user.open_text(novel)
    user.choose("Learn from Corrections")
    set_language(user, "captain", "French", 0)
    user.choose("Foreign Phrases")
    user.window.queue.table.setFocus()
    user.session.filter_by("fr")
    user.select("captain")
    user.press("E")
    assert [row[1] for row in user.queued] == ["French", *["English"] * 7]
    user.press("Ctrl+A", "N")
    assert user.languages_of("captain") == ["und-x-name"] * 8
    user.press("Esc", "Ctrl+Z")
    assert (
        user.window.queue.chooser.currentText() == "Foreign phrases" and user.session.language_filter == "fr"
    )
    assert user.languages_of("captain") == ["fr", *["en"] * 7]


def test_from_the_text_a_word_is_set_everywhere_and_one_language_is_turned_into_another(user, novel):
    user.open_text(novel)
    user.session.select(user.text.index("captain") + 3)
    user.choose("Set Every Occurrence…")
    user.pick("Name")
    assert user.languages_of("captain") == ["und-x-name"] * 8
    assert len(user.exported_switches()) == 1 and len(user.rows) == 9

    user.select("bateau")
    user.choose("Turn All French into…")
    user.pick("fr-CA")
    assert [*user.session.findings.shares] == ["en", "fr-CA", "und-x-name"]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert [*user.session.findings.shares] == ["en", "fr"]


def test_a_marked_copy_has_what_was_learnt(user, novel):
    user.open_text(f'<html lang="en"><p>{novel}</p></html>', "a.html")
    set_language(user, "captain", "French", 1)
    user.select("captain")
    user.window.correcting.set_language("fr")
    copy = user.write("Marked copy of the file…", "copy.html")  # before the views show what was learnt
    assert copy.read_text("utf-8").count('<span lang="fr">captain</span>') == 8
    user.will_answer(QMessageBox.StandardButton.Discard)
    user.open(copy)
    assert user.languages_of("captain") == ["en"] * 8  # what was learnt does not carry over to another file


@pytest.mark.parametrize("key", ["1", "2"])
def test_an_answer_that_is_undone_and_given_again_has_the_same_effect(user, key):
    user.open_text(CHAT * 3)
    user.press("F7")
    user.press(key)
    session = user.session
    first, changed = session.findings.result, session.learning.changed.starts.tolist()
    user.press("Ctrl+Z")
    user.press(key)
    assert (session.findings.result, session.learning.changed.starts.tolist()) == (first, changed)
    assert not user.notice
