"""An analysis that is edited, interrupted or played ends in the library's own result."""

import random

import numpy as np
import pytest

import langseam
from langseam.file_tracking import track_source
from langseam.formats.reading import parse
from langseam.formats.source import Source
from langseam.settings import Settings
from langseam_app.desktop.document.analysis import MAX_DETAILED_VIEW, PENDING, Analysis, Focus
from langseam_app.desktop.document.curves import Curves
from langseam_app.desktop.document.traces import HIGH, LOW, MEAN, Trace
from langseam_app.desktop.document.work_order import refine


def mixed_text(say, size, seed=0):
    choose = random.Random(seed).choice
    return "".join(choose([say.english, say.arabic, say.french, "\n"]) for _ in range(size // 58))


def reports(analysis, focus):
    return (each for each in refine(analysis, lambda: focus) if each)


def refined(analysis, focus):
    *_, last = reports(analysis, focus)
    return last


@pytest.mark.parametrize("tracker", ["profiles", "bits", "histogram"])
def test_any_edits_views_and_interruptions_end_in_the_result_of_track(say, tracker):
    rng, text = random.Random(1), mixed_text(say, 130_000)
    analysis = Analysis.of(Source(text), Settings.of(tracker))
    for _ in range(12):
        start = rng.randrange(len(text))
        end = min(start + rng.choice([0, 1, 300, 20_000]), len(text))
        text = text[:start] + mixed_text(say, rng.choice([0, 60, 20_000]), start) + text[end:]
        analysis = analysis.after_edit(Source(text), start, end)
        view = rng.randrange(len(text))
        for _ in range(rng.randrange(3)):
            analysis = next(reports(analysis, Focus(view, view + 5000)))
        starts = analysis.result.rows["start"]
        assert starts[0] == 0 and (np.diff(starts, append=len(text)) > 0).all()
        curves = Curves(analysis)
        for strip in (curves.strip(lane, 0, len(text), len(text)) for lane in range(len(curves.lanes))):
            assert all((np.diff(trace.positions) >= 0).all() for trace in strip.traces.values())
    expected = langseam.track(text, tracker)
    assert [*analysis.finish()][-1] == expected
    assert refined(analysis, Focus(0, len(text))).result == expected


def test_an_edit_is_decided_before_the_text_that_leads_up_to_it(say):
    text = mixed_text(say, 150_000)
    analysis = refined(Analysis.of(Source(text), Settings.of()), Focus(0, len(text)))
    analysis = analysis.after_edit(Source("Hello. " + text), 0, 0)
    place = analysis.text.index(say.english, 120_000)
    analysis = analysis.after_edit(
        Source(analysis.text[:place] + say.german + analysis.text[place:]), place, place
    )
    shown = refined(analysis, Focus(0, len(text), whole=False))
    assert shown.frontier < 60_000
    assert (place, "de") in [(switch.offset, switch.after) for switch in shown.result.switches]


def test_play_gives_the_result_of_each_prefix(say):
    text = mixed_text(say, 45_000)
    analysis = Analysis.of(Source(text), Settings.of())
    for stop in (100, 17_999, 18_000, 40_000, 500):
        analysis = refined(analysis, Focus(0, 4000, stop))
        *spans, rest = analysis.result.spans
        assert spans == langseam.track(text[:stop]).spans
        assert (rest.start, rest.language) == (stop, PENDING)


def test_only_the_part_in_view_keeps_every_point_of_its_curves(say):
    text = mixed_text(say, 3 * MAX_DETAILED_VIEW)
    analysis = refined(Analysis.of(Source(text), Settings.of("bits")), Focus(0, len(text)))
    assert not any(piece.detail for piece in analysis.pieces)
    for start in (10_000, 200_000):
        analysis = refined(analysis, Focus(start, start + 1000))
        trace = Curves(analysis).strip(2, start, start + 1000, len(text)).traces["forward"]
        assert len(trace.between(start, start + 1000).positions) == 1000
    assert not analysis.pieces[0].detail


def test_all_results_come_before_the_curves_out_of_view(say):
    text = mixed_text(say, 2 * MAX_DETAILED_VIEW)
    shown = [*reports(Analysis.of(Source(text), Settings.of()), Focus(0, len(text)))]
    first = next(each for each in shown if each.complete)
    assert (
        not first.has_all_curves and first.result == langseam.track(text) and shown[-1].result is first.result
    )
    (trace,) = Curves(shown[-1]).strip(2, 0, len(text), len(text)).traces.values()
    assert trace.positions[-1] > len(text) - 400 and np.diff(trace.positions).max() < 600


def test_thinning_keeps_the_extremes_and_the_mean_of_each_step():
    values = np.random.default_rng(0).random(1000, np.float32)
    thin = Trace(None, np.arange(1000.0), np.broadcast_to(values, (3, 1000))).downsample(50)
    groups = values.reshape(20, 50)
    assert (thin.values[LOW] == groups.min(1)).all() and (thin.values[HIGH] == groups.max(1)).all()
    assert thin.values[MEAN] == pytest.approx(groups.mean(1))


@pytest.mark.parametrize("tracker", ["histogram", "mixture"])
def test_curves_that_are_drawn_alongside_are_those_of_each_chunk(say, tracker):
    text = mixed_text(say, 2 * MAX_DETAILED_VIEW)
    analysis = refined(Analysis.of(Source(text), Settings.of(tracker)), Focus(0, len(text)))
    assert analysis.result == langseam.track(text, tracker) and len(analysis.pieces) > 10
    for piece in analysis.pieces:
        alone = analysis.compute_curves(piece, detailed=False)
        np.testing.assert_equal(piece.overview, alone.overview)


def markdown(text):
    return parse(text.encode(), "a.md")


def tagged_markdown(say, size, seed=0):
    """Returns Markdown with span tags, some of which are far longer than a chunk."""
    choose = random.Random(seed).choices
    parts = [
        say.english,
        f'<span lang="fr">{say.french}</span>',
        "\n\n",
        f'<span id="{"a" * 40_000}"></span>',
    ]
    return "".join(choose(parts, (200, 200, 100, 1), k=size // 60))


def library_result(source, tracker="profiles"):
    return track_source(source, {"tracker": tracker}).result


@pytest.mark.parametrize("tracker", ["profiles", "bits"])
def test_any_edits_and_views_of_marked_markdown_end_in_the_librarys_result(say, tracker):
    rng, source = random.Random(2), markdown(tagged_markdown(say, 90_000))
    analysis = Analysis.of(source, Settings.of(tracker))
    for _ in range(8):
        start = rng.randrange(len(source.text))
        end = min(start + rng.choice([0, 1, 300]), len(source.text))
        inserted = rng.choice(["", "`", "<span>", tagged_markdown(say, 600, start)])
        source = source.with_text(source.text[:start] + inserted + source.text[end:])
        analysis = analysis.after_edit(source, start, end)
        view = rng.randrange(len(source.text))
        analysis = refined(analysis, Focus(view, view + 5000, whole=rng.random() < 0.5))
        starts = analysis.result.rows["start"]
        assert starts[0] == 0 and (np.diff(starts, append=len(source.text)) > 0).all()
        assert [*analysis.finish()][-1] == library_result(source.with_markup_parsed(), tracker)
    whole = refined(analysis, Focus(0, len(source.text)))
    assert whole.result == library_result(source.with_markup_parsed(), tracker)


@pytest.mark.parametrize("text", ["<span></span>", '<span lang="fr">Il pleut</span> and\n<span>so</span>'])
def test_play_may_stop_anywhere_in_a_tag(text):
    analysis = Analysis.of(source := markdown(text), Settings.of())
    for stop in range(1, len(text)):
        analysis = refined(analysis, Focus(0, len(text), stop))
        first, *_, rest = analysis.result.spans
        assert (first.start, rest.start, rest.language) == (0, stop, PENDING)
    assert refined(analysis, Focus(0, len(text))).result == library_result(source)
