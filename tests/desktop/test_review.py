"""Learning from corrections, the Review panel's questions, and the Phrases panel."""

import json
import re
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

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


def test_a_correction_changes_the_word_elsewhere_says_so_and_one_undo_takes_it_all_back(corrected):
    user, window = corrected, corrected.window
    assert user.languages_of("captain") == ["fr"] * 8 and {*user.languages_of("old|asleep")} == {"en"}
    assert window.status.learning_status.label.text() == "That changed 6 other words."
    user.click(window.status.learning_status.button)
    places = user.listed(window.phrases, window.phrases.concordance)
    assert [(row[1], row[2].split()[3], row[3]) for row in places] == [
        ("captain", room, "fr") for room in ROOMS[2:]
    ]
    assert len(user.exported_switches()) == 17

    user.choose("Undo")
    assert (
        user.languages_of("captain") == ["fr", *["en"] * 7]
        and not window.status.learning_status.button.isVisible()
    )
    user.choose("Redo")
    assert user.languages_of("captain") == ["fr"] * 8


def test_one_correction_changes_no_unambiguous_word_and_f7_asks_about_them(user, novel):
    user.open_text(novel)
    set_language(user, "found", "German", 0)
    assert user.languages_of("found") == ["de", *["en"] * 7]
    assert user.window.status.learning_status.label.text() == "F7 asks about 7 similar words."
    user.press("F7")
    assert asked(user) == "found" and user.window.questions.current.options[:2] == ("en", "de")
    user.press("2")
    assert user.languages_of("found") == ["de"] * 8
    assert user.window.review.learning_status.label.text() == "That changed 6 other words."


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
    assert user.window.review.learning_status.label.text() == "That changed 6 other words."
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
    panel, questions = user.window.review, user.window.questions
    user.press("F7")
    first, place, options = asked(user), user.session.selection[0], questions.current.options
    assert panel.progress.text().startswith("Question 1 of ") and f"<u>{first}</u>" in panel.context.text()
    user.press("2")
    second = asked(user)
    assert user.session.findings.span_at(place).language == options[1]
    user.press("F7")
    third = asked(user)
    assert panel.progress.text().startswith("Question 3 of ") and len({first, second, third}) == 3

    user.press("Left", "Shift+F7")
    assert asked(user) == first and panel.options[1].text().endswith("(as now)")
    user.press("N")
    assert (user.session.findings.span_at(place).language, asked(user)) == ("und-x-name", second)
    user.press("Ctrl+Z", "Ctrl+Z")
    assert asked(user) == first and not user.session.document.corrections
    user.press("O")
    user.pick("fr-ca")
    assert [each.language for each in user.session.document.corrections] == ["fr-CA"]
    user.press("Esc")
    assert not panel.isVisible() and user.window.inspector.isVisible() and user.view.hasFocus()


def test_no_word_is_asked_about_twice_and_the_questions_end(user):
    user.open_text(CHAT * 3)
    user.press("F7")
    words = []
    while user.window.questions.current:
        words.append(asked(user).lower())
        user.press("1")
    assert len(words) == len({*words}) > 0
    assert user.window.review.context.text() == "Nothing more is in doubt."


def test_a_question_shows_markup_as_text(user):
    user.open_text(CHAT.replace(" ", " & "))
    user.press("F7")
    assert " &amp; " in user.window.review.context.text()


def test_phrases_are_counted_and_every_occurrence_is_set_from_the_concordance(user, say):
    quotes = ["“Je ne sais pas,” said he.", "She said: je ne\nsais pas!", "It was no “Je ne sais pastiche”."]
    user.open_text("".join(f"{say.english * 2}\n{each}\n" for each in quotes))
    user.choose("Learn from Corrections")
    user.choose("Phrases")
    panel = user.window.phrases
    assert user.listed(panel)[0] == ["Je ne sais pas", "French", "2"]
    panel.view.selectRow(0)
    user.wait()
    assert [row[1] for row in user.listed(panel, panel.concordance)] == ["Je ne sais pas", "je ne sais pas"]
    panel.concordance.selectRow(1)
    assert asked(user) == "je ne\nsais pas"

    user.click(panel.set_button)
    user.pick("fr-CA")
    assert [each for each in user.stretches if each[1] == "fr-CA"] == [
        ("“Je ne sais pas,”", "fr-CA"),
        ("je ne\nsais pas!", "fr-CA"),
    ]
    panel.search.setText("PASTICHE")
    assert [row[0] for row in user.listed(panel)] == ["Je ne sais pastiche"]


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
