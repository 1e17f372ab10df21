"""What each language's Markov chain and word list make of each word, whatever is decided about it."""

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS, UNSEEN_LETTER
from langseam.profiles.model import Model
from langseam.profiles.scoring import detail_words
from langseam.profiles.word_cache import Scored
from langseam.runtime.jit import Struct
from langseam.text.codes import Codes
from langseam.text.words import Words


def word_likelihoods(
    codes: Codes, words: Words, scored: Scored, slots: NDArray[np.int32], model: Model, lexicon: Struct
) -> NDArray[np.float64]:
    """Log-likelihoods in nats, by word and slot. A word that repeats the one before has 0 in all.

    A chain is trained to spell rare words, and knows little of the commonest. So a word that the language
    lists has its listed frequency, where that is higher.
    """
    fields, everything = model.struct[0], np.arange(len(words), dtype=np.int32)
    detail_words(codes, words, scored, everything, fields, model.table, lexicon)
    details = lexicon["detail"][scored][:, None]
    places = slots - fields["script_first"][words["script"]][:, None]
    is_own_script = (places >= 0) & (places < fields["script_size"][words["script"]][:, None])
    costs = lexicon["best_spelling"][details] + 2.0 * lexicon["spellings"][details, places * is_own_script]
    rarities = lexicon["rarities"][details, places * is_own_script]
    costs = np.where(rarities > 0, np.minimum(costs, rarities), costs)
    unseen = -UNSEEN_LETTER * (words["end"] - words["start"] + 1)[:, None]
    return np.asarray(np.where(is_own_script, costs, unseen) * (details > 0) / -STEPS)
