"""Comparing the open text with another annotator's file, and settling the disagreements in the queue."""

import re

from langseam import formats, track_file

WORDS = ["no", "puedo", "ir", "al", "mall", "con", "Ana", "because", "I", "work", "late"]
MINE = ["es", "es", "es", "es", "en", "es", "es", "en", "en", "en", "en"]
THEIRS = ["en", "es", "es", "es", "es", "es", "ne", "en", "en", "en", "en"]


def write(path, labels, words=WORDS):
    path.write_text("".join(f"{word}\t{label}\n" for word, label in zip(words, labels, strict=True)), "utf-8")
    return path


def compare(user, path):
    user.will_answer(path)
    user.choose("Compare with Another Labelling…")
    user.attend()
    return [(row[2].split("\n")[1], *row[1].split()) for row in user.queued]


def test_disagreements_are_listed_with_kappa_settled_by_key_and_saved(user):
    theirs, queue = write(user.folder / "theirs.conll", THEIRS), user.window.queue
    user.open(write(user.folder / "mine.conll", MINE))
    assert compare(user, theirs) == [
        ("no", "English", "Spanish"),
        ("mall", "Spanish", "English"),
        ("Ana", "Name", "Spanish"),
    ]
    # Observed 8/11 and expected (6 x 5 + 5 x 5) / 121.
    assert queue.message.text() == "The two agreed on 72.7% of 11 words. Cohen's kappa: 0.500."
    user.press("Return", "K", "K")
    assert queue.count.text() == "3 disagreements, 100% reviewed"
    assert user.languages_of(r"no|mall|Ana") == ["es", "es", "und-x-name"]
    settled = track_file(user.write("Save", "settled.json"))
    assert [each.text for each in formats.compare_labellings(settled, track_file(theirs)).disagreements] == [
        "no"
    ]


def test_an_earlier_correction_settles_nothing_until_it_is_confirmed(user):
    user.open(write(user.folder / "mine.conll", THEIRS))
    user.select("work")
    user.window.correcting.set_language("es")
    assert compare(user, write(user.folder / "theirs.conll", THEIRS)) == [("work", "English", "Spanish")]
    assert user.window.queue.count.text() == "1 disagreement"
    user.press("Return")
    assert user.window.queue.count.text() == "1 disagreement, 100% reviewed"


def test_a_file_of_another_text_is_refused_with_the_cause(user):
    user.open(write(user.folder / "mine.conll", MINE))
    other = write(user.folder / "other.conll", ["de"] * 6, ["das", "ist", "etwas", "ganz", "anderes", "hier"])
    assert compare(user, other) == [] and "other.conll" in user.window.queue.message.text()


def correct_first(user, count, word, language):
    for found in [*re.finditer(word, user.text)][:count]:
        user.session.select(*found.span())
        user.window.correcting.set_language(language)
        user.wait()


def test_settling_changes_no_word_but_those_that_are_answered(user):
    rooms = ("hall", "yard", "garden", "cellar")
    path = user.folder / "text.txt"
    path.write_text("\n".join(f"The old captain and the young sailor slept in the {room}." for room in rooms))
    user.open(path)
    correct_first(user, 2, "sailor", "de")
    assert user.languages_of("sailor") == ["de"] * 4
    user.write("Save", "mine.json")
    words = re.findall(r"\w+", user.text)
    labels = [{"captain": "fr", "sailor": "de"}.get(word, "en") for word in words]
    labels[words.index("captain", -11)] = "en"
    theirs = write(user.folder / "theirs.conll", labels, words)
    assert compare(user, theirs) == [("captain", "French", "English")] * 3
    user.press("K", "K")
    assert user.languages_of("captain") == ["fr", "fr", "en", "en"]
    assert user.languages_of("sailor") == ["de"] * 4
    assert user.window.queue.count.text() == "3 disagreements, 66% reviewed"
    user.choose("Save")
    user.open(path)
    assert user.session.document.learns
