"""What a reader gives, and what an exporter takes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from langseam.boundaries import Boundaries, Offsets
from langseam.corrections import Corrections
from langseam.errors import FileError
from langseam.formats.errors import Offer
from langseam.formats.omissions import Omission, describe, describe_files
from langseam.formats.origin import Origin
from langseam.formats.parts import NO_PARTS, Declared, Parts, TextBuilder, Value
from langseam.formats.registry import COLLECTION, COLLECTION_KIND, READERS, Reader
from langseam.formats.tracked_text import Decide, TrackedText
from langseam.ranges import Ranges
from langseam.result import NO_SWITCH, Result
from langseam.runtime.safe_write import protect_inputs
from langseam.segmentation import Indices, Wording, switch_kinds
from langseam.settings import Settings
from langseam.summary import Summary, summarise, summarise_groups
from langseam.text.tokens import OwnTokens


class Saved(NamedTuple):
    """The rest of a saved file. The corrections already lie over the result."""

    settings: Settings
    result: Result
    corrections: Corrections
    legend: tuple[str, ...] = ()
    learnt: Ranges = Ranges()  # these lie over it too
    learns: bool = True


class Member(NamedTuple):
    """A file of a collection."""

    label: str  # its path within the collection's folder
    start: int  # of its text, in the collection's
    source: "Source"


class Unread(NamedTuple):
    """A file of a collection that could not be read."""

    label: str
    cause: str
    offer: Offer | None = None


@dataclass(frozen=True)
class Source:
    """A text and where it came from. `Source(text)` is typed text."""

    text: str = field(repr=False)
    path: str = ""  # the file that was read, as given
    name: str = ""  # what exports call it: `path`, or for saved work the file that the text first came from
    kind: str = "text"  # the key in READERS of the reader that first gave the text
    encoding: str | None = None  # None for a format that leaves no choice
    parts: Parts = field(default=NO_PARTS, repr=False)
    boundaries: Boundaries | None = field(default=None, repr=False, compare=False)  # None: wraps are guessed
    declared: Declared = field(default=Declared(), repr=False)
    tokens: OwnTokens | None = field(default=None, repr=False, compare=False)
    choices: Mapping[str, str] = field(default_factory=dict)  # the column or tier, which the marker needs
    origin: Origin = field(default_factory=Origin)  # the file that the text first came from
    original: bytes | None = field(default=None, repr=False)  # that file, if its format has a marker
    saved: Saved | None = None
    left_out: tuple[Omission, ...] = ()  # the file's words that are not in `text`
    notes: tuple[str, ...] = ()  # what else the user should hear, such as that some pages had no text
    blanked: str | None = field(default=None, repr=False)  # the text with spaces for any markup in it
    # What a reader worked out, and its marker would work out again.
    memo: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    members: tuple[Member, ...] = field(default=(), repr=False)  # if it is a collection
    unread: tuple[Unread, ...] = field(default=(), repr=False)

    @classmethod
    def built(cls, builder: TextBuilder, background: str | None = None, **rest: Any) -> "Source":
        """`background` is as in `Declared`."""
        return cls(
            builder.text,
            parts=builder.parts,
            boundaries=builder.boundaries,
            declared=Declared(builder.marks, background),
            tokens=builder.tokens,
            left_out=builder.left_out.omissions,
            **rest,
        )

    def __getstate__(self) -> dict[str, Any]:
        """Another process gets nothing that it can work out again."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"memo": {}}

    @property
    def reader(self) -> Reader:
        return COLLECTION if self.kind == COLLECTION_KIND else READERS[self.kind]

    @property
    def fields(self) -> tuple[str, ...]:
        """The fields of its parts that exports carry."""
        return tuple(name for name in self.reader.fields if name in self.parts.fields)

    @property
    def messages(self) -> list[str]:
        """All that the user should be told about how the file was read."""
        of_files = describe_files((label, own.left_out) for label, _, own in self.members)
        of_files += [f"{label}: {note}" for label, _, own in self.members for note in own.notes]
        return [*describe(self.left_out), *self.notes, *of_files]

    @property
    def prose(self) -> str:
        """What is tracked. It has the text's offsets and lines."""
        return self.blanked or self.text

    def tracked_text(self) -> TrackedText:
        """What every caller of the engine gives it for this source."""
        return TrackedText(self.prose, self.boundaries, self.text if self.blanked else None)

    def tracked(self, decide: Decide) -> Result:
        """The result for the text, given a function from a text and its boundaries to a result."""
        tracked = self.tracked_text()
        return tracked.source_result(decide(tracked.text, tracked.boundaries))

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.prose, self.boundaries, self.tokens)

    def place(self, offset: int) -> dict[str, Value]:
        """The speaker, time, page or row at an offset."""
        return self.parts.at(offset, self.fields)

    def places(self, offsets: Offsets) -> dict[str, list[Value]]:
        """Likewise, with a list of values for each field."""
        return {name: self.parts.values(name, offsets) for name in self.fields}

    def protect(self, outputs: Iterable[str | Path]) -> None:
        """Refuse any output that would replace the file that was read, or the one that the text came from."""
        outputs = [*outputs]
        protect_inputs(outputs, [self.name, self.path])
        self.origin.protect(outputs)

    @property
    def editable(self) -> bool:
        """False where offsets must still map to the file."""
        return self.reader.editable

    def edited(self, text: str) -> "Source":
        """This source after an edit, or with its tie to the file's bytes cut. It is not `outlined` yet."""
        kind = self.kind if self.editable else "text"
        return Source(text, self.path, self.name, kind, self.encoding, origin=self.origin)

    def outlined(self) -> "Source":
        """With the prose, boundaries and marks that its text holds, if that is markup."""
        outliner = self.reader.outliner
        return resolve_name(f"langseam.formats.{outliner}")(self) if outliner else self


