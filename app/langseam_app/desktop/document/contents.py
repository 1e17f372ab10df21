"""A text's files, chapters, speakers or rows, and what was found in each."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets
from langseam.formats.parts import Parts, in_words
from langseam.formats.registry import FILE
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Source
from langseam_app.desktop.document.analysis import PENDING
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.places import shown_value

NAMED = (FILE, "chapter", "speaker", "sheet")  # fields that gather many parts under one name
_NUMBERED = ("page", "row")


def groupings(source: Source) -> list[str]:
    return [field for field in (*NAMED, *_NUMBERED) if field in source.fields]


class Contents(NamedTuple):
    field: str
    names: list[str]
    parts: Parts
    owners: Offsets  # by part: an index of `names`

    @classmethod
    def of(cls, source: Source, field: str) -> "Contents":
        """A speaker is one person in all files, but each file has its own chapters, pages and rows."""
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
                name = in_words({FILE: key[0], field: shown_value(source, field, part)})
                names.append(printable(name) or f"(no {field})")
        return cls(field, names, parts, np.array([numbers[key] for key in keys], np.int64))

    def group_at(self, offset: int) -> int:
        return self.owners.item(self.parts.holding(np.array([offset])).item())

    def start_after(self, group: int, offset: int) -> int:
        """Where the group next begins or resumes, or else where it first does."""
        own = self.owners == group
        starts = self.parts.starts[own & ~np.append(False, own[:-1])]
        return int(starts[starts.searchsorted(offset, "right") % len(starts)])


class Tally(NamedTuple):
    """`groups`, `languages` and `shares` have an entry for each language of each group, in that order."""

    contents: Contents
    tags: tuple[str, ...]
    groups: Offsets
    languages: Offsets
    shares: NDArray[np.float64]  # of the group's characters
    switches: Offsets  # by group

    @classmethod
    def of(cls, contents: Contents, findings: Findings) -> "Tally":
        parts, count, result = contents.parts, len(contents.names), findings.result
        edges = np.sort(np.append(findings.starts, parts.starts), kind="stable")
        sizes, owners = np.diff(edges, append=result.length), contents.owners[parts.holding(edges)]
        spoken = findings.languages[findings.starts.searchsorted(edges, "right") - 1]
        pairs, members = np.unique(owners * len(result.tags) + spoken, return_inverse=True)
        groups, languages = np.divmod(pairs, len(result.tags))
        shares = np.bincount(members, sizes) / np.maximum(np.bincount(owners, sizes, count), 1)[groups]
        kept = (shares > 0) & np.array([tag != PENDING for tag in result.tags], np.bool_)[languages]
        switches = np.bincount(contents.owners[parts.holding(findings.offsets)], minlength=count)
        return cls(contents, result.tags, groups[kept], languages[kept], shares[kept], switches)

    def shares_in(self, group: int) -> dict[str, float]:
        """The largest first."""
        own = slice(*self.groups.searchsorted((group, group + 1)))
        pairs = zip(self.shares[own].tolist(), self.languages[own].tolist(), strict=True)
        return {self.tags[language]: share for share, language in sorted(pairs, reverse=True)}

    def shares_of(self, tag: str) -> NDArray[np.float64]:
        """By group."""
        own = self.languages == (self.tags.index(tag) if tag in self.tags else -1)
        return np.asarray(np.bincount(self.groups[own], self.shares[own], len(self.switches)), np.float64)

    def mixedness(self) -> NDArray[np.float64]:
        """By group: the chance that two of its characters differ in language."""
        return 1 - np.bincount(self.groups, self.shares**2, len(self.switches)).astype(np.float64)
