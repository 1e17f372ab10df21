"""The plotted language weights of the default tracker, and a word's posterior as users see it."""

import numpy as np
import pytest

from langseam import engine
from langseam.settings import Settings
from langseam.text.codes import code_points
from langseam.trackers.base import Passage
from langseam.trackers.default.explain import posterior_in_context
from langseam.trackers.default.tracker import DefaultTracker
from langseam_app.samples import SAMPLES

TEXT = SAMPLES[2].path.read_text("utf-8")
FRENCH, GERMAN, ENGLISH = (TEXT.index(words) for words in ("Le marché", "Auf der", "We nearly"))


def weights(text, **parameters):
    settings = Settings.of(**parameters)
    return engine.lanes(text, settings, next(engine.chunks(text, settings)))[0]


def test_the_heaviest_weight_names_each_paragraph_and_an_alarm_follows_each_switch():
    lane = weights(TEXT)
    tags, positions = [curve.label for curve in lane.curves], lane.curves[0].positions
    values = np.array([curve.values for curve in lane.curves])
    assert lane.name == "language-weights" and np.allclose(values.sum(axis=0), 1)
    for start, tag in ((0, "en"), (FRENCH, "fr"), (GERMAN, "de"), (ENGLISH + 200, "en")):
        inside = (positions > start + 50) & (positions < start + 400)
        assert (values.argmax(axis=0)[inside] == tags.index(tag)).mean() > 0.95
    for switch in (FRENCH, GERMAN, ENGLISH):
        assert ((lane.alarms > switch) & (lane.alarms < switch + 50)).sum() == 1


def test_the_weights_heed_neither_the_decided_labels_nor_later_words():
    named = {"languages": ["en", "fr", "de"]}
    whole, coarse = weights(TEXT, **named), weights(TEXT, unit="paragraph", **named)
    early = weights(TEXT[: ENGLISH - 2], **named)
    for each, same, start in zip(whole.curves, coarse.curves, early.curves, strict=True):
        np.testing.assert_array_equal(each.values, same.values)
        np.testing.assert_array_equal(each.values[: len(start.values)], start.values)


def test_a_higher_retention_is_slower_and_is_named():
    quick, slow = (weights(TEXT, retention=each) for each in (0.5, 0.95))
    assert quick.alarms[quick.alarms > GERMAN][0] < slow.alarms[slow.alarms > GERMAN][0]
    assert "λ = 0.95" in slow.label


@pytest.mark.parametrize("text", ["", "12 34", "ᚠᚢᚦᚨᚱ ᚲᚷᚹᚺ ᚾᛁᛃᛇ"])
def test_text_in_no_language_has_no_weights(text):
    lane = weights(text)
    assert not lane.curves and not len(lane.alarms)


def test_a_words_posterior_in_its_context():
    tracker = DefaultTracker(None)
    with tracker.stage_outputs(Passage(code_points(TEXT), 0, len(TEXT), 0), None) as (outputs, _):
        pass
    for words, tag in (("marché", "fr"), ("Brücke", "de")):
        probs = posterior_in_context(outputs, tracker.tags, TEXT.index(words) + 1)
        assert probs[0][0] == tag and sum(prob for _, prob in probs) == pytest.approx(1, abs=0.02)
    assert posterior_in_context(outputs, tracker.tags, TEXT.index(" ")) == []
