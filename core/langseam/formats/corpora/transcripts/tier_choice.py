"""Chooses the tiers of an ELAN or Praat file that hold the speech, and reports the others."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from langseam.boundaries import Offsets
from langseam.formats.corpora.text_column import SAMPLE_ROWS, estimate_words, is_prose, name_key, quoted_list
from langseam.formats.corpora.transcripts.tiers import SUFFIX, Tier, build
from langseam.formats.errors import TextChoice, TextOption, Unreadable, samples_of, with_text_choice
from langseam.formats.omissions import count_words
from langseam.formats.parts import TextBuilder

# Names of tiers that describe the speech or the scene, and so are not a speaker's.
_DESCRIPTIVE_NAME = re.compile(
    r"(?<![^\W\d_])(?:comm?ent\w*|kommentar\w*|not[ae]s?|gloss\w*|translat\w*|tradu\w*|übersetz\w*|ft"
    r"|noises?|ruidos?|bruits?|events?|gest\w*|gaze|markers?|topics?|labels?|silences?|pauses?"
    r"|phone(?:me)?s?|syll\w*|tones?|lang(?:uage)?s?|refs?)(?![^\W\d_])",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"(?<!\w)[^\W\d_]{4,}(?!\w)")  # not a phone, a tag or an id


def choose(tiers: Sequence[Tier], requested: str | None) -> list[Tier]:
    """Returns the `tiers` that `requested` names, or else those that plainly hold the speech.

    `requested` has comma-separated names. A type, or what comes before @, names all its tiers. If the choice
    is unclear, it raises Unreadable with the tiers to choose among.
    """
    own = _without_language_tiers(tiers)
    worded = [tier for tier in own if any(estimate_words(each.text) for each in tier.spoken)]
    if requested:
        names = [requested] if any(tier.name == requested for tier in tiers) else requested.split(",")
        chosen = {tier for name in names for tier in _tiers_named(own, name, worded)}
        return [tier for tier in own if tier in chosen]
    if len(worded) < 2:
        return worded
    prose = [tier for tier in worded if is_prose(each.text for each in tier.spoken[:SAMPLE_ROWS])]
    speakers = _speakers(worded, prose)
    others = [tier for tier in worded if tier not in speakers]
    if others and (not set(speakers) >= set(prose or worded) or _has_rival(speakers, others)):
        refusal = Unreadable(f"say which tiers have the speech, with --tier: {_choices(worded)}")
        raise with_text_choice(refusal, _text_choice(worded, speakers or prose))
    return speakers


def build_chosen(tiers: Sequence[Tier], requested: str | None) -> TextBuilder:
    """Returns the text of the `tiers` that `choose` gives. Without `requested`, the rest are left out."""
    chosen = choose(tiers, requested)
    builder = build(chosen)
    texts = {
        tier: " ".join(each.text for each in tier.annotations)
        for tier in _without_language_tiers(tiers)
        if not requested and tier not in chosen
    }
    if left_out := [tier for tier, text in texts.items() if count_words(text)]:
        text_choice = _text_choice([tier for tier in tiers if tier in chosen or tier in left_out], chosen)
        for tier in left_out:
            builder.left_out.add(
                texts[tier], f'the tier "{tier.name}"', "give --tier for each tier to read", text_choice
            )
    return builder


def _without_language_tiers(tiers: Sequence[Tier]) -> list[Tier]:
    language_tiers = {tier.name + SUFFIX for tier in tiers}
    return [tier for tier in tiers if tier.name not in language_tiers]


def _speakers(worded: Sequence[Tier], prose: Sequence[Tier]) -> list[Tier]:
    """Tiers of one type that each hold another speaker, however little that speaker says."""
    times = {tier: _times(tier) for tier in worded if not _DESCRIPTIVE_NAME.search(tier.name)}
    found: list[Tier] = []

    def is_another_speaker(tier: Tier, other: Tier) -> bool:
        return tier.type == other.type and (
            _differ_in_participant(tier, other)
            or _take_turns(times[tier], times[other])
            or (other in prose and tier not in prose and _has_short_answers(tier, other))
        )

    for tier in sorted(times, key=lambda tier: (tier not in prose, -_mean_length(tier))):
        if all(is_another_speaker(tier, other) for other in found):
            found.append(tier)
    return [tier for tier in worded if tier in found]


def _has_short_answers(tier: Tier, other: Tier) -> bool:
    """Whether `tier` is too brief to translate `other`, and too varied to be labels for it."""
    texts = [each.text for each in tier.spoken]
    return (
        len(texts) <= len(other.spoken)
        and _mean_length(tier) < 0.4 * _mean_length(other)
        and len(set(texts)) > len(texts) / 2
        and any(estimate_words(text) > 1 for text in texts)
    )


def _has_rival(speakers: Sequence[Tier], others: Sequence[Tier]) -> bool:
    """Whether one of the `others` may be speech too, though it has no sentences."""
    known = _vocabulary(speakers)
    return any(
        # A language with long words has few in each utterance, so its translation looks more like speech.
        len(_vocabulary([tier]) - known) > len(known) / 4
        or all(_differ_in_participant(tier, speaker) for speaker in speakers)
        # Single words may be a listener's answers or a transcriber's labels. A tier of words has more.
        or any(tier.type == each.type and len(tier.spoken) <= len(each.spoken) for each in speakers)
        for tier in others
        if not _DESCRIPTIVE_NAME.search(tier.name)
    )


def _differ_in_participant(tier: Tier, other: Tier) -> bool:
    return bool(tier.participant and other.participant) and tier.participant != other.participant


def _take_turns(times: Offsets, other_times: Offsets) -> bool:
    """Whether two tiers seldom overlap in time. A translation or a tier of words overlaps its speech."""
    shorter, longer = sorted([_duration(times), _duration(other_times)])
    return _shared_time(times, other_times) < min(0.8 * shorter, 0.5 * longer)


def _times(tier: Tier) -> Offsets:
    """The start and the end of each stretch of speech, as one rising array."""
    return np.maximum.accumulate(np.ravel(sorted({(each.start, each.end) for each in tier.spoken})))


def _duration(times: Offsets) -> float:
    return float(np.diff(times)[::2].sum())


def _shared_time(times: Offsets, other_times: Offsets) -> float:
    steps = np.diff(times, prepend=times[0])
    steps[::2] = 0  # the gaps between stretches
    spoken_by_then = np.interp(other_times, times, steps.cumsum())
    return float(np.diff(spoken_by_then)[::2].sum())


def _mean_length(tier: Tier) -> float:
    return sum(len(each.text) for each in tier.spoken) / len(tier.spoken)


def _vocabulary(tiers: Sequence[Tier]) -> set[str]:
    return {*_LONG_WORD.findall(" ".join(each.text for tier in tiers for each in tier.spoken).casefold())}


def _text_choice(tiers: Sequence[Tier], likely: Sequence[Tier]) -> TextChoice:
    options = (
        TextOption(tier.name, tier.name, samples_of(each.text for each in tier.annotations), tier in likely)
        for tier in tiers
    )
    return TextChoice("tier", tuple(options), several=True)


def _tiers_named(tiers: Sequence[Tier], name: str, offered: Sequence[Tier]) -> list[Tier]:
    for matching in (
        [tier for tier in tiers if tier.name == name],
        [
            tier
            for tier in tiers
            if name_key(name) in (name_key(tier.name), name_key(tier.name.partition("@")[0]))
        ],
        [tier for tier in tiers if tier.type and name_key(name) == name_key(tier.type)],
    ):
        if matching:
            return matching
    raise Unreadable(f'it has no tier "{name.strip()}": choose from {_choices(offered or tiers)}')


def _choices(tiers: Sequence[Tier]) -> str:
    """Lists what `--tier` takes: each tier's name, and any part before @ that several tiers share."""
    prefixes = Counter(tier.name.partition("@")[0] for tier in tiers)
    shared = [prefix for prefix, count in prefixes.items() if count > 1]
    names = quoted_list(tier.name for tier in tiers)
    return f"{names}, or {quoted_list(shared)} for every speaker's" if shared else names
