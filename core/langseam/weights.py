"""The fitted numbers of the default tracker and the review. `training/` writes them to `weights.json`.

Costs are in nats. A word's negative log frequency in a language is minus the logarithm of its share of that
language's words. A language's data deficit is the logarithm of how many times less training text it had than
the languages with most. `docs/tracker.md` describes the stages that use these numbers.
"""

import json
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.errors import FileError

SHIPPED = Path(__file__).with_name("weights.json")
DEPTH = 4  # of a tree
FORKS = 2**DEPTH - 1  # its inner nodes
LEAF_STEPS = 100  # a leaf's units to one nat


class Scoring(NamedTuple):
    """The numbers that turn a word's probabilities into its cost in each language. `profiles/` uses them."""

    # The guessed negative log frequency of a word in a language that does not list it, where another does.
    unlisted_neg_log_freq: float
    unlisted_per_letter: float
    unlisted_slope: float  # times the word's least negative log frequency in any language
    unlisted_gap: float  # the guess exceeds that least value by at least this
    # A language that is similar to the word's main language gets a better guess.
    similarity_bonus: float  # times the logarithm of their similarity over the least that counts
    least_similarity: float

    # Added to a language's log-probabilities.
    char_offset: float  # for a word that is not taken from its list
    char_per_unlisted: float  # likewise, times the logarithm of the share of words that its list lacks
    listed_per_data_deficit: float  # for a word in its list, times minus its data deficit
    urdu_handicap: float  # subtracted: romanised Urdu was learnt from chat, and would take Hindi's chat too

    # Factors that turn differences of log-probability into costs.
    scale: float  # for a word that some language lists
    char_scale: float  # for a word that the character models score
    damping_per_letter: float  # lowers either factor, for each letter past the eighth
    han_letters: float  # how many letters a Han character is worth

    # The most that one word can cost.
    cap: float
    cap_per_letter: float
    cap_per_data_deficit: float  # raises the cap where the word's best language has a data deficit
    english_cap: float  # above the word's cost in English, because English words turn up everywhere
    english_cap_per_letter: float

    # The cost of a word in a language of another script.
    latin_cross_script: float  # for a word in Latin letters
    other_cross_script: float
    cross_script_per_letter: float
    latin_name_cross_script: float  # for a name or the like: a factor on its role's cap
    other_name_cross_script: float
    hanja: float  # for Han characters in Korean

    # A scale and a cap for each role that weakens a word's evidence. `text/context.py` defines the roles.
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
    abbreviation_scale: float
    abbreviation_cap: float
    noun_scale: float
    noun_cap: float
    # A common word is less likely to be a name, so its cap and scale are raised. Its commonness is how far
    # its negative log frequency is below the first of these numbers.
    name_neg_log_freq: float
    name_cap_per_commonness: float
    name_scale_per_commonness: float
    # A word that the profiles know as a name gets a name's scale and cap, whatever its role and frequency.
    lower_case_name: float  # how far that holds without a capital, from 0 to 1

    # How much more a word costs in `und` than in its best language.
    unknown: float
    unknown_per_letter: float
    unknown_per_data_deficit: float  # times the rise in the cap that a data deficit causes
    # If it is cheaper, `und` treats the word as random letters, which cost this much above their entropy.
    noise_per_letter: float
    noise_per_long_letter: float  # past the tenth, and twice for each in a script without spaces


class Gaps(NamedTuple):
    """The prior cost of a switch at each kind of gap between words, in the order of `text.context.GAPS`."""

    joined: float  # no space, as at a hyphen or an apostrophe
    space: float
    pause: float  # a comma or the like
    colon: float  # a colon, a dash or the like
    quote: float
    sentence: float
    quoted_sentence: float
    line: float
    script: float  # the script changes within a sentence
    kana: float  # between kana and Han


