"""The default tracker's fitted numbers. They are data, in `weights.json`, which `training/` writes.

Costs are in nats. A word's rarity is minus the logarithm of its frequency. A language's thinness is the
logarithm of how many times less training text it had than the best-fed ones.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.errors import FileError

SHIPPED = Path(__file__).with_name("weights.json")
DEPTH = 4  # of a tree
FORKS = 2**DEPTH - 1
LEAF_STEPS = 100  # to a nat


class Scoring(NamedTuple):
    """How a word's probabilities become its cost in each language."""

    # The rarity of a word in a language that does not list it, where another does.
    unlisted_rarity: float
    unlisted_rarity_per_letter: float
    unlisted_slope: float  # times its least rarity anywhere...
    unlisted_gap: float  # ...which it exceeds by at least this
    kin_bonus: float  # times the logarithm of kinship over the least
    least_kinship: float

    # Added to a language's log-probabilities.
    chain_offset: float
    chain_per_unlisted: float  # times the logarithm of the share of words that its list lacks
    listed_per_size: float  # times minus its thinness
    urdu_handicap: float  # in Latin letters it was learnt from chat, and so would take Hindi's chat too

    # From log-probabilities to costs.
    scale: float
    spelt_scale: float  # for words that go through the chains
    damping_per_letter: float  # past the eighth
    han_letters: float  # how many letters a Han character is worth

    # The most that one word can cost.
    cap: float
    cap_per_letter: float
    obscurity_per_size: float  # raises the cap by the best language's thinness
    english_cap: float  # above its cost in English, whose words turn up everywhere
    english_cap_per_letter: float

    # A word in a language of another script.
    latin_abroad: float
    other_abroad: float
    abroad_per_letter: float
    latin_name_abroad: float  # times its role's cap
    other_name_abroad: float

    # A scale and a cap for each role that weakens a word's evidence.
    opening_scale: float
    opening_cap: float
    name_scale: float
    name_cap: float
    particle_scale: float
    particle_cap: float
    hashtag_scale: float
    hashtag_cap: float
    figure_scale: float
    figure_cap: float
    noun_scale: float
    noun_cap: float
    name_rarity: float  # a commoner word is less likely to be a name, so its cap and scale are higher
    name_cap_per_commonness: float
    name_scale_per_commonness: float

    # `und` costs this much more than a word's best language...
    unknown: float
    unknown_per_letter: float
    unknown_obscurity: float
    # ...or takes the letters for noise, at this much above their entropy.
    noise_per_letter: float
    noise_per_long_letter: float


class Gaps(NamedTuple):
    """The cost of a switch at each kind of gap, before a text's own habits are known."""

    joined: float
    space: float
    pause: float
    colon: float
    quote: float
    sentence: float
    quoted_sentence: float
    line: float
    script: float
    kana: float


class Casting(NamedTuple):
    """What a language must show to join a text's cast."""

    # How much less likely than English a language is.
    prior_not_english: float
    prior_per_writers: float  # times the logarithm of how many times fewer they are
    prior_per_size: float  # times its thinness
    prior_unknown: float
    named_prior: float  # a factor on those, among languages that the user has named

    # A language is as likely as English once it has had so many words, plus this share of all the words.
    familiar_words: float
    familiar_share: float
    familiar_power: float  # how steeply its odds rise with more
    retention: float  # the share of those words that is remembered a chunk later

    # By runs of words.
    proposal_scale: float  # a factor on the costs of switches
    admission_per_length: float  # times the logarithm of the number of words...
    admission_length: float  # ...up to this many, so that a clear quotation is found in any book
    admission_beyond: float  # times the logarithm of how many times longer the text is
    admission_prior: float  # times its prior
    admission_per_run: float
    admission_run_prior: float  # for each run, times its prior

    # By scattered words: many that each lead by a little...
    common_hinge: float
    common_per_word: float  # of the text...
    common_familiarity: float  # ...which is halved for a language that has had this many words
    # ...or a few that lead by much.
    rare_hinge: float  # times the logarithm of the number of words
    rare_fee: float
    guest_prior: float  # times its prior


