"""`track_many` and `label`, which track many texts or tokenised sentences as one collection."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from langseam.boundaries import RECORD, Boundaries
from langseam.collection import Results, as_one_text, track_collection
from langseam.engine import track_text
from langseam.ranges import NO_RANGES, Ranges
from langseam.result import Result
from langseam.segmentation import token_tags
from langseam.settings import Paths, Settings
from langseam.text.tokens import OwnTokens
from langseam.trackers.registry import DEFAULT_TRACKER


def track_joined(
    text: str, boundaries: Boundaries, settings: Settings, learn_from: Paths | None
) -> tuple[Result, Ranges]:
    """Return the result for a `text` with these `boundaries` and `settings`, and its ranges that were learnt.

    `learn_from` is as for `track_many`.
    """
    if learn_from is None:
        return track_text(text, settings, boundaries), NO_RANGES
    from langseam.formats.source import Source  # late, since the readers and the review are slow to load
    from langseam.review.learning_from import learn_from_files, track_learning

    return track_learning(
        Source(text, boundaries=boundaries), learn_from_files(settings, learn_from), NO_RANGES
    )


def track_many(
    texts: Iterable[str],
    tracker: str = DEFAULT_TRACKER,
    languages: Iterable[str] | None = None,
    *,
    prefer: Iterable[str] | None = None,
    learn_from: Paths | None = None,
    **parameters: object,
) -> Results:
    """Track many texts as one collection. This is faster than `track`, and more accurate on short texts.

    Args:
        texts: The texts, such as the posts of a corpus, in their order.
        tracker: "profiles" (the default), or "bits", "histogram" or "mixture", which know no language.
        languages: The tags or English names to choose among. By default, all known languages.
        prefer: The languages that you expect. They win close decisions, and others are still found.
        learn_from: Files whose corrections or labels improve this result: saved work, word lists or labelled
            corpora.
        parameters: `unit` ("word", "sentence" or "paragraph": where a switch may fall), `sensitivity` (0 to
            1: higher finds shorter stretches), and the tracker's own parameters.

    Returns:
        A result for each text, with offsets within that text.

    >>> posts = ["no puedo ir hoy, I have to work late", "Guten Morgen", "12:45"]
    >>> [list(result.shares) for result in track_many(posts)]
    [['en', 'es'], ['de'], []]
    """
    settings = Settings.of(tracker, languages, prefer=prefer, **parameters)
    if learn_from is None:  # the texts need not be joined, or even be in memory together
        return track_collection(texts, settings)
    return Results(track_joined(*as_one_text(texts), settings, learn_from)[0])


def label(
    sentences: Iterable[Iterable[str]],
    tracker: str = DEFAULT_TRACKER,
    languages: Iterable[str] | None = None,
    *,
    prefer: Iterable[str] | None = None,
    learn_from: Paths | None = None,
    **parameters: object,
) -> list[list[str]]:
    """Give a language to each token of sentences that are already tokenised.

    Args:
        sentences: Lists of tokens. They are tracked as one collection.
        tracker: "profiles" (the default), or "bits", "histogram" or "mixture", which know no language.
        languages: The tags or English names to choose among. By default, all known languages.
        prefer: The languages that you expect. They win close decisions, and others are still found.
        learn_from: Files whose corrections or labels improve this result: saved work, word lists or labelled
            corpora.
        parameters: `unit` ("word", "sentence" or "paragraph": where a switch may fall), `sensitivity` (0 to
            1: higher finds shorter stretches), and the tracker's own parameters.

    Returns:
        A list of tags for each sentence. A token that is not a word gets "zxx".

    >>> label([["pero", "it", "works", "!"]])
    [['es', 'en', 'en', 'zxx']]
    """
    settings = Settings.of(tracker, languages, prefer=prefer, **parameters)
    listed = []
    for sentence in sentences:
        if isinstance(sentence, str):
            raise TypeError("each sentence must be a list of tokens, not a str")
        listed.append([*sentence])
    text = "".join(" ".join([*tokens, ""]) for tokens in listed)
    sizes = np.array([len(token) for tokens in listed for token in tokens], np.int64)
    edges = np.append(0, (sizes + 1).cumsum())
    firsts = np.cumsum([0, *map(len, listed)])
    records = np.unique(edges[firsts])
    boundaries = Boundaries(records, np.full(len(records), RECORD, np.uint8))
    result, _ = track_joined(text, boundaries, settings, learn_from)
    found = [*token_tags(result, OwnTokens(edges[:-1], edges[1:] - 1).blocks(text))]
    return [found[first:end] for first, end in pairwise(firsts.tolist())]