class SelectionParameters(NamedTuple):
    """The numbers that decide which languages become a text's candidates."""

    # A language's prior cost: how much less likely than English it is, before any word is read.
    prior_not_english: float
    prior_per_writers: float  # times the logarithm of how many times fewer writers it has
    prior_per_data_deficit: float
    prior_unknown: float  # the whole prior cost of `und`
    named_prior_scale: float  # a factor on the first three, if the user has named the languages

    # A language becomes as likely as English once it has had so many words, plus this share of all words.
    familiar_words: float
    familiar_share: float
    familiar_power: float  # how steeply its odds rise with its words
    # A record's first language has odds that grow by 1 with so many words, past those that make it familiar.
    opening_words: float
    retention: float  # the share of a language's words that still counts one chunk later

    # Selection by runs.
    proposal_scale: float  # a factor on the costs of switches
    # A language's runs must together save a threshold, which is the sum of three terms.
    runs_per_log_length: float  # times the logarithm of the text's number of words
    runs_max_length: float  # a cap on that number, so that a clear quotation is found in a book of any length
    runs_per_log_excess: float  # times the logarithm of how many times longer than the cap the text is
    runs_prior_scale: float  # times the language's prior cost
    # The part of each run's saving that does not count.
    run_allowance: float
    run_allowance_prior_scale: float  # times the language's prior cost

    # Selection by scattered words. The first test looks for many words that each fit a little better.
    frequent_hinge: float  # only the part of a word's lead above this counts
    frequent_cost_per_word: float  # charged for each word of the text
    frequent_halving_words: float  # that charge is halved for a language that has had this many words
    # The second test looks for a few words that fit much better.
    rare_hinge: float  # times the logarithm of the text's number of words
    rare_threshold: float
    scattered_prior_scale: float  # both tests also charge this times the language's prior cost


class LabellingParameters(NamedTuple):
    """The numbers that decide each word's language among the candidates."""

    # The HMM runs only near words at which another candidate competes with that of the word's run.
    uncertain_lead: float  # the lead that the other needs, times minus the logarithm of its share
    uncertain_misfit: float  # a word that costs more than this in its run's language fits badly
    uncertain_misfit_slack: float  # for such a word, the lead that is needed is less by this

    # The HMM.
    cost_scale: float  # a factor on the words' costs, which gives the emission probabilities
    rate_scale: float  # a factor on the costs of switches, which gives the prior switch rates
    # Pseudo-counts of switches, which hold the fitted rates near the prior ones.
    overall_rate_prior: float  # for all kinds of gap together
    gap_rate_prior: float  # for one kind
    # Pseudo-counts of words, which smooth each candidate's share of a text.
    share_floor: float
    share_pull: float  # times its share of the collection's other texts

    # The word classifier is asked about a rival whose log-probability trails the leader's by less than this,
    # or by less than twice this if the rival has the larger share of the text.
    ambiguity_margin: float
    collection_ambiguity_margin: float  # the same in a chunk of many texts, where the HMM is fitted better
    minority_bias: float  # added to the word classifier's log-odds of the minority candidate
    presence_bias: float  # added to the language classifier's log-odds that a candidate is present
    clear_margin: float  # a text's main candidate is surely present if it beats all others by so many nats
    switch_cost_scale: float  # in decoding, a switch costs this times the square of its surprisal

    # Choosing a set-off phrase's rival. A language's prior odds are its share in `QuotedLanguages`, plus
    # the odds of any other, times the pseudo-count; plus the number of its phrases so far.
    phrase_cost_scale: float  # a factor on the words' costs
    phrase_other_odds: float  # for a language with a prior cost of 0 in running text
    phrase_prior_scale: float  # a factor on that prior cost
    phrase_pseudo_count: float
    phrase_bias: float  # added to the phrase classifier's log-odds of the rival, and taken from the host's
    emphasis_bias: float  # the same again for a phrase in italics, of which publishers leave many unmarked

    # A text that often switches to a language adds a bonus to the log-odds that a word is from that language.
    least_mixing: float  # the rate of switches per word, within clauses, above which there is a bonus
    mixing_scale: float  # the bonus is this times log(the text's rate / `least_mixing`)
    most_mixing: float  # the largest bonus
    switch_margin: float  # in a text that mixes, a word with higher log-odds is a switch and not a loan


