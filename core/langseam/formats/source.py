"""`Source`, which a reader returns, and `Work`, which is a source with its result."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from langseam.boundaries import Boundaries, Offsets
from langseam.corrections import Corrections
from langseam.formats.errors import TextChoice
from langseam.formats.label_ranges import LabelOverlay
from langseam.formats.omissions import Omission, describe, describe_files
from langseam.formats.origin import Origin
from langseam.formats.parts import NO_PARTS, Declared, Parts, TextBuilder, Value
from langseam.formats.registry import COLLECTION, COLLECTION_KIND, READERS, Reader
from langseam.formats.saved.provenance import Installation
from langseam.formats.tracked_text import TrackedText, TrackFunction, run_engine
from langseam.ranges import Ranges, spans_as_ranges
from langseam.result import NO_SWITCH, Result
from langseam.runtime.safe_write import protect_inputs
from langseam.segmentation import Indices, SegmentedText
from langseam.settings import Settings
from langseam.switch_kinds import classify_switches
from langseam.text.tokens import OwnTokens
from langseam.word_kinds import WordDescriber, mixed_ranges


class Saved(NamedTuple):
    """What saved work holds besides its source. The fields are those of `Work`, in the same order.

    `result` already includes the corrections, and what was learnt from them.
    """

    settings: Settings
    result: Result
    corrections: Corrections
    legend: tuple[str, ...] = ()
    learnt: Ranges = Ranges()
    learns: bool = True


class CollectionFile(NamedTuple):
    """One file of a collection."""

    label: str  # its path within the collection's folder
    start: int  # the offset of its text in the collection's text
    source: "Source"


class UnreadableFile(NamedTuple):
    """A file that was chosen for a collection, and could not be read."""

    label: str  # its path within the collection's folder
    cause: str
    text_choice: TextChoice | None = None  # set if choosing a column, sheet or tier would make it readable


@dataclass(frozen=True)
class Source:
    """A text, where it came from, and what its file says about it. `Source(text)` is text without a file.

    A reader fills in the text and what it found. `read` adds `path`, `name`, `kind`, `origin` and `original`.

    Attributes:
        text: The text that was read. All offsets count its code points.
        path: The file that was read, as the caller named it.
        name: What exports call the file. It is `path`, or for saved work the file that the text came from.
        kind: The format that the text came from, as a key of `READERS`, or "collection".
        encoding: The file's encoding, or None if the format leaves no choice of one.
        parts: The text's pages, rows, cues or turns.
        metadata: What else the file says about them, such as a table's other columns or a speaker's sex.
        boundaries: Where paragraphs, turns and records start. With None, paragraphs are guessed from the line
            breaks.
        declared: The languages that the file declares for its text.
        header_languages: The languages that the file's header lists, without saying which text is in them.
        tokens: The file's own tokens, if it has any. The text is then not tokenised again.
        choices: The column, sheet or tier that the user chose, so that the marker reads the same one.
        origin: Where the file that the text came from may be, and its hash.
        original: The bytes of that file, if its format can be marked.
        saved: The settings, result and corrections, if the file was saved work.
        made_with: The installation that made that result, if the saved work says.
        left_out: The words of the file that are not in `text`.
        notes: Other messages for the user, such as that some pages had no text.
        blanked_text: If `text` includes markup, as Markdown does, the same text with spaces in its place.
        reader_cache: What the reader parsed, kept so that the marker need not parse it again.
        files: The files of a collection. It is empty for a single file.
        unreadable_files: The files of a collection that could not be read.
    """

    text: str = field(repr=False)
    path: str = ""
    name: str = ""
    kind: str = "text"
    encoding: str | None = None
    parts: Parts = field(default=NO_PARTS, repr=False)
    boundaries: Boundaries | None = field(default=None, repr=False, compare=False)
    declared: Declared = field(default=Declared(), repr=False)
    tokens: OwnTokens | None = field(default=None, repr=False, compare=False)
    choices: Mapping[str, str] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)
    original: bytes | None = field(default=None, repr=False)
    saved: Saved | None = None
    left_out: tuple[Omission, ...] = ()
    notes: tuple[str, ...] = ()
    blanked_text: str | None = field(default=None, repr=False)
    reader_cache: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    files: tuple[CollectionFile, ...] = field(default=(), repr=False)
    unreadable_files: tuple[UnreadableFile, ...] = field(default=(), repr=False)
    header_languages: tuple[str, ...] = ()
    made_with: Installation | None = None
    metadata: Parts = field(default=NO_PARTS, repr=False)

    @classmethod
    def from_builder(cls, builder: TextBuilder, background: str | None = None, **rest: Any) -> "Source":
        """Returns the source that a reader has collected.

        Args:
            builder: Has the text, parts, metadata, boundaries, marks, tokens and omissions.
            background: The language that the file declares for its unmarked text, as in `Declared`.
            rest: Any other fields, such as `encoding`.
        """
        return cls(
            builder.text,
            parts=builder.parts,
            metadata=Parts(*builder.metadata.finish()),
            boundaries=builder.boundaries,
            declared=Declared(builder.marks, background),
            tokens=builder.tokens,
            left_out=builder.left_out.omissions,
            **rest,
        )

    def __getstate__(self) -> dict[str, Any]:
        """Leaves the caches out of a pickle, since another process can rebuild them."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"reader_cache": {}}

    @property
    def reader(self) -> Reader:
        """The registry's entry for the source's format."""
        return COLLECTION if self.kind == COLLECTION_KIND else READERS[self.kind]

    @property
    def fields(self) -> tuple[str, ...]:
        """The fields that its parts have and that exports show, such as "time" and "speaker"."""
        return tuple(name for name in self.reader.fields if name in self.parts.fields)

    @property
    def messages(self) -> list[str]:
        """What the user should be told about how the file was read, such as which words were left out."""
        of_files = describe_files((label, own.left_out) for label, _, own in self.files)
        of_files += [f"{label}: {note}" for label, _, own in self.files for note in own.notes]
        return [*describe(self.left_out), *self.notes, *of_files]

    @property
    def all_files(self) -> tuple[CollectionFile, ...]:
        """The files of a collection, or else this source as its only file, with an empty label."""
        return self.files or (CollectionFile("", 0, self),)

    @property
    def prose(self) -> str:
        """The text with any markup blanked out. It has the same offsets and lines as `text`."""
        return self.blanked_text or self.text

    def tracked_text(self) -> TrackedText:
        """Returns the text, boundaries and declared languages that the tracker must be given."""
        sources = [each.source for each in self.all_files]
        declared = {tag for own in sources for tag in (own.declared.background, *own.header_languages) if tag}
        markup = self.text if self.blanked_text else None
        return TrackedText(self.prose, self.boundaries, markup, tuple(sorted(declared)))

    def run_tracker(self, settings: Settings, track: TrackFunction = run_engine) -> Result:
        """Returns the result for `text` under the user's `settings`, with the file's labels if they say so.

        `track` runs the tracker.
        """
        tracked = self.tracked_text()
        guess = tracked.source_result(track(tracked.settings(settings), tracked.text, tracked.boundaries))
        return self.label_overlay(settings).over(guess)

    def label_overlay(self, settings: Settings) -> LabelOverlay:
        """Returns the file's labels as `settings` say to use them. The last one that was made is kept."""
        kept: LabelOverlay | None = self.__dict__.get("_label_overlay")
        if not kept or kept.settings != settings:
            kept = self.__dict__["_label_overlay"] = LabelOverlay(self, settings)
        return kept

    @cached_property
    def segmented(self) -> SegmentedText:
        """The prose with its boundaries and tokens, from which words and sentences are found."""
        return SegmentedText(self.prose, self.boundaries, self.tokens)

    def place(self, offset: int) -> dict[str, Value]:
        """Returns the value of each field, such as the speaker, time, page or row, at `offset`."""
        return self.parts.at(offset, self.fields)

    def places(self, offsets: Offsets) -> dict[str, list[Value]]:
        """Returns, for each field, a list of its values at `offsets`."""
        return {name: self.parts.values(name, offsets) for name in self.fields}

    def protect(self, outputs: Iterable[str | Path]) -> None:
        """Raises a FileError if any of `outputs` is the file that was read, or the text's original file."""
        outputs = [*outputs]
        protect_inputs(outputs, [self.name, self.path])
        self.origin.protect(outputs)

    @property
    def editable(self) -> bool:
        """Whether the text may be edited. It may not be where its offsets must still map to the file."""
        return self.reader.editable

    def with_text(self, text: str) -> "Source":
        """Returns a source with the new `text`, which keeps only this one's names, encoding and origin.

        A format that is not editable becomes plain text. Call `with_markup_parsed` to find the new prose.
        """
        kind = self.kind if self.editable else "text"
        return Source(text, self.path, self.name, kind, self.encoding, origin=self.origin)

    def with_markup_parsed(self) -> "Source":
        """Returns the source with its prose, boundaries and marks found, if its text includes markup."""
        markup_parser = self.reader.markup_parser
        return resolve_name(f"langseam.formats.{markup_parser}")(self) if markup_parser else self


