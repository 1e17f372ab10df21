"""Reading, marking and splitting SRT and WebVTT subtitles."""

import re

import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.boundaries import TURN
from langseam.errors import FileError
from langseam.formats import check, split
from langseam.formats.reading import parse

ENGLISH = "The meeting starts at nine and everyone should bring a copy of the report."
FRENCH = "La réunion commence à neuf heures et chacun doit apporter une copie du rapport."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("kind", ["srt", "vtt", "html"])
def test_each_format_gives_the_same_languages(read_bytes, languages_of, kind, ending, encoding):
    subtitles = pysubs2.SSAFile()
    subtitles.append(pysubs2.SSAEvent(1000, 2000, text=rf"{{\i1}}{ENGLISH}{{\i0}}"))
    subtitles.append(pysubs2.SSAEvent(3_723_450, 3_724_000, text=FRENCH))
    content = f"<p>{ENGLISH}</p>\n<p>{FRENCH}</p>" if kind == "html" else subtitles.to_string(kind)
    source = read_bytes(f"a.{kind}", content.replace("\n", ending).encode(encoding))
    assert (source.text, languages_of(source)) == (f"{ENGLISH}\n{FRENCH}", ["en", "fr"])
    if kind != "html":
        assert [source.place(len(ENGLISH) + step)["time"] for step in (0, 1)] == [
            "00:00:01.000",
            "01:02:03.450",
        ]


def test_webvtt_notes_names_and_tags_are_not_speech(read_bytes):
    source = read_bytes(
        "a.vtt",
        "WEBVTT - a title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n"
        "00:01.000 --> 00:02.000 align:start\n<v Bob>Fish &amp; <c.red>chips</c> <00:01.500>cost\n42\n\n"
        "NOTE for the editor\n\nsecond cue\n00:03.000 --> 00:04.000\na < b\n",
    )
    assert source.text == "Fish & chips cost\n42\na < b"


def test_srt_as_people_type_it(read_bytes):
    source = read_bytes(
        "a.srt",
        "1\n0:00:01.5 --> 0:00:02\n{\\an8}<font color=red>1984</font>\n2\n"
        "00:00:03,000 --> 00:00:04,000\n\n3 \n00:00:05,000-->00:00:06,000\nC:\\new\n\nmore\n",
    )
    assert source.text == "1984\nC:\\new\nmore"
    assert source.parts.fields["time"] == ["00:00:01.500", "00:00:05.000"]


def test_prose_named_as_subtitles_is_refused(read_bytes):
    with pytest.raises(FileError, match="no subtitles"):
        read_bytes("a.srt", ENGLISH)


@pytest.mark.parametrize("line", ["if a<b and c>d", "x <y> z", "a<v and b>c", "I <3 you > all"])
def test_in_srt_only_known_tags_are_tags(read_bytes, line):
    content = f'1\n00:00:01,000 --> 00:00:02,000\n<font face="A B" color=red><B>{line}</B></font>\n'
    assert read_bytes("a.srt", content).text == line


def cues(*payloads):
    return "WEBVTT\n" + "".join(f"\n00:0{n}.000 --> 00:0{n}.900\n{each}\n" for n, each in enumerate(payloads))


def test_webvtt_gains_spans_and_keeps_its_authors(mark_as):
    before = cues(f"<v Ann>{ENGLISH} <i>Bon</i> café &amp; thé", "<lang it>Hola</lang>")
    after = cues(
        f"<v Ann>{ENGLISH} <i><lang fr>Bon</lang></i> <lang fr>café &amp; thé</lang>", "<lang it>Hola</lang>"
    )
    languages = {"Bon café & thé": "fr", "Hola": "es"}
    assert mark_as("a.vtt", before, languages) == after
    assert mark_as("a.vtt", before, languages, replace=True) == after.replace("lang it", "lang es")


def test_srt_cannot_be_marked(mark_as):
    with pytest.raises(FileError, match="split it"):
        mark_as("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHello\n", {})


def test_check_gives_the_line_of_the_file(work_by_pattern):
    comparison = check(
        work_by_pattern(parse(cues(ENGLISH, "Well,\nbonjour").encode(), "a.vtt"), {"bonjour": "fr"})
    )
    assert [(each.text, each.line) for each in comparison.disagreements] == [("bonjour", 8)]
    assert not comparison.problems