class QuotedLanguages(NamedTuple):
    """What writers quote."""

    shares: dict[str, float]  # by tag: its share of the foreign phrases in books


class LoanWeights(NamedTuple):
    """The logistic regression that gives a word's log-odds of being from its origin, and not from its host.

    There is a coefficient for each feature. Leads and costs are in nats.
    """

    constant: float
    frequency_lead: float  # how much commoner it is in the origin
    spelling_lead: float  # by the two character models
    spelling_cost: float  # in the origin's character model, above the best
    is_unlisted: float  # in the origin
    length: float  # in letters, up to six
    name_share: float  # of its name level
    capitalised_name_share: float  # the same if it has a capital
    inner_capital: float  # within a sentence, in a host that does not capitalise nouns
    opening_capital: float
    is_abbreviation: float
    is_set_off: float  # by quotation marks, italics or the like
    similarity: float  # of the two languages
    is_unusual: float  # whether the origin neither mixes with the host here nor lends to most languages


class Forest(NamedTuple):
    """Boosted trees of depth DEPTH that give one log-odds. Each array has a row for each tree.

    Inner node n leads to node 2n + 1, or to 2n + 2 if its feature exceeds its threshold.
    """

    features: NDArray[np.uint8]  # by inner node: an index into the classifier's features
    thresholds: NDArray[np.uint8]
    leaves: NDArray[np.int8]  # the nodes from FORKS on; the trees' leaves add up to the log-odds


class Classifier(NamedTuple):
    """A fitted classifier: the names of its features in order, and a forest for each of its outputs."""

    features: tuple[str, ...]
    forests: list[Forest]

    def check_features(self, title: str, computed: tuple[str, ...]) -> None:
        """Raises `FileError` unless the forests were fitted to the features that the code computes.

        Args:
            title: What to call the classifier in the message.
            computed: The names of the code's features, in order.
        """
        if self.features == computed:
            return
        for index, (stored, expected) in enumerate(zip_longest(self.features, computed, fillvalue="nothing")):
            if stored != expected:
                raise FileError(
                    f"the weights do not match this version: the {title}'s feature {index} is {stored} "
                    f"in the weights, but {expected} in the code"
                )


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
    is_name: float  # the word's probability of being a name


class Weights(NamedTuple):
    """Everything in a file of weights. Each field is a section of the file."""

    scoring: Scoring
    gaps: Gaps
    selection: SelectionParameters
    labelling: LabellingParameters
    quoted: QuotedLanguages
    word_classifier: Classifier
    language_classifier: Classifier
    phrase_classifier: Classifier
    name_classifier: Classifier
    mixed_word_classifier: Classifier
    loans: LoanWeights
    review: ReviewPrior


def _forest(features: list[list[int]], thresholds: list[list[int]], leaves: list[list[int]]) -> Forest:
    return Forest(np.array(features, np.uint8), np.array(thresholds, np.uint8), np.array(leaves, np.int8))


def _check_names(stored: dict[str, Any], names: tuple[str, ...], what: str, path: Path) -> None:
    if differing := stored.keys() ^ {*names}:
        raise FileError(
            f"{path} does not match this version: {what} differ in {', '.join(sorted(differing))}"
        )


def load(path: Path) -> Weights:
    """Reads the file of weights at `path`.

    The classifiers' features are checked later, by the tracker that is given these weights, because only
    the tracker knows which features it computes.

    Raises:
        FileError: The file lacks a section or a parameter that the code has, or has one that the code lacks.
    """
    stored = json.loads(path.read_bytes())
    _check_names(stored, Weights._fields, "the sections", path)
    sections: dict[str, Any] = {}
    for name, kind in Weights.__annotations__.items():
        section = stored[name]
        _check_names(section, kind._fields, f"the names under '{name}'", path)
        if kind is Classifier:
            forests = [_forest(**each) for each in section["forests"]]
            sections[name] = Classifier(tuple(section["features"]), forests)
        else:
            sections[name] = kind(**section)
    return Weights(**sections)


@cache
def shipped() -> Weights:
    """Returns the weights that come with the package."""
    return load(SHIPPED)
