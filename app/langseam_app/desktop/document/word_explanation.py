"""The default tracker's language probabilities for one word, for the tooltip over that word."""

from typing import NamedTuple

from langseam.trackers.registry import DEFAULT_TRACKER
from langseam.word_kinds import WORD, WORD_KINDS, describe_kind
from langseam_app.desktop.document.analysis import Analysis
from langseam_app.desktop.document.pieces import pieces_between

Probabilities = list[tuple[str, float]]


class WordProbabilities(NamedTuple):
    """A word's likeliest languages, judged by the word `alone` and `in_context`."""

    word: str
    alone: Probabilities
    in_context: Probabilities  # empty if another tracker places the switches
    kind: str = ""  # a phrase, such as "loan from French"; empty for an ordinary word


def explain_word(analysis: Analysis, offset: int) -> WordProbabilities | None:
    """Returns the probabilities of the word at `offset` in `analysis`, or None if there is no word there.

    It loads Numba and decides a whole chunk again, so call it from a worker.
    """
    from langseam.engine import passage_for, tracker_for
    from langseam.replay import Replayed
    from langseam.trackers.default.explain import leading_languages, posterior_in_context
    from langseam.trackers.default.tracker import DefaultTracker
    from langseam.word_judging import judge_chunk

    settings, tracked, in_context, kind = analysis.engine_settings, analysis.tracked, [], ""
    index = tracked.index_at(offset)
    if tracked.prose[offset : offset + 1].isspace():  # markup is blanked to spaces too
        return None
    if not (found := leading_languages(tracked.text, index, settings.languages, settings.prefer)):
        return None
    pieces = pieces_between(analysis.pieces, offset, offset + 1)
    if pieces and settings.tracker == DEFAULT_TRACKER:
        piece = pieces[0]
        start, end = tracked.index_at(piece.start), tracked.index_after(piece.end)
        stop = tracked.index_after(analysis.stop)
        passage = passage_for(tracked.text, tracked.boundaries, 0, start, end, stop)
        tracker = tracker_for(settings)
        assert isinstance(tracker, DefaultTracker)
        with tracker.stage_outputs(passage, piece.chunk.start.state) as (outputs, cache):
            in_context = posterior_in_context(outputs, tracker.tags, index - passage.offset)
            judged = judge_chunk(Replayed(tracker, passage, outputs, cache))
        for own in judged[(judged["start"] <= index) & (index < judged["end"]) & (judged["kind"] != WORD)]:
            kind = describe_kind(WORD_KINDS[own["kind"]], (*tracker.tags, "")[own["origin"]])
    return WordProbabilities(*found, in_context, kind)
