"""CHAT, ELAN and Praat files, made and read back by those communities' own libraries."""

import json
import re
from dataclasses import replace
from pathlib import Path

import docx
import pylangacq
import pympi
import pytest
from lxml import etree
from praatio import textgrid

from langseam import track_file
from langseam.corrections import Corrections
from langseam.errors import FileError
from langseam.formats import mark, read
from langseam.result import MIXED

ENGLISH = "I was going to call you last night before the meeting"
SPANISH = "pero se me acabó la batería y no tenía el cargador"
CHAT = f"""\
@UTF8
@Begin
@Languages:	eng
@Participants:	ANA Ana Adult, LUI Luis Adult
@ID:	eng|test|ANA|||||Adult|||
@ID:	eng|test|LUI|||||Adult|||
*ANA:	&-um <I was> [/] I was (.) going to call (be)cause of the ice+cream
	&=laughs xxx 0is goed [: went] [*] . \x151500_3000\x15
%com:	elle a oublié son téléphone à la maison
*LUI:	+< {SPANISH} +... \x1561000_62000\x15
*ANA:	{ENGLISH} , <pero no tenía batería en el teléfono> [!] ?
*LUI:	&=coughs .
@End
"""


def said(path):
    reader = pylangacq.read_chat(path)
    return [
        (each.participant, each.time_marks, [token.word for token in each.tokens])
        for each in reader.utterances()
    ]


def test_chat_gives_the_speech_alone(run, rows):
    Path("a.cha").write_text(CHAT, encoding="utf-8")
    assert read("a.cha").text.splitlines() == [
        "I was I was going to call because of the ice cream goed.",
        SPANISH + ".",
        f"{ENGLISH}, pero no tenía batería en el teléfono?",
    ]
    assert [(row["speaker"], row["time"], row["kind"]) for row in rows("track", "a.cha")] == [
        ("LUI", "00:01:01.000", "between-turns"),
        ("ANA", "", "between-turns"),
        ("ANA", "", "within-sentence"),
    ]
    words = {
        (row["speaker"], row["language"]): row["words"] for row in rows("track", "a.cha", "--by", "speaker")
    }
    assert words == {("ANA", "en"): "23", ("ANA", "es"): "7", ("LUI", "es"): "11"}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_chat_is_marked_by_its_manual(run, newline):
    original = CHAT.replace("\n", newline)
    Path("a.cha").write_bytes(original.encode())
    run("mark", "a.cha", "-o", "b.cha")
    marked = Path("b.cha").read_bytes().decode()
    assert f"+< [- spa] {SPANISH} +..." in marked
    assert ", <pero@s:spa no@s:spa" in marked and "teléfono@s:spa> [!] ?" in marked
    assert re.sub(r"@s:spa|\[- spa\] |, spa(?=\s)", "", marked) == original
    assert said("b.cha") == said("a.cha")
    assert json.loads(run("check", "b.cha", "-f", "json").stdout)["letter_error"] == 0
    for options in ([], ["--replace"]):
        run("mark", "b.cha", "-o", "c.cha", *options)
        assert Path("c.cha").read_bytes() == Path("b.cha").read_bytes()


def test_the_transcribers_marks_are_read_and_kept(run):
    tiers = "*ANA:\tone dos@s tri@s:cym oh@s:eng&spa .\n*ANA:\t[- spa] uno two@s$n .\n"
    Path("a.cha").write_text(f"@UTF8\n@Begin\n@Languages:\teng, spa\n{tiers}@End\n")
    source = read("a.cha")
    marks = [(source.text[start:end], language) for start, end, language in source.declared.marks]
    assert marks == [("dos", "spa"), ("tri", "cym"), ("oh", "und-x-ambig"), ("uno", "spa"), ("two", "eng")]
    assert source.declared.background == "eng"
    run("mark", "a.cha", "-o", "b.cha", "--languages", "en")
    assert all(
        part in Path("b.cha").read_text() for part in ("dos@s tri@s:cym oh@s:eng&spa", "[- spa]", "two@s$n")
    )


@pytest.fixture
def elan(run):
    file = pympi.Eaf()
    for name, start, text in (
        ("Ana", 0, ENGLISH),
        ("Luis", 2000, SPANISH),
        ("Ana", 4000, f"{ENGLISH}, {SPANISH}"),
    ):
        if f"tx@{name}" not in file.tiers:
            file.add_tier(f"tx@{name}", part=name)
        file.add_annotation(f"tx@{name}", start, start + 1500, text)
    return file