@dataclass(frozen=True)
class Work:
    """All that is exported or saved. `result` covers the whole text, with or without the corrections."""

    source: Source
    settings: Settings
    result: Result
    corrections: Corrections = field(default_factory=Corrections)
    legend: tuple[str, ...] = ()  # the order in which the window gives the languages their colours
    learnt: Ranges = field(default_factory=Ranges)  # where `result` has what the corrections taught
    learns: bool = True  # whether corrections teach

    @cached_property
    def corrected(self) -> Result:
        return self.corrections.overlay(self.result, self.source.text)

    @cached_property
    def kinds(self) -> Indices:
        """An index of `mixing.KINDS` for each switch of `corrected`."""
        return switch_kinds(self.source.wording, self.corrected)

    def files(self) -> Iterator["Work"]:
        """The work on each file of a collection, or else this work itself."""
        if not self.source.members:
            yield self
            return
        whole = self.corrected
        edges = [*(each.start for each in self.source.members), whole.length]
        firsts = whole.rows["start"].searchsorted(edges).tolist()
        for (_, start, source), first, last in zip(self.source.members, firsts, firsts[1:], strict=False):
            rows, length = whole.rows[first:last].copy(), len(source.text)
            rows["start"] -= start
            rows["line"] -= rows["line"][0] - 1
            if not (source.boundaries and 0 in source.boundaries.records[:1]):
                rows["before"][0] = NO_SWITCH
            corrections, learnt = (
                self.corrections.part(start, start + length),
                self.learnt.part(start, start + length),
            )
            result = Result(rows[rows["start"] < length], whole.tags, length)
            yield Work(source, self.settings, result, corrections, self.legend, learnt, self.learns)

    def summaries(self, by: str | None = None) -> dict[Value, Summary]:
        """A summary for each value of the field `by`, such as a speaker, or else one by the file's name."""
        source = self.source
        fields = {name.casefold(): values for name, values in source.parts.fields.items()}
        if by and (groups := fields.get(by.strip().casefold())):
            return summarise_groups(self.corrected, source.wording, source.parts.starts, groups)
        if by and by.casefold() != "file":
            choices = ", ".join(dict.fromkeys(["file", *source.fields]))
            raise FileError(f"{source.name}: it has no {by} to group by: choose from {choices}")
        return {source.name: summarise(self.corrected, source.wording)}
