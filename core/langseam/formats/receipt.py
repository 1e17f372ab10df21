"""Counts what a marked copy adds to a file's language marks, changes in them and removes from them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, starmap

import numpy as np

from langseam.boundaries import union
from langseam.formats.source import Source, Work
from langseam.profiles.names import core_language, language_name, tags_named
from langseam.ranges import Ranges
from langseam.result import NO_LANGUAGE
from langseam.summary import character_shares
from langseam.text.tokens import letter_counts

UNMARKED = ""

# The number of passages, by their tags before and after. Either tag may be UNMARKED.
Changes = Counter[tuple[str, str]]


@dataclass
class Receipt:
    """How a marked copy differs from its file.

    Each count is of passages. A passage is a run of words with one change, however many tags it takes.

    Attributes:
        changes: The passages whose mark differs, by their tags before and after. "" means no mark.
        withheld: The passages that would change but for the limits, by the language found in them.
        own_languages: The files whose language as a whole is set, by its tags before and after.
        messages: For the user, such as that a correction could not be written.
    """

    changes: Changes = field(default_factory=Counter)
    withheld: Counter[str] = field(default_factory=Counter)
    own_languages: Changes = field(default_factory=Counter)
    messages: list[str] = field(default_factory=list)

    @property
    def added(self) -> Counter[str]:
        """The passages that gain a mark, by its tag."""
        return Counter({after: count for (before, after), count in self.changes.items() if not before})

    @property
    def changed(self) -> Changes:
        """The passages whose mark is replaced, by its tags before and after."""
        return Counter({tags: count for tags, count in self.changes.items() if all(tags)})

    @property
    def removed(self) -> Counter[str]:
        """The passages that lose their mark, by its tag."""
        return Counter({before: count for (before, after), count in self.changes.items() if not after})

    def add(self, other: "Receipt", prefix: str = "") -> None:
        """Adds the counts of `other` to these, and its messages, each after `prefix`."""
        self.changes.update(other.changes)
        self.withheld.update(other.withheld)
        self.own_languages.update(other.own_languages)
        self.messages += [prefix + each for each in other.messages]

    def lines(self, is_preview: bool = False) -> list[str]:
        """Returns the counts in a few lines for the user. With `is_preview`, they say what would be done."""
        verbs = (
            ("Would add", "Would change", "Would remove", "Would withhold", "Would set")
            if is_preview
            else ("Added", "Changed", "Removed", "Withheld", "Set")
        )
        lines = [
            *_line(verbs[0], "mark", self.added.most_common()),
            *_line(verbs[1], "mark", self.changed.most_common()),
            *_line(verbs[2], "mark", self.removed.most_common()),
            *_line(f"{verbs[4]} the main language of", "file", self.own_languages.most_common()),
        ]
        nothing = "No mark would change" if is_preview else "No mark changed"
        withheld = _line(verbs[3], "change", self.withheld.most_common(), " outside the limits")
        return [*(lines or [nothing]), *withheld]


def _line(
    verb: str, noun: str, counts: Iterable[tuple[str | tuple[str, str], int]], qualifier: str = ""
) -> Iterator[str]:
    """Yields a line such as "Changed 3 marks: Latin to French 2, Latin to Italian 1", unless it counts 0."""
    items, total = [], 0
    for tags, count in counts:
        names = map(_name, filter(None, [tags] if isinstance(tags, str) else tags))
        items.append(f"{' to '.join(names)} {count:,}")
        total += count
    if total:
        yield f"{verb} {total:,} {noun}{'s' * (total > 1)}{qualifier}: {', '.join(items)}"


def _name(tag: str) -> str:
    """Returns the name of a language, followed by the file's tag if that says more: "French (fr-CA)"."""
    if (name := language_name(tag)) != tag:
        return name
    return next((f"{language_name(known)} ({tag})" for known in tags_named(tag)), tag)


def changed_passages(pieces: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Yields each changed passage once, given the consecutive `pieces` of a text as tags before and after."""
    worded = ((before, after) for before, after in pieces if {before, after} != {UNMARKED, NO_LANGUAGE})
    return (tags for tags, _ in groupby(worded) if tags[0].lower() != tags[1].lower())


def compare_marks(original: Source, copy: Source) -> Receipt:
    """Returns how the marks of `copy`, a marked copy that was read back, differ from those of `original`."""
    old, new = (_own_language(each) for each in (original, copy))

    def change(old_mark: str, new_mark: str) -> tuple[str, str]:
        """A mark that repeats the file's own language counts as none."""
        if (old_mark or old).lower() == (new_mark or new).lower():
            return UNMARKED, UNMARKED
        return UNMARKED if old_mark == old else old_mark, UNMARKED if new_mark == new else new_mark

    changes = Counter(
        changed_passages(starmap(change, _side_by_side(_by_letter(original), _by_letter(copy))))
    )
    return Receipt(changes, own_languages=Counter([(old, new)] if old != new else []))


def count_withheld(withheld: Ranges, work: Work, replace: bool) -> Counter[str]:
    """Counts, by language, the `withheld` passages of `work` whose mark would otherwise change.

    `replace` is as for `mark`.
    """
    if not withheld:
        return Counter()
    source = work.source
    marks = Ranges.of(source.declared.marks)
    own = _own_language(source)
    if not own and source.declared.background is not None:  # the marker takes the main language for it
        own = next(iter(character_shares(work.corrected)), UNMARKED)
    found = _by_letter(source, withheld if replace else withheld.inside(marks, False))
    pieces = _side_by_side(_by_letter(source), found)
    differing = (tag if core_language(tag) != core_language(mark or own) else "" for mark, tag in pieces)
    return Counter(tag for tag, _ in groupby(differing) if core_language(tag))


def _own_language(source: Source) -> str:
    background = source.declared.background or ""
    return background if core_language(background) else UNMARKED


def _by_letter(source: Source, ranges: Iterable[tuple[int, int, str]] | None = None) -> Ranges:
    """Returns `ranges`, or else the marks of `source`, with offsets that count only letters.

    Those offsets are the same in a marked copy, even of Markdown, whose text includes its tags.
    """
    marks = Ranges.of(source.declared.marks if ranges is None else ranges)
    edges = np.append(0, np.column_stack([marks.starts, marks.ends]))
    letters = letter_counts(source.prose, edges).cumsum()
    return Ranges.from_arrays(letters[::2], letters[1::2], marks.languages, marks.confidences, marks.tags)


def _side_by_side(first: Ranges, second: Ranges) -> Iterator[tuple[str, str]]:
    """Cuts the text at the edges of the `first` and `second` ranges, and yields each piece's tag in both."""
    starts = union(first.starts, first.ends, second.starts, second.ends)[:-1]
    tags = (
        np.array([*each.tags, UNMARKED], object)[np.append(each.languages, -1)[each.holding(starts)]].tolist()
        for each in (first, second)
    )
    return zip(*tags, strict=True)