class Deciding(NamedTuple):
    """How each word's language is chosen among the cast."""

    open_lead: float  # a word is open to question if a member leads by this times its rarity...
    open_misfit: float  # ...or if it costs this much...
    open_misfit_lead: float  # ...and the member falls short of that by less than this
    evidence: float  # a factor on the words' costs
    rate_scale: float  # a factor on the costs of switches, which gives their first rates
    # How many switches the expected ones are worth against those seen.
    regime_weight: float  # in the whole chunk
    habit_weight: float  # at one kind of gap
    # How many words each member is given besides its own.
    share_floor: float
    share_pull: float  # times its share of the collection
    doubt: float  # the labeller weighs a rarer rival that trails by less than this, or twice for a commoner
    collection_doubt: float  # the same among many texts, whose habits are surer
    eagerness: float  # added to the log-odds of the rarer member
    credulity: float  # added to the log-odds that a member is no mirage
    search_scale: float  # a switch's cost in the last search, over the square of its surprise


class Forest(NamedTuple):
    """A row for each tree. Fork n leads to node 2n + 1, or to 2n + 2 if its feature exceeds its threshold."""

    features: NDArray[np.uint8]
    thresholds: NDArray[np.uint8]
    leaves: NDArray[np.int8]  # the nodes after the forks; their sum is the log-odds


class ReviewPrior(NamedTuple):
    """The review's logistic regression before any answer: a coefficient for each feature.

    It gives the log-odds that a word is in a rival language, and not in the one that the tracker guessed.
    A "lead" is how much better the rival scores than the guess.
    """

    constant: float
    was_weighed: float  # whether the word classifier weighed the rival for this word
    classifier_odds: float  # the log-odds that it then gave the rival against the guess
    lead: float  # on the word's cost out of context
    lead_by_length: float  # that lead, times the logarithm of the word's relative length
    neighbour_lead: float  # that lead on the neighbouring words that are not in the rival language
    guess_cost: float  # how far the guess is behind the word's best language
    unweighed_lead: float  # the lead, where it is positive and the word classifier did not weigh the rival
    impossibility: float  # how far the rival is behind beyond 10 nats, as for a word in another script
    ngram_lead: float  # on the word's letter n-grams, as counted in the text's other spellings
    usage_lead: float  # on the logarithm of how many other words with this spelling have each language
    guess_neighbours: float  # how many neighbouring words are in the guessed language
    rival_neighbours: float  # how many are in the rival language
    span_confidence: float  # the log-odds of the confidence of the word's span
    is_name: float  # whether the word is capitalised like a name


class Weights(NamedTuple):
    scoring: Scoring
    gaps: Gaps
    casting: Casting
    deciding: Deciding
    labeller: list[Forest]  # a forest for each output
    rater: list[Forest]
    review: ReviewPrior


def _forest(features: list[list[int]], thresholds: list[list[int]], leaves: list[list[int]]) -> Forest:
    return Forest(np.array(features, np.uint8), np.array(thresholds, np.uint8), np.array(leaves, np.int8))


def _review_prior(stored: dict[str, float], path: Path) -> ReviewPrior:
    if differing := stored.keys() ^ {*ReviewPrior._fields}:
        names = ", ".join(sorted(differing))
        raise FileError(f"{path} does not match this version: the review's features differ in {names}")
    return ReviewPrior(**stored)


def load(path: Path) -> Weights:
    stored = json.loads(path.read_bytes())
    return Weights(
        Scoring(**stored["scoring"]),
        Gaps(**stored["gaps"]),
        Casting(**stored["casting"]),
        Deciding(**stored["deciding"]),
        [_forest(**each) for each in stored["labeller"]],
        [_forest(**each) for each in stored["rater"]],
        _review_prior(stored.get("review", {}), path),
    )


@cache
def shipped() -> Weights:
    return load(SHIPPED)
