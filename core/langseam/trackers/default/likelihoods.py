"""Uncapped likelihoods of words under each language's character model and word list, for the plots."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS, UNSEEN_LETTER
from langseam.profiles.model import Model
from langseam.profiles.scoring import detail_words
from langseam.profiles.word_cache import Scored
from langseam.text.codes import Codes
from langseam.text.words import Words


def word_likelihoods(
    codes: Codes, words: Words, scored: Scored, slots: NDArray[np.int32], model: Model, cache: Any
) -> NDArray[np.float64]:
    """Returns log-likelihoods in nats, by word and language. An immediately repeated word has 0 in all.

    A character model is trained to spell rare words, and knows little of the commonest. So a word that the
    language lists gets its listed frequency, where that is higher.

    Args:
        codes: The text's code points.
        words: The text's words.
        scored: Each word's entry in the cache.
        slots: The languages to score, one for each column.
        model: The language profiles.
        cache: The cache that `scored` refers to.
    """
    fields, everything = model.struct[0], np.arange(len(words), dtype=np.int32)
    detail_words(codes, words, scored, everything, fields, model.table, cache)
    details = cache["detail"][scored][:, None]
    places = slots - fields["script_first"][words["script"]][:, None]
    is_own_script = (places >= 0) & (places < fields["script_size"][words["script"]][:, None])
    costs = cache["best_char_cost"][details] + 2.0 * cache["char_costs"][details, places * is_own_script]
    rarities = cache["neg_log_freqs"][details, places * is_own_script]
    costs = np.where(rarities > 0, np.minimum(costs, rarities), costs)
    unseen = -UNSEEN_LETTER * (words["end"] - words["start"] + 1)[:, None]
    return np.asarray(np.where(is_own_script, costs, unseen) * (details > 0) / -STEPS)
