"""Saving work as JSON and opening it again, after it was edited or damaged too."""

import json
from pathlib import Path

import pytest

from langseam import track
from langseam.corrections import Corrections
from langseam.errors import FileError
from langseam.formats import Source, Work, export, read
from langseam.settings import Settings
from langseam_app.samples import SAMPLES

# Every later release must open this file. Never change it.
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "saved-version-1.json"


def test_version_1_opens_with_its_saved_spans():
    source = read(VERSION_1)
    settings, result, corrections, *_ = source.saved
    assert (source.name, source.editable, source.place(40)["time"]) == ("film.srt", False, "00:00:04.000")
    assert (settings.tracker, settings.languages) == ("profiles", ("en", "fr", "de"))
    assert dict(settings.parameters)["sensitivity"] == 0.7
    assert [(source.text[start:end], language) for start, end, language, _ in result.spans] == [
        ("Good morning to all of you.\n", "en"),
        ("Bonjour à tous et bienvenue.\n", "fr"),
        ("Guten Morgen 😀", "qaa"),
    ]
    assert [switch[:5] for switch in result.switches] == [(28, 2, 1, "en", "fr"), (57, 3, 1, "fr", "qaa")]
    assert list(corrections) == [(57, 71, "qaa")]


@pytest.mark.parametrize("tracker", ["profiles", "histogram"])
def test_saving_again_changes_nothing(tmp_path, tracker):
    source = read(SAMPLES[2].path)
    corrections = Corrections().with_language(3, 7, "de").with_language(200, 230, "en")
    work = Work(source, Settings.of(tracker), track(source.text, tracker), corrections, ("de", "en"))
    export(work, tmp_path / "a.json")
    first = (tmp_path / "a.json").read_bytes()
    reopened = read(tmp_path / "a.json")
    assert (reopened.text, reopened.saved[:4]) == (
        source.text,
        (work.settings, work.corrected, corrections, work.legend),
    )
    export(Work(reopened, *reopened.saved), tmp_path / "a.json")
    assert (tmp_path / "a.json").read_bytes() == first


def test_an_empty_text_can_be_saved(tmp_path):
    export(Work(Source(""), Settings.of(), track("")), tmp_path / "a.json")
    assert read(tmp_path / "a.json").saved.result.spans == []


def test_a_language_that_this_machine_lacks_does_not_stop_it_opening(read_bytes):
    saved = json.loads(VERSION_1.read_bytes())
    saved["settings"]["languages"] = ["en", "qaa"]
    assert read_bytes("a.json", json.dumps(saved, indent=2)).saved.settings.languages == ("en", "qaa")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4, "spans": None}, "a newer langseam"),
        ({"format": "other"}, "not work that langseam saved"),
        ({"text": "shorter"}, "spans do not cover"),
        ({"corrections": [{"start": 0, "end": 5, "language": '"><script>'}]}, "not a BCP 47 tag"),
        ({"switches": [{}]}, "damaged"),
    ],
)
def test_a_refusal_names_the_cause(read_bytes, change, cause):
    with pytest.raises(FileError, match=rf"a\.json: .*{cause}"):
        read_bytes("a.json", json.dumps(json.loads(VERSION_1.read_bytes()) | change), format="json")


@pytest.mark.parametrize(
    ("index", "language", "switches"),
    [
        (1, "de", [(28, "en", "de"), (57, "de", "qaa")]),
        (1, "en", [(57, "en", "qaa")]),
        (1, "zxx", [(57, "en", "qaa")]),
        (2, "de", [(28, "en", "fr"), (57, "fr", "de")]),  # this span is also a correction
    ],
)
def test_the_switches_follow_a_span_whose_language_was_edited(read_bytes, index, language, switches):
    saved = json.loads(VERSION_1.read_bytes())
    saved["spans"][index]["language"] = language
    saved["corrections"] = saved["corrections"] if index == 2 else []
    source = read_bytes("a.json", json.dumps(saved))
    found = Work(source, *source.saved).corrected.switches
    assert [(switch.offset, switch.before, switch.after) for switch in found] == switches
