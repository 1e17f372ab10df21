"""Weights name their parameters and features, and are refused if those names are not the code's."""

import json

import pytest

from langseam import weights
from langseam.errors import FileError
from langseam.text.context import GAPS
from langseam.trackers.default.boosted_trees import LANES, feature_names
from langseam.trackers.default.language_classifier.features import LANGUAGE_FEATURES
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.features import WORD_FEATURES

CHANGES = {
    "shifted by one": lambda names: [*names[1:], names[0]],
    "one added first": lambda names: ["new", *names],
    "one added last": lambda names: [*names, "new"],
    "last missing": lambda names: names[:-1],
    "two swapped": lambda names: [*names[:7], names[8], names[7], *names[9:]],
}


@pytest.fixture
def stored():
    return json.loads(weights.SHIPPED.read_bytes())


@pytest.fixture
def load_tracker(tmp_path):
    def load(stored):
        (tmp_path / "weights.json").write_text(json.dumps(stored))
        return DefaultTracker(None, fitted=weights.load(tmp_path / "weights.json"))

    return load


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
@pytest.mark.parametrize("title", ["word", "language", "phrase", "name"])
def test_features_that_are_not_the_codes_are_refused(stored, load_tracker, title, change):
    section = f"{title}_classifier"
    stored[section]["features"] = change(stored[section]["features"])
    with pytest.raises(FileError, match=f"do not match this version: the {title} classifier's feature"):
        load_tracker(stored)


def test_the_message_names_the_first_feature_that_differs(stored, load_tracker):
    del stored["word_classifier"]["features"][1]
    with pytest.raises(FileError, match="feature 1 is proposed in the weights, but context_odds in the code"):
        load_tracker(stored)


@pytest.mark.parametrize("section", weights.Weights._fields)
def test_a_missing_section_or_a_renamed_parameter_is_refused(stored, load_tracker, section):
    old = next(iter(stored[section]))
    stored[section]["zzz"] = stored[section].pop(old)
    with pytest.raises(FileError, match=f"the names under '{section}' differ in {old}, zzz"):
        load_tracker(stored)
    del stored[section]
    with pytest.raises(FileError, match=f"the sections differ in {section}"):
        load_tracker(stored)


def test_parameters_are_read_by_name_in_any_order(stored, load_tracker):
    reordered = {name: dict(reversed(section.items())) for name, section in reversed(stored.items())}
    assert load_tracker(reordered).params.tobytes() == DefaultTracker(None).params.tobytes()


def test_the_costs_of_gaps_are_in_the_order_of_the_word_stages_kinds():
    assert weights.Gaps._fields == GAPS


@pytest.mark.parametrize("block", [WORD_FEATURES, LANGUAGE_FEATURES], ids=["word", "language"])
def test_a_features_name_is_at_the_index_by_which_the_trees_read_it(block):
    names = feature_names(block)
    assert len(set(names)) == len(names) == block.itemsize // LANES
    for field, (_, offset) in block.fields.items():
        assert names[offset // LANES] in (field, f"{field}[0]")