@given(
    payloads=st.lists(
        st.lists(
            st.sampled_from(["ab ", "é", "&lt;", "<i>", "</i>", "<c.x>", "</c>", "x\ny", "- "]), max_size=8
        ),
        max_size=4,
    ),
    random=st.randoms(),
)
def test_taking_the_spans_out_gives_the_original(mark_at_random, payloads, random):
    content = cues(*map("".join, payloads)).replace("WEBVTT", "WEBVTT\nLanguage: en").encode()
    assert re.sub(rb"</?lang[^>]*>", b"", mark_at_random("a.vtt", content, random)) == content


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_split_keeps_times_and_styling(read_bytes, work_by_pattern, tmp_path, ending):
    content = (
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>- Hello there.\n- Bonjour.</i>\n\n"
        "2\n00:00:03,000 --> 00:00:04,000\nGoodbye.\n\n"
        "3\n00:00:05,000 --> 00:00:06,000 X1:40\nAnd so <b>au revoir</b>\n"
    )
    source = read_bytes("Film.srt", content.replace("\n", ending).encode("utf-16"))
    paths = split(work_by_pattern(source, {"Bonjour.": "fr", "au revoir": "fr"}), tmp_path / "out")
    assert {path.name: path.read_bytes().decode("utf-16").replace(ending, "\n") for path in paths} == {
        "Film.en.srt": "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>- Hello there.</i>\n\n"
        "2\n00:00:03,000 --> 00:00:04,000\nGoodbye.\n\n3\n00:00:05,000 --> 00:00:06,000 X1:40\nAnd so\n",
        "Film.fr.srt": "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>- Bonjour.</i>\n\n"
        "2\n00:00:05,000 --> 00:00:06,000 X1:40\n<b>au revoir</b>\n",
    }


def test_split_webvtt_keeps_its_header_and_speakers(read_bytes, work_by_pattern, tmp_path):
    header = "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n"
    first, second = (
        "one\n00:01.000 --> 00:02.000\nHello\n\n",
        "two\n00:03.000 --> 00:04.000 line:0\n<v Eve>Salut\n",
    )
    paths = split(
        work_by_pattern(read_bytes("a.vtt", header + first + second), {"Salut": "fr"}), tmp_path / "out"
    )
    assert [path.read_text() for path in paths] == [header + first, header + second]
    assert [event.start for event in pysubs2.load(paths[1])] == [3000]


def test_voice_tags_give_speakers(faults):
    source = parse((faults / "teams.vtt").read_bytes(), "teams.vtt")
    assert source.parts.fields["speaker"] == ["Ana García", "John Smith"]
    assert (source.boundaries.kinds.tolist(), source.messages) == ([TURN], [])


def test_a_cue_may_have_several_voices_or_none(read_bytes):
    source = read_bytes("a.vtt", cues("<v.loud Tom &amp; Jo>One</v> <v Eve>two\nthree", "four"))
    assert source.text == "One\ntwo\nthree\nfour"
    speakers = [source.place(source.text.index(word))["speaker"] for word in source.text.split()]
    assert speakers == ["Tom & Jo", "Eve", "Eve", ""]


def test_names_that_open_nearly_every_cue_are_speakers(read_bytes):
    said = ["Ana (she/her): Hello", "Luis: Hola", "Ana (she/her): Look: here", "Luis: Sí", "So I said: no"]
    source = read_bytes("a.vtt", cues(*said))
    assert source.text == "Hello\nHola\nLook: here\nSí\nSo I said: no"
    assert source.parts.fields["speaker"] == ["Ana (she/her)", "Luis"] * 2 + [""]
    assert (
        read_bytes("a.vtt", cues("Listen: no", "Why?", "Listen: no")).text == "Listen: no\nWhy?\nListen: no"
    )


SPANISH = {"pero nadie estaba allí": "es"}


def test_rolling_captions_give_each_line_once(faults, read_bytes):
    content = (faults / "youtube.vtt").read_text("utf-8")
    as_srt = pysubs2.SSAFile.from_string(re.sub("<[^>]*>", "", content)).to_string("srt")
    for source in (read_bytes("a.vtt", content), read_bytes("a.srt", as_srt)):
        assert source.text == "we went home early\npero nadie estaba allí"
        assert source.parts.fields["time"] == ["00:00:00.000", "00:00:02.010"]


def test_a_line_that_is_said_again_is_read_again(read_bytes):
    assert read_bytes("a.vtt", cues("No.", "No.", "No.\nWhy?")).text == "No.\nNo.\nNo.\nWhy?"


def test_every_showing_of_a_rolling_line_is_marked(faults, mark_as):
    content = (faults / "youtube.vtt").read_text("utf-8")
    copy = mark_as("a.vtt", content, SPANISH)
    assert re.findall("<lang es>(.*?)</lang>", copy) == ["pero", "nadie", "estaba", "allí", *SPANISH]
    assert re.sub("</?lang[^>]*>", "", copy) == content
    assert mark_as("a.vtt", copy, {"pero nadie estaba allí": "gl"}, replace=True) == copy.replace(
        "g es", "g gl"
    )


@pytest.mark.parametrize(
    ("languages", "expected"),
    [
        (SPANISH, {"en": "we went home early", "es": "pero nadie estaba allí"}),
        ({"home|nadie": "es"}, {"en": "we went early pero estaba allí", "es": "home nadie"}),
    ],
)
def test_split_keeps_every_showing_of_a_rolling_line(
    faults, read_bytes, work_by_pattern, tmp_path, languages, expected
):
    source = read_bytes("a.vtt", (faults / "youtube.vtt").read_bytes())
    for path in split(work_by_pattern(source, languages), tmp_path / "out"):
        words = expected.pop(path.suffixes[0][1:]).split()
        assert parse(path.read_bytes(), path.name).text.split() == words
        shown = re.sub("<[^>]*>", "", " ".join(event.plaintext for event in pysubs2.load(path))).split()
        assert set(shown) == set(words) and all(shown.count(word) > 1 for word in words)
    assert not expected
