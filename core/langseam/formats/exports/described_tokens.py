"""Every token of a work, with what is known of it, for the exports that list them all."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Offsets
from langseam.formats.source import Work
from langseam.result import NO_LANGUAGE
from langseam.text.tokens import is_word
from langseam.word_kinds import Strings


class TokenBatch(NamedTuple):
    """Consecutive tokens, with an array for each field. The last four are as in `WordColumns`."""

    starts: Offsets
    ends: Offsets
    languages: Strings  # zxx for a token that is no word
    kinds: Strings
    origins: Strings
    set_by: Strings


def token_batches(work: Work) -> Iterator[TokenBatch]:
    """Yields the words, numbers and punctuation of `work`, in batches."""
    segmented, describer = work.source.segmented, work.word_describer()
    for starts, ends, worded in segmented.tokens(work.corrected):
        # A word may start with a digit, as 3aref does in Arabic typed in Latin letters.
        others = np.flatnonzero(~worded & (ends - starts > 1))
        worded[others] = [is_word(segmented.text[starts[each] : ends[each]]) for each in others]
        columns = [np.full(len(starts), blank, object) for blank in (NO_LANGUAGE, "word", "", "tracker")]
        if worded.any():
            languages, _, *rest = describer.describe(starts[worded], ends[worded])
            for column, values in zip(columns, [languages, *rest], strict=True):
                column[worded] = values
        yield TokenBatch(starts, ends, *columns)