def test_elan_gains_a_tier_for_each_speaker(run, rows, elan):
    elan.to_file("a.eaf")
    found = rows("track", "a.eaf")
    assert [(row["speaker"], row["time"]) for row in found[:2]] == [
        ("Luis", "00:00:02.000"),
        ("Ana", "00:00:04.000"),
    ]
    run("mark", "a.eaf", "-o", "b.eaf")
    marked = pympi.Eaf("b.eaf")
    labels = [
        each[:3]
        for name in ("Ana", "Luis")
        for each in marked.get_annotation_data_for_tier(f"tx@{name}-language")
    ]
    assert labels == [(0, 1500, "en"), (4000, 5500, "en+es"), (2000, 3500, "es")]

    old, new = (etree.parse(name, etree.XMLParser(remove_blank_text=True)) for name in ("a.eaf", "b.eaf"))
    for ours in new.xpath("/*/*[@LINGUISTIC_TYPE_REF='langseam' or @LINGUISTIC_TYPE_ID='langseam']"):
        ours.getparent().remove(ours)
    assert etree.tostring(new, method="c14n") == etree.tostring(old, method="c14n")
    run("mark", "b.eaf", "-o", "c.eaf", "--replace")
    assert Path("c.eaf").read_bytes() == Path("b.eaf").read_bytes()
    assert json.loads(run("check", "b.eaf", "-f", "json").stdout)["letter_error"] == 0


def test_a_translation_tier_leaves_the_choice_to_the_user(run, elan):
    elan.add_linguistic_type("translation", "Symbolic_Association", timealignable=False)
    elan.add_tier("ft@Luis", "translation", parent="tx@Luis", part="Luis")
    elan.add_ref_annotation("ft@Luis", "tx@Luis", 2500, "but my battery ran out")
    elan.to_file("a.eaf")
    assert '--tier: "tx@Ana", "tx@Luis", "ft@Luis"' in run("track", "a.eaf", status=1).stderr
    assert "no tier" in run("track", "a.eaf", "--tier", "gloss", status=1).stderr
    assert read("a.eaf", tier="TX").text.count("\n") == 3
    assert read("a.eaf", tier="ft@Luis").place(0) == {"time": "00:00:02.000", "speaker": "Luis"}


@pytest.mark.parametrize("layout", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be"])
def test_a_textgrid_gains_a_tier_with_the_same_times(run, layout, encoding):
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier("Ana", [(0.5, 2, f'"{ENGLISH}" ! 3'), (3, 4.25, SPANISH)], 0, 5))
    grid.addTier(textgrid.PointTier("tones", [(1, "H*")], 0, 5))
    grid.save("a.TextGrid", layout, includeBlankSpaces=True)
    original = "\ufeff" * (encoding != "utf-8") + Path("a.TextGrid").read_text("utf-8")
    Path("a.TextGrid").write_bytes(original.encode(encoding))
    run("mark", "a.TextGrid", "-o", "b.TextGrid")

    marked = textgrid.openTextgrid("b.TextGrid", includeEmptyIntervals=False)
    assert [*map(tuple, marked.removeTier("Ana-language").entries)] == [(0.5, 2, "en"), (3, 4.25, "es")]
    assert marked == grid
    text = Path("b.TextGrid").read_bytes().decode(encoding)
    assert (
        sum(old != new for old, new in zip(original.rstrip(), text, strict=False)) == 1
    )  # the number of tiers
    run("mark", "b.TextGrid", "-o", "c.TextGrid", "--replace")
    assert Path("c.TextGrid").read_bytes() == Path("b.TextGrid").read_bytes()


@pytest.mark.parametrize(
    "options",
    [
        *(["-f", format] for format in ("table", "csv", "json", "html", "ssml", "conllu")),
        *(["--words", "-f", format] for format in ("table", "csv", "json", "jsonl")),
        ["--spans", "-f", "csv"],
    ],
)
def test_every_export_carries_the_speaker_and_time_from_saved_work_too(run, options):
    Path("a.cha").write_text(CHAT, encoding="utf-8")
    run("track", "a.cha", "-o", "a.json")
    exported = run("track", "a.cha", *options).stdout
    assert "LUI" in exported and "00:01:01.000" in exported
    assert run("track", "a.json", *options).stdout == exported


def test_a_word_export_and_split_files_carry_the_speaker_and_time(run):
    Path("a.cha").write_text(CHAT, encoding="utf-8")
    run("track", "a.cha", "-o", "a.docx")
    run("split", "a.cha", "-o", ".")
    assert docx.Document("a.docx").paragraphs[1].text == f"00:01:01.000, LUI: {SPANISH}."
    assert Path("a.es.txt").read_text("utf-8").splitlines()[0] == f"00:01:01.000, LUI\t{SPANISH}."


def test_a_correction_in_saved_work_reaches_a_marked_transcript(run, faults):
    run("mark", faults / "interview.cha.json", "-o", "b.cha")
    original = (faults / "interview.cha").read_text("utf-8")
    assert Path("b.cha").read_text("utf-8") == original.replace("read@s:eng", "read@s:por")


