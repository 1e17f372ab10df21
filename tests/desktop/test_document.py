"""The document's edits, undo history and settings, and the range that a correction covers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import langseam
from langseam.errors import LangseamError
from langseam.formats.source import Source
from langseam.settings import Settings
from langseam_app.desktop.document import document as module
from langseam_app.desktop.document.document import Document, Edit
from langseam_app.desktop.document.word_edges import widen_selection
from langseam_app.desktop.text.find_bar import search
from langseam_app.desktop.text.page import PARAGRAPH, TextPage

places = st.integers(0, 12)
changes = st.tuples(
    places, st.integers(0, 2), st.text("ab ", max_size=2), st.sampled_from([None, None, "fr"])
)


def document_of(text):
    return Document(Source(text), Settings.of())


@given(st.lists(changes, max_size=12))
def test_undo_retraces_edits_and_corrections_and_redo_returns(steps):
    document = document_of("one two three")
    states = [(document.text, document.corrections)]
    for start, size, text, language in steps:
        start = min(start, len(document.text))
        end = min(start + size, len(document.text))
        if language:
            document.correct(document.corrections.with_language(start, end, language), start)
        else:
            expected = document.text[:start] + text + document.text[end:]
            document.edit(Edit(start, end, text))
            assert document.text == expected
        states.append((document.text, document.corrections))
    earlier = iter(reversed(states))
    while document.can_undo:
        document.undo()
        assert (document.text, document.corrections) in earlier
    assert (document.text, document.corrections) == states[0]
    assert not document.modified
    while document.can_redo:
        document.redo()
    assert (document.text, document.corrections) == states[-1]


def test_typing_is_undone_a_word_at_a_time_but_never_past_the_saved_state():
    document = document_of("")
    for index, letter in enumerate("one two"):
        document.edit(Edit(index, index, letter))
        if index == 4:
            document.mark_saved("work.json", document.revision)
    undone = []
    while document.can_undo:
        document.undo()
        undone.append((document.text, document.modified))
    assert undone[:2] == [("one t", False), ("one ", True)]
    assert len(undone) == 3


@pytest.mark.parametrize("change", ["edit", "correction"])
def test_a_change_after_an_undo_leaves_nothing_to_redo(change):
    document = document_of("one")
    document.edit(Edit(3, 3, " two"))
    document.undo()
    assert document.can_redo
    if change == "edit":
        document.edit(Edit(0, 3, "un"))
    else:
        document.correct(document.corrections.with_language(0, 3, "fr"), 0)
    assert not document.can_redo


def test_text_from_a_followed_file_is_unsaved_work_only_once_the_work_has_been_saved():
    document = document_of("one")
    document.extend(" two")
    assert not document.modified
    document.mark_saved("work.json", document.revision)
    document.extend(" three")
    assert document.modified


def test_text_past_the_limit_is_refused_and_nothing_changes(monkeypatch):
    monkeypatch.setattr(module, "MAX_CHARACTERS", 10)
    document = document_of("one two")
    with pytest.raises(LangseamError, match="more than the 10 characters"):
        document.edit(Edit(0, 0, "three "))
    assert (document.text, document.can_undo) == ("one two", False)


def test_each_tracker_keeps_its_parameters_and_all_share_the_unit():
    document = document_of("")
    document.set_parameter("bits", "resolution", 12)
    document.set_parameter("profiles", "unit", "sentence")
    document.choose_tracker("bits")
    assert document.settings == Settings.of("bits", marks="auto", resolution=12, unit="sentence")


@given(
    st.lists(st.sampled_from(["a", "😀", "😁", "\r\n", "\n", "\ufeff", "\xa0", "\udc00"]), max_size=8),
    st.data(),
)
def test_an_edit_in_qt_changes_only_those_characters_of_the_text(parts, data):
    start = data.draw(st.integers(0, len(parts)))
    end = data.draw(st.integers(start, len(parts)))
    key = data.draw(st.sampled_from(["", "a", "😀", "b"]))
    head, tail = "".join(parts[:start]) + key, "".join(parts[end:])
    text = "".join(parts)

    def shown(part):
        for old, new in (("\r\n", PARAGRAPH), ("\n", PARAGRAPH), ("\ufeff", "\u200b"), ("\udc00", "\u200b")):
            part = part.replace(old, new)
        return part

    edit = TextPage(text, 0, len(text)).edit_to(shown(head + tail), len(shown(head).encode("utf-16-le")) // 2)
    assert text[: edit.start] + edit.text + text[edit.end :] == head + tail


@given(st.text("aAb", max_size=12), st.text("ab", min_size=1, max_size=3), places, st.booleans())
def test_find_agrees_with_str_find_across_slices(text, query, origin, backward):
    origin, lower = min(origin, len(text)), text.lower()
    starts = [
        index for index in [*range(origin, len(text)), *range(origin)] if lower.startswith(query, index)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("langseam_app.desktop.text.find_bar.SLICE", 3)
        found = [place[0] for place in search(text, query, origin, backward=backward) if place]
    assert found == (starts[-1:] if backward else starts[:1])


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("mit Milch oder {black}?\n[10:05] Lena", "black?\n"),
        ("nur noch {checken}\n", "checken\n"),
        ("[10:02] {Hey}, du", "[10:02] Hey, "),
        ("she said «{bonjour}» (twice)", "«bonjour» "),
        ("she said « {bonjour} » and « left", "« bonjour » "),
        ("er sagte »{hello}« _twice_", "»hello« "),
        ("a tag #{bonjour} #here", "#bonjour "),
        ('say{ hello} "Welt"', "hello "),
        ("it's {ok} ¿no?", "ok "),
        ("ge{download}et", "download"),
        ("我{like}你", "like"),
    ],
)
def test_a_corrected_selection_takes_the_punctuation_that_goes_with_it(marked, expected):
    text = marked.replace("{", "").replace("}", "")
    start, end = widen_selection(text, marked.index("{"), marked.index("}") - 1, 0, len(text))
    assert text[start:end] == expected


@given(st.text(" .,«»“”„\"'([)¿*_", min_size=1, max_size=4).filter(lambda marks: " " in marks))
def test_a_correction_starts_where_the_tracker_would_put_the_switch(marks):
    english, french = "We waited all day in the yard", "mais personne ne voulait venir nous chercher"
    text = english + marks + french
    (switch,) = langseam.track(text).switches
    assert widen_selection(text, len(text) - len(french), len(text), 0, len(text))[0] == switch.offset


@pytest.mark.parametrize("marker", ["1. ", "1.2\t", "(a) ", "iv) ", "• ", "—", "§ 3 (1) "])
def test_a_selection_takes_the_clause_number_before_it(marker):
    text = f"That is all.\n{marker}Bonjour"
    assert widen_selection(text, text.index("Bonjour"), len(text), 0, len(text))[0] == text.index(marker)
