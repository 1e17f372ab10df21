"""Where exactly a switch is placed: before a list marker, and never inside an address."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam import track, track_file
from langseam.trackers.registry import TRACKERS

ENGLISH = "The supplier shall deliver the goods within thirty days of the order, and the client shall pay. "
GERMAN = "Der Auftragnehmer liefert die Ware innerhalb von dreißig Tagen, und der Auftraggeber zahlt dafür. "
RUSSIAN = "Поставщик обязан доставить товар в течение тридцати дней после получения заказа от клиента. "
MARKERS = [
    "1. ",
    "1.2 ",
    "12.3.4\t",
    "(a) ",
    "b) ",
    "c. ",
    "(iv) ",
    "II. ",
    "A.1 ",
    "• ",
    "- ",
    "—",
    "§ 3 (1) ",
]
ADDRESSES = [
    "@_anamaria", "@__the_house__", "@ana.maria", "@Иван_the_great", "@4ever_young", "_ana_@the-house.org",
    "https://example.org/the_house/la-casa?que=(tal)", "www.example.org/дом/house",
]  # fmt: skip


@pytest.mark.parametrize("marker", MARKERS)
@pytest.mark.parametrize("before", ["\n", "\r\n\r\n   "])
def test_a_switch_goes_before_the_number_or_bullet_that_opens_a_paragraph(marker, before):
    first = marker + ENGLISH.strip() + before
    assert [each.offset for each in track(first + marker + GERMAN).switches] == [len(first)]


def test_a_switch_goes_before_the_number_that_opens_a_cell_after_a_tab():
    assert [each.offset for each in track(f"1. {ENGLISH}\t1. {GERMAN}").switches] == [len(ENGLISH) + 4]


@pytest.mark.parametrize("ending", ["See clause 4. ", "That was agreed in\n1984. "])
def test_a_number_that_ends_a_sentence_stays_with_it(ending):
    assert [each.offset for each in track(ENGLISH + ending + GERMAN).switches] == [len(ENGLISH + ending)]


@pytest.mark.parametrize("tracker", TRACKERS)
@pytest.mark.parametrize("marker", ["2. ", "(b) "])
def test_every_tracker_switches_before_the_number(tracker, marker):
    first = ENGLISH * 8 + "\n"
    switches = track(first + marker + RUSSIAN * 8, tracker, unit="paragraph").switches
    assert [each.offset for each in switches] == [len(first)]


def test_each_clause_of_a_contract_starts_with_its_number(faults):
    work = track_file(faults / "contract.docx")
    text = work.source.text
    after = [text[each.offset :] for each in work.result.switches]
    assert [each for each in after if each.startswith("1. Begriffsbestimmungen")]
    assert not [each for each in work.result.switches if re.search(r"\n\d\. $", text[: each.offset])]


def test_a_handle_that_starts_with_an_underscore_is_not_cut(faults):
    text = (faults / "handle.txt").read_text(encoding="utf-8")
    assert [text[each.offset :].strip() for each in track(text, languages=["es", "en"]).switches] == [
        "life university"
    ]


@pytest.mark.parametrize("tracker", TRACKERS)
@given(st.lists(st.sampled_from([*ADDRESSES, ENGLISH * 3, RUSSIAN * 3, "hola amiga", "life"]), max_size=12))
def test_no_switch_is_inside_a_handle_a_link_or_an_email_address(tracker, pieces):
    text = " ".join(pieces)
    found = re.finditer("|".join(map(re.escape, ADDRESSES)), text)
    inside = {offset for each in found for offset in range(each.start() + 1, each.end())}
    assert not inside & {each.offset for each in track(text, tracker).switches}
