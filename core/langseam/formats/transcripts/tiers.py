"""What ELAN and Praat files share: tiers of timed annotations, of which some hold the speech."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from langseam.boundaries import PARAGRAPH, TURN
from langseam.formats.choosing import SAMPLE, is_prose, key, listed, word_count
from langseam.formats.errors import Offer, Option, Unreadable, offering, samples_of
from langseam.formats.labels import declared_language
from langseam.formats.part_results import results_of_parts
from langseam.formats.parts import TextBuilder, clock
from langseam.formats.source import Work

SUFFIX = "-language"  # a tier's name with this is that of its language tier


class Annotation(NamedTuple):
    key: str  # what finds it again within its tier
    start: int  # in milliseconds
    text: str
    label: str = ""  # its language, if the file says
    group: str = ""  # the utterance that holds it, if it is one word


class Tier(NamedTuple):
    name: str
    annotations: list[Annotation]
    participant: str = ""
    type: str = ""


def choose(tiers: Sequence[Tier], wanted: str | None) -> list[Tier]:
    """`wanted` has names with commas between. A type, or what comes before @, names all its tiers."""
    names = {tier.name for tier in tiers}
    own = [tier for tier in tiers if not (tier.name.endswith(SUFFIX) and tier.name[: -len(SUFFIX)] in names)]
    worded = [tier for tier in own if any(word_count(each.text) for each in tier.annotations)]
    if wanted:
        chosen = {
            tier.name
            for name in ([wanted] if wanted in names else wanted.split(","))
            for tier in _named(own, name, worded)
        }
        return [tier for tier in own if tier.name in chosen]
    likely = [tier for tier in worded if is_prose(each.text for each in tier.annotations[:SAMPLE])] or worded
    # One kind of tier, with one for each speaker, of whom some may say little.
    alike = [tier for tier in worded if likely and tier.type == likely[0].type and tier.participant]
    if len({tier.participant for tier in alike}) == len(alike) and all(tier in alike for tier in likely):
        return alike
    if len(likely) > 1:
        refusal = Unreadable(f"say which tiers have the speech, with --tier: {_choices(worded)}")
        samples = (samples_of(each.text for each in tier.annotations) for tier in worded)
        options = (Option(tier.name, tier.name, next(samples), tier in likely) for tier in worded)
        raise offering(refusal, Offer("tier", tuple(options), several=True))
    return likely


def _named(tiers: Sequence[Tier], name: str, offered: Sequence[Tier]) -> list[Tier]:
    for matching in (
        [tier for tier in tiers if tier.name == name],
        [tier for tier in tiers if key(name) in (key(tier.name), key(tier.name.partition("@")[0]))],
        [tier for tier in tiers if tier.type and key(name) == key(tier.type)],
    ):
        if matching:
            return matching
    raise Unreadable(f'it has no tier "{name.strip()}": choose from {_choices(offered or tiers)}')


def _choices(tiers: Sequence[Tier]) -> str:
    shared = [
        name for name, count in Counter(tier.name.partition("@")[0] for tier in tiers).items() if count > 1
    ]
    return listed(tier.name for tier in tiers) + (
        f", or {listed(shared)} for every speaker's" if shared else ""
    )


def build(tiers: Sequence[Tier]) -> TextBuilder:
    builder, spoken = TextBuilder(), _in_order(tiers)
    of_words = {tier.name for tier in tiers if _holds_words(tier)}
    boundary: int | None = TURN
    for (tier, annotation), (next_tier, following) in pairwise([*spoken, *spoken[-1:]]):
        if boundary is not None:
            builder.boundary(boundary)
        builder.part(time=clock(annotation.start), speaker=_speaker(tier))
        text, label = annotation.text, annotation.label
        builder.add(text, declared_language(label, text) if label else None)
        runs_on = next_tier is tier and tier.name in of_words and following.group == annotation.group
        boundary = None if runs_on else PARAGRAPH if _speaker(next_tier) == _speaker(tier) else TURN
        builder.add(" " if runs_on else "\n")
    return builder


def languages(work: Work, tiers: Sequence[Tier]) -> dict[tuple[str, str], str]:
    """By tier's name and annotation's key: the language, or several as in "cy+es", the largest first."""
    pairs = zip(_in_order(tiers), results_of_parts(work), strict=True)
    return {
        (tier.name, annotation.key): "+".join(result.shares) or result.language
        for (tier, annotation), result in pairs
    }


def _in_order(tiers: Sequence[Tier]) -> list[tuple[Tier, Annotation]]:
    spoken = ((tier, each) for tier in tiers for each in tier.annotations if each.text.strip())
    return sorted(spoken, key=lambda pair: pair[1].start)


def _holds_words(tier: Tier) -> bool:
    counts = [word_count(each.text) for each in tier.annotations if each.text.strip()]
    return sum(count <= 1 for count in counts) >= 0.95 * len(counts)


def _speaker(tier: Tier) -> str:
    return tier.participant or tier.name.rpartition("@")[2]
