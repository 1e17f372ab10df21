"""What ELAN and Praat files share: tiers of timed annotations, their text, and their language tiers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from langseam.boundaries import PARAGRAPH, TURN
from langseam.formats.corpora.labels import declared_language
from langseam.formats.corpora.part_results import corrected_parts, results_of_parts
from langseam.formats.corpora.text_column import estimate_words
from langseam.formats.corpora.transcripts.conversation_markup import marks_prosody, notes, speech
from langseam.formats.errors import Unreadable
from langseam.formats.parts import INHERITED, NO_SINGLE_LANGUAGE, TextBuilder, format_time
from langseam.formats.source import Work
from langseam.profiles.names import core_language
from langseam.result import NEUTRAL, Result

SUFFIX = "-language"  # added to a tier's name, it names the tier that holds its languages


class Annotation(NamedTuple):
    """One timed piece of text on a tier."""

    key: str  # identifies it within its tier
    start: int  # in milliseconds
    end: int
    text: str
    label: str = ""  # its language, if the file says
    group: str = ""  # the utterance that holds it, if it is one word
    inherits_label: bool = False  # whether `label` is that of its whole tier


@dataclass(frozen=True, eq=False)
class Tier:
    """A named series of annotations, such as one speaker's utterances."""

    name: str
    annotations: list[Annotation]
    participant: str = ""
    type: str = ""

    @cached_property
    def with_prosody(self) -> bool:
        """Whether the tier marks length, stress and latching."""
        return marks_prosody(each.text for each in self.annotations)

    @cached_property
    def spoken(self) -> list[Annotation]:
        """The annotations that are more than markup, each with only its speech as its text."""
        return [
            each if text is each.text else each._replace(text=text)
            for each in self.annotations
            if (text := speech(each.text, self.with_prosody)).strip()
        ]


class Label(NamedTuple):
    """What to write on a language tier for one annotation."""

    annotation: Annotation
    language: str  # a tag, or several as in "cy+es", the largest first
    amended: str  # what replaces the label that the file has, or "" if the user corrected nothing here


def build(tiers: Sequence[Tier]) -> TextBuilder:
    """Returns the speech of `tiers` in order of time, with a part for each annotation."""
    builder, spoken = TextBuilder(), _in_order(tiers)
    of_words = {tier.name for tier in tiers if _holds_words(tier)}
    boundary: int | None = TURN
    for (tier, annotation), (next_tier, following) in pairwise([*spoken, *spoken[-1:]]):
        if boundary is not None:
            builder.boundary(boundary)
        inherited = {INHERITED: int(annotation.inherits_label)}
        builder.part(time=format_time(annotation.start), speaker=_speaker(tier), **inherited)
        text, label = annotation.text, annotation.label
        builder.add(text, declared_language(label, text) if label else None)
        runs_on = next_tier is tier and tier.name in of_words and following.group == annotation.group
        boundary = None if runs_on else PARAGRAPH if _speaker(next_tier) == _speaker(tier) else TURN
        builder.add(" " if runs_on else "\n")
    builder.left_out.add(
        " ".join(notes(each.text, tier.with_prosody) for tier in tiers for each in tier.annotations),
        "the transcriber's notes in brackets",
        "if any is speech, remove its brackets",
    )
    return builder


def labels(work: Work, tiers: Sequence[Tier]) -> dict[str, list[Label]]:
    """Returns the label from `work` for every spoken annotation of `tiers`, by the tier's name."""
    found: dict[str, list[Label]] = {tier.name: [] for tier in tiers}
    starts = work.source.parts.starts.tolist()
    for (tier, annotation), start, result, is_corrected in zip(
        _in_order(tiers), starts, results_of_parts(work), corrected_parts(work), strict=True
    ):
        language = "+".join(result.shares) or _main_tag(result)
        amended = (_amended_label(work, annotation, start) or language) if is_corrected else ""
        found[tier.name].append(Label(annotation, language, amended))
    return found


def misaligned(tier: Tier, annotation: Annotation) -> Unreadable:
    """Returns the error for a corrected `annotation` that the language tier of `tier` has no place for."""
    time = format_time(annotation.start)
    return Unreadable(
        f'the correction at {time} cannot be written, as the tier "{tier.name}{SUFFIX}" '
        "has nothing with the same times: give --replace to write that tier anew"
    )


def _main_tag(result: Result) -> str:
    """The tag of the span with the most letters, which may be that of Name, Mixed or Ambiguous."""
    return str(result.tags[result.rows["language"][result.rows["letters"].argmax()]])


def _amended_label(work: Work, annotation: Annotation, start: int) -> str:
    """The annotation's one language with the corrections laid over it, or "" if that leaves no language."""
    if (declared := declared_language(annotation.label, annotation.text)) in NO_SINGLE_LANGUAGE:
        return ""
    letters = Counter({annotation.label: sum(map(str.isalpha, annotation.text))})
    for first, last, language in work.corrections.within(start, start + len(annotation.text)):
        count = sum(map(str.isalpha, annotation.text[max(first - start, 0) : last - start]))
        if core_language(language) != core_language(declared):
            letters[annotation.label] -= count
            letters[language] += count
    return "+".join(
        language for language, count in letters.most_common() if count and language not in NEUTRAL
    )


def _in_order(tiers: Sequence[Tier]) -> list[tuple[Tier, Annotation]]:
    return sorted(((tier, each) for tier in tiers for each in tier.spoken), key=lambda pair: pair[1].start)


def _holds_words(tier: Tier) -> bool:
    counts = [estimate_words(each.text) for each in tier.spoken]
    return sum(count <= 1 for count in counts) >= 0.95 * len(counts)


def _speaker(tier: Tier) -> str:
    return tier.participant or tier.name.rpartition("@")[2]