@dataclass(frozen=True)
class Work:
    """A source and all that is known about its languages. Exporting, marking and checking take one.

    Attributes:
        source: The text and its file.
        settings: The tracker and the options that gave the result.
        result: The spans of the whole text, with `file_labels`. It may lack the corrections, which
            `corrected` always has.
        corrections: The ranges whose language the user set.
        legend: The languages of the window's number keys, in order.
        learnt: The ranges in which `result` has a language that was learnt from corrections or files.
        learns: Whether learning from corrections is switched on.
        withheld: The ranges that a marker must leave as the file has them. `mark` sets it from its limits.
    """

    source: Source
    settings: Settings
    result: Result
    corrections: Corrections = field(default_factory=Corrections)
    legend: tuple[str, ...] = ()
    learnt: Ranges = field(default_factory=Ranges)
    learns: bool = True
    withheld: Ranges = field(default_factory=Ranges)

    @cached_property
    def corrected(self) -> Result:
        """The result with the corrections applied."""
        return self.corrections.overlay(self.result, self.source.text)

    @cached_property
    def file_labels(self) -> Ranges:
        """The ranges in which `result` has the file's own labels, and not the tracker's guesses."""
        return self.source.label_overlay(self.settings).ranges(self.result)

    def ignoring_marks(self) -> "Work":
        """Returns this work with the tracker's guesses in place of `file_labels`. It may track again."""
        if not self.file_labels:
            return self
        settings = replace(self.settings, marks="ignore")
        learnt = spans_as_ranges(self.result).inside(self.learnt)
        result = learnt.overlay(self.source.run_tracker(settings), self.source.text)
        return replace(self, settings=settings, result=result)

    @cached_property
    def kinds(self) -> Indices:
        """The kind of each switch of `corrected`, as an index of `switch_kinds.KINDS`."""
        return classify_switches(self.source.segmented, self.corrected).kinds

    def word_describer(self) -> WordDescriber:
        """Returns what gives each word of `corrected` its kind and confidence. It tracks the text again."""
        judgements = self.source.tracked_text().judgements(self.settings)
        return WordDescriber(judgements, self.corrected, self.corrections, self.learnt, self.file_labels)

    @cached_property
    def mixed_words(self) -> Ranges:
        """The words that the tracker takes for mixed, less any that are corrected, learnt or labelled."""
        found = mixed_ranges(self.source.tracked_text().judgements(self.settings, only_mixed=True))
        return (
            found.inside(self.corrections, False).inside(self.learnt, False).inside(self.file_labels, False)
        )

    def per_file(self) -> Iterator["Work"]:
        """Yields a work for each file of a collection, with that file's own offsets, or else this work."""
        if not self.source.files:
            yield self
            return
        whole = self.corrected
        edges = [*(each.start for each in self.source.files), whole.length]
        firsts = whole.rows["start"].searchsorted(edges).tolist()
        for (_, start, source), first, last in zip(self.source.files, firsts, firsts[1:], strict=False):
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
