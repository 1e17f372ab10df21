"""Groups a text by file, chapter, speaker, page or row, and counts each group's languages and switches."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets
from langseam.formats.parts import DEPTH, Parts, describe_place
from langseam.formats.registry import FILE
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Source
from langseam_app.desktop.document.analysis import PENDING
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.places import shown_value

# The fields whose values are names that many parts can share.
NAMED_FIELDS = (FILE, "chapter", "speaker", "sheet")
_NUMBERED = ("page", "row")
_DEEPEST = 8  # levels of nesting that are shown


def groupings(source: Source) -> list[str]:
    """Returns the fields by which the parts of `source` can be grouped."""
    return [field for field in (*NAMED_FIELDS, *_NUMBERED) if field in source.fields]


class Contents(NamedTuple):
    """The parts of a source grouped by one `field`, with the groups' display `names`."""

    field: str
    names: list[str]
    parts: Parts
    part_groups: Offsets  # each part's group, as an index of `names`

    @classmethod
    def of(cls, source: Source, field: str) -> "Contents":
        """Groups the parts of `source` by `field`.

        A speaker is one group across all files, but each file has its own chapters, pages and rows.
        """
        parts = source.parts
        values = parts.fields[field]
        files = parts.fields.get(FILE) if field not in (FILE, "speaker") else None
        keys = [*zip(files or [""] * len(values), values, strict=True)]
        numbers: dict[tuple[object, object], int] = {}
        names: list[str] = []
        order: Iterable[int] = range(len(keys))
        if field == "speaker":
            order = sorted(order, key=lambda part: str(values[part]).casefold())
        for part in order:
            if (key := keys[part]) not in numbers:
                numbers[key] = len(names)
                name = describe_place({FILE: key[0], field: shown_value(source, field, part)})
                names.append(printable(name) or f"(no {field})")
        return cls(field, names, parts, np.array([numbers[key] for key in keys], np.int64))

    def depths(self) -> Offsets:
        """Returns how deeply a book's table of contents nests each group. That is 0 but for chapters."""
        depths = np.zeros(len(self.names), np.int64)
        if self.field == "chapter" and DEPTH in self.parts.fields:
            depths[self.part_groups] = [
                each if isinstance(each, int) else 0 for each in self.parts.fields[DEPTH]
            ]
        return depths.clip(0, _DEEPEST)

    def group_at(self, offset: int) -> int:
        """Returns the group that holds `offset`."""
        return self.part_groups.item(self.parts.holding(np.array([offset])).item())

    def start_after(self, group: int, offset: int) -> int:
        """Returns where `group` next begins or resumes after `offset`, wrapping round to its first start."""
        own = self.part_groups == group
        starts = self.parts.starts[own & ~np.append(False, own[:-1])]
        return int(starts[starts.searchsorted(offset, "right") % len(starts)])


class GroupStatistics(NamedTuple):
    """The languages and the number of switches in each group of a `Contents`.

    `groups`, `languages` and `shares` are parallel arrays, with an entry for each language that occurs in
    each group. They are sorted by group, and `languages` indexes `tags`.
    """

    contents: Contents
    tags: tuple[str, ...]
    groups: Offsets
    languages: Offsets
    shares: NDArray[np.float64]  # of the group's characters
    switches: Offsets  # the count in each group

    @classmethod
    def of(cls, contents: Contents, findings: Findings) -> "GroupStatistics":
        """Counts the spans and switches of `findings` in each group of `contents`."""
        parts, count, result = contents.parts, len(contents.names), findings.result
        edges = np.sort(np.append(findings.starts, parts.starts), kind="stable")
        sizes, part_groups = np.diff(edges, append=result.length), contents.part_groups[parts.holding(edges)]
        edge_languages = findings.languages[findings.starts.searchsorted(edges, "right") - 1]
        pairs, pair_indices = np.unique(part_groups * len(result.tags) + edge_languages, return_inverse=True)
        groups, languages = np.divmod(pairs, len(result.tags))
        shares = (
            np.bincount(pair_indices, sizes) / np.maximum(np.bincount(part_groups, sizes, count), 1)[groups]
        )
        kept = (shares > 0) & np.array([tag != PENDING for tag in result.tags], np.bool_)[languages]
        switches = np.bincount(contents.part_groups[parts.holding(findings.offsets)], minlength=count)
        return cls(contents, result.tags, groups[kept], languages[kept], shares[kept], switches)

    def shares_in(self, group: int) -> dict[str, float]:
        """Returns each language's share of `group`, the largest first."""
        own = slice(*self.groups.searchsorted((group, group + 1)))
        pairs = zip(self.shares[own].tolist(), self.languages[own].tolist(), strict=True)
        return {self.tags[language]: share for share, language in sorted(pairs, reverse=True)}

    def shares_of(self, tag: str) -> NDArray[np.float64]:
        """Returns the share of the language `tag` in each group."""
        own = self.languages == (self.tags.index(tag) if tag in self.tags else -1)
        return np.asarray(np.bincount(self.groups[own], self.shares[own], len(self.switches)), np.float64)

    def mixedness(self) -> NDArray[np.float64]:
        """Returns, for each group, the probability that two random characters of it differ in language."""
        return 1 - np.bincount(self.groups, self.shares**2, len(self.switches)).astype(np.float64)