@pytest.mark.parametrize(
    ("name", "options", "kept"),
    [
        ("two-suffixes.cha", ["-l", "en,es"], " guau@o "),
        (
            "precode-kept.cha",
            [],
            "[- eng] no .\n*MOT:\ty comimos arroz con pollo .\n*CHI:\t[- eng] me gusta mucho el pollo .",
        ),
        ("tones.cha", [], "\tngo5 m4 soeng2 tai2 syu1 aa3 .\n*CHI:\t[- eng] I want the red one aa3@s:yue ."),
        (
            "special-forms.cha",
            [],
            "\tdada@b gaga@b mamama@b .\n*MOT:\tlook at the dog over there .\n*CHI:\tkɛskəse@u lalala@si .",
        ),
    ],
)
def test_chat_gets_no_mark_that_talkbank_forbids(run, faults, name, options, kept):
    run("mark", faults / name, "-o", "b.cha", *options)
    assert kept in Path("b.cha").read_text("utf-8")


def test_a_mark_on_a_group_of_words_is_checked(run, faults):
    assert json.loads(run("check", faults / "mixedscope.cha", "-f", "json").stdout)["letter_error"] == 0


@pytest.mark.parametrize(
    ("name", "second"),
    [("quiet-speaker.TextGrid", "Luis"), ("quiet-speaker.eaf", "Luis"), ("short_answers.eaf", "Bob")],
)
def test_a_speaker_who_says_little_is_read(faults, name, second):
    source = read(faults / name)
    assert set(source.parts.fields["speaker"]) == {"Ana", second}
    assert source.messages == []


def test_a_translation_is_not_taken_for_the_speech(run, faults):
    assert '--tier: "tx", "ft"' in run("track", faults / "translation-chosen.eaf", status=1).stderr


def test_a_transcribers_note_is_no_switch(rows, faults):
    assert rows("track", faults / "ca-markup.eaf") == []


def mark_corrected(name, copy, corrected):
    work = track_file(name)
    starts = {words: work.source.text.index(words) for words in corrected}
    corrections = Corrections.of(
        (start, start + len(words), corrected[words]) for words, start in starts.items()
    )
    mark(replace(work, corrections=corrections), copy)


# The tracker finds Spanish where the file says Galician, and English where it says Scots.
LABELLED = [(SPANISH, "glg"), (ENGLISH, "sco"), ("parquear", "es"), ("and that was the end of it", "")]
CORRECTED = {"cargador": "pt", "parquear": MIXED, "and that was the end of it": "fy"}
AMENDED = ["glg+pt", "sco", MIXED, "fy"]


def test_corrections_reach_the_language_tier_of_an_elan_file(run):
    file = pympi.Eaf()
    file.add_linguistic_type("label", "Symbolic_Association", timealignable=False)
    file.add_tier("Ana")
    file.add_tier("Ana-language", "label", parent="Ana")
    for index, (text, label) in enumerate(LABELLED):
        file.add_annotation("Ana", 1000 * index, 1000 * index + 900, text)
        if label:
            file.add_ref_annotation("Ana-language", "Ana", 1000 * index + 1, label)
    file.to_file("a.eaf")
    mark_corrected("a.eaf", "b.eaf", CORRECTED)
    assert [
        each[2] for each in sorted(pympi.Eaf("b.eaf").get_annotation_data_for_tier("Ana-language"))
    ] == AMENDED


def save_labelled_grid(length):
    """Each label is `length` seconds long, and each utterance one second."""
    grid = textgrid.Textgrid()
    speech = [(index, index + 1, text) for index, (text, _) in enumerate(LABELLED)]
    labels = [(index, index + length, label) for index, (_, label) in enumerate(LABELLED) if label]
    grid.addTier(textgrid.IntervalTier("Ana", speech, 0, 4))
    grid.addTier(textgrid.IntervalTier("Ana-language", labels, 0, 4))
    grid.save("a.TextGrid", "long_textgrid", includeBlankSpaces=True)


def test_corrections_reach_the_language_tier_of_a_textgrid(run):
    save_labelled_grid(1)
    mark_corrected("a.TextGrid", "b.TextGrid", CORRECTED)
    assert [
        each.label for each in textgrid.openTextgrid("b.TextGrid", False).getTier("Ana-language").entries
    ] == AMENDED


def test_a_correction_with_no_place_in_the_language_tier_is_refused(run):
    save_labelled_grid(0.5)
    with pytest.raises(FileError, match=r"00:00:00\.000 cannot be written.*--replace"):
        mark_corrected("a.TextGrid", "b.TextGrid", CORRECTED)
