"""ASS and SSA subtitles."""

import pytest

from langseam.errors import FileError

HEADER = (
    "[Script Info]\nTitle: A film\n\n[V4+ Styles]\nStyle: Default,Arial,large\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
)


def event(text, second=1, name="", kind="Dialogue"):
    return f"{kind}: 0,0:00:0{second}.50,0:00:0{second + 1}.50,Default,{name},0,0,0,,{text}\n"


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"{\an8\pos(1,2)}Yes,\hof {\i1}cour{\i0}se\Nmy dear", "Yes, of course\nmy dear"),
        (r"{\p1}m 0 0 l 9 9{\p0}Exit", "Exit"),
        (r"{\k20}sa{\k30}ku{\k9}ra", "sakura"),
        ("a { b", "a { b"),
    ],
)
def test_only_the_words_on_the_screen_are_read(read_bytes, written, text):
    source = read_bytes("a.ass", HEADER + event(written, name="Ana"))
    assert source.text == text and not source.messages
    assert source.place(0) == {"time": "00:00:01.500", "speaker": "Ana"}


def test_a_sign_in_layers_or_frames_is_read_once_but_a_later_repeat_is_read_again(read_bytes):
    events = event(r"{\bord4}Exit") + event("Exit") + event("Exit", 2) + event("Exit", 7)
    assert read_bytes("a.ssa", HEADER + events).parts.fields["time"] == ["00:00:01.500", "00:00:07.500"]


def test_comments_and_malformed_lines_are_counted(read_bytes):
    events = event("Yes{check this}") + event("an old line", kind="Comment") + "Dialogue: 0,cut short\n"
    source = read_bytes("a.ass", HEADER + events)
    assert source.text == "Yes"
    assert {each.place: each.words for each in source.left_out} == {"comments": 5, "malformed lines": 3}


@pytest.mark.parametrize(
    ("script", "cause"), [("Just some words", "no subtitles"), (HEADER.replace("MarginV, ", ""), "line 8 ")]
)
def test_other_files_are_refused(read_bytes, script, cause):
    with pytest.raises(FileError, match=cause):
        read_bytes("a.ass", script)
