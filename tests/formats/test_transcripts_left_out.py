"""CHAT, ELAN and Praat readers read each word of a file, or report it as left out."""

import re
from itertools import count

import pympi
import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid

from langseam.formats import read
from langseam.formats.errors import ChoiceNeeded
from langseam.formats.reading import parse


class Words(list):
    """Gives out nonsense words that all differ, and remembers them."""

    def take(self, number):
        new = [
            "zu" + "".join("bakodimule"[int(digit)] for digit in f"{index:03}")
            for index in range(len(self), len(self) + number)
        ]
        self += new
        return new


def elan_file(path, tiers):
    """`tiers` has the starts, ends and texts of each tier, by its name."""
    file = pympi.Eaf()
    for name, entries in tiers.items():
        file.add_tier(name)
        for start, end, text in entries:
            file.add_annotation(name, 1000 * start, 1000 * end, text)
    file.to_file(path := path / "a.eaf")
    return path


def praat_file(path, tiers):
    grid = textgrid.Textgrid()
    for name, entries in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, entries, 0, 100))
    grid.save(str(path := path / "a.TextGrid"), "long_textgrid", includeBlankSpaces=True)
    return path


either_format = pytest.mark.parametrize("write", [elan_file, praat_file])

# S is speech, and N is anything else.
CHAT_LINES = [
    "*ANA:\tS S .",
    "*LUI:\tS\n\tS@s:spa <S S> [@s] .",
    "*ANA:\tS [% N N] S [=! N] S [= N] .",
    "*ANA:\tS N@b S@n N@o .",
    "*ANA:\tN@si .",
    "*ANA:\tS [N N] S [x 3] [e] .",
    "*MS. A:\tS .",
    " *LUI:\tS .",
    "%com:\tN N\n\tN",
    "%eng:\tN N",
    "%xown:\tN",
    "@Comment:\tN N",
    "@Situation:\tN",
    "N N",
    "*ANA N N .",
]


@given(st.lists(st.sampled_from(CHAT_LINES), min_size=1, max_size=6), st.sampled_from(["\n", "\r\n"]))
def test_chat(assert_accounted_for, lines, newline):
    words, spoken, content = Words(), [], "@Begin\n@Languages:\teng, spa\n"
    for piece in re.split(r"\b([SN])\b", "\n".join(lines)):
        content += words.take(1)[0] if piece in ("S", "N") else piece
        spoken += words[-1:] if piece == "S" else []
    source = parse((content + "\n@End\n").replace("\n", newline).encode(), "a.cha")
    assert re.findall(r"\w+", source.text) == spoken
    assert_accounted_for(source, words)


@pytest.mark.parametrize(
    ("tier", "text"),
    [
        ("she said “xxx” and ⌈yyy⌉ or x⌈xx⌉", "she said and or"),
        ("a ΫyawnΫ", "a yawn"),
        ("the dog$n $barks", "the dog barks"),
    ],
)
def test_chat_signs_neither_make_a_word_nor_hide_one(tier, text):
    assert parse(f"@Begin\n*ANA:\t{tier}\n@End\n".encode(), "a.cha").text == text + "\n"


def test_chat_codes_are_not_reported():
    tier = "[- eng] &-um dogs [/] dogs [: dog] [* m] [x 2] [e] [^ sighs] [@s:spa] . [+ gram]"
    content = f"@Begin\n@ID:\teng|c|ANA|\n*ANA:\t{tier}\n%mor:\tn|dog-PL .\n%gra:\t1|0|ROOT\n@End\n"
    assert parse(content.encode(), "a.cha").messages == []


@either_format
@given(
    speakers=st.lists(st.lists(st.integers(1, 6), min_size=1, max_size=3), min_size=1, max_size=3),
    layers=st.dictionaries(st.sampled_from(["comments", "translation", "extra"]), st.integers(1, 6)),
    has_notes=st.booleans(),
)
def test_tiers(assert_accounted_for, tmp_path_factory, write, speakers, layers, has_notes):
    """Speakers take turns, and each layer has the first speaker's times."""
    words, spoken, times, tiers = Words(), [], count(), {}
    for name, lengths in zip("ABC", speakers, strict=False):
        tiers[name] = []
        for length in lengths:
            spoken += (said := words.take(length))
            note = f" (({words.take(1)[0]}))" if has_notes else ""
            tiers[name].append((start := next(times), start + 1, " ".join(said) + note))
    for name, length in layers.items():
        tiers[name] = [(start, end, " ".join(words.take(length))) for start, end, _ in tiers["A"]]
    try:
        source = read(write(tmp_path_factory.mktemp("tiers"), tiers))
    except ChoiceNeeded as question:
        assert layers and {option.value for option in question.text_choice.options} == set(tiers)
        return
    assert set(spoken) <= set(source.text.split())
    assert_accounted_for(source, words)
    assert bool(source.messages) == (len(source.text.split()) < len(words))


@either_format
def test_a_tier_of_words_is_offered_unless_the_user_has_chosen(tmp_path, write):
    words = [(index, index + 1, word) for index, word in enumerate(["we", "went", "home", "early"])]
    path = write(tmp_path, {"Ana": [(0, 4, "we went home early")], "Ana words": words})
    source = read(path)
    assert source.messages == ['left out the tier "Ana words" (4 words): give --tier for each tier to read']
    options = source.left_out[0].text_choice.options
    assert [(option.value, option.is_likely) for option in options] == [("Ana", True), ("Ana words", False)]
    assert read(path, tier="Ana").messages == []


@either_format
@pytest.mark.parametrize("texts", [("Takujumavagit.", "Qanuinngittunga."), ("yes", "no")])
def test_a_tier_with_the_same_times_that_may_be_speech_is_asked_about(tmp_path, write, texts):
    tiers = {
        "one": zip((0, 2), (1, 3), texts, strict=True),
        "two": [(0, 1, "I want to see you."), (2, 3, "I am doing fine.")],
    }
    with pytest.raises(ChoiceNeeded, match='"one", "two"'):
        read(write(tmp_path, {name: [*entries] for name, entries in tiers.items()}))


@either_format
@pytest.mark.parametrize(
    ("annotation", "speech"),
    [
        ("((door slams)) ya voy (0.5) espera (.) .hh", "ya voy espera"),
        ("[y ahí lle]gó [risas] la [otra]", "y ahí llegó la otra"),
        ("°h <<whispering> no se:: (pue)de>=e!XAC!to_sí (xxx)", "no se puede eXACto sí"),
        ("{points at the map} my famly[f{mli](family) <unk>", "my famly"),
        ("Cyril[sIr@l] fall[EW:fell] on my whanau[CS:mri] [Applause.]", "Cyril fall on my whanau"),
        ("(.) a[HA] [NO]", "aHA NO"),
        ("EU:n päätös (eilen) on ni=ka 10:30!", "EU:n päätös (eilen) on ni=ka 10:30!"),
    ],
)
def test_the_markup_of_conversation_analysis_is_not_speech(tmp_path, write, annotation, speech):
    path = write(tmp_path, {"Ana": [(0, 1, annotation), (1, 2, "[laughs]")]})
    assert read(path).text == speech + "\n"
