"""The text, its corrections and its settings, with one undo history. It knows nothing of Qt."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from langseam.corrections import Corrections
from langseam.errors import LangseamError
from langseam.formats import EXPORTERS, format_of
from langseam.formats.source import Saved, Source
from langseam.settings import Settings
from langseam.trackers.parameter_specs import Value
from langseam.trackers.registry import UNIT

MAX_CHARACTERS = 50_000_000
_BLOCK = 500_000
Stamp = tuple[int, int, int]  # a file's inode, size and time of change


class Edit(NamedTuple):
    """What lies from `start` to `end` becomes `text`."""

    start: int
    end: int
    text: str

    @property
    def small(self) -> bool:
        """Whether what was found before the edit is close enough to show for a moment longer."""
        return len(self.text) + self.end - self.start < 100

    def applied_to(self, text: str) -> str:
        """The string grows in place. Joining two slices would take twice the memory and twice the time."""
        edited = text[: self.start]
        edited += self.text
        for start in range(self.end, len(text), _BLOCK):
            edited += text[start : start + _BLOCK]
        return edited


class Step(NamedTuple):
    """What undo or redo does: make the edit, and put these corrections in force."""

    edit: Edit
    corrections: Corrections
    revision: int  # names the state that it leads to


def check_size(length: int, subject: str) -> None:
    if length > MAX_CHARACTERS:
        raise LangseamError(
            f"{subject} has more than the {MAX_CHARACTERS:,} characters that the window holds."
            " The command line, langseam track, takes longer texts."
        )


class Document:
    def __init__(
        self,
        source: Source,
        settings: Settings,
        stamp: Stamp | None = None,
        *,
        learns: bool = True,
        is_head: bool = False,
    ) -> None:
        """Saved work brings its own settings. `stamp` is that of the file, from just before it was read.

        A head is the start of a text that is still being read. It is only looked at.
        """
        saved = source.saved
        self._origin = source
        self._saved = saved
        self.text = self.text_as_opened = source.text
        self.opened_saved = bool(saved)
        self.corrections = saved.corrections if saved else Corrections()
        self.settings = saved.settings if saved else settings
        self.learns = saved.learns if saved else learns
        self.is_head = is_head
        self.saved_legend = saved.legend if saved else ()
        # Work that was read from any other kind of file is saved anew, as Save writes only JSON.
        self.saved_path = source.path if saved and format_of(source.path, EXPORTERS) == "json" else ""
        self.stamp = stamp
        self.revision = self._latest_revision = self._saved_revision = 0
        self._undo: list[Step] = []
        self._redo: list[Step] = []
        self._typing = False
        self._other_parameters: dict[str, dict[str, Value]] = defaultdict(dict)

    @classmethod
    def recovered(cls, copy: Source, settings: Settings) -> "Document":
        """Unsaved work, from the copy that was kept of it."""
        document = cls(replace(copy, path=copy.name), settings)
        document.forget_saved_result()
        document.mark_unsaved()
        return document

    @property
    def name(self) -> str:
        return Path(self.saved_path or self._origin.path).name or "Untitled"

    @property
    def stem(self) -> str:
        """What the names of saved work and exports start with."""
        return Path(self.name).stem

    @property
    def file(self) -> str:
        """The one that `stamp` is of."""
        return self.saved_path or self._origin.path

    @property
    def source(self) -> Source:
        return self._origin if self.text == self._origin.text else self._origin.edited(self.text)

    @property
    def editable(self) -> bool:
        return self._origin.editable

    def make_editable(self) -> None:
        self._origin = self._origin.edited(self.text)

    @property
    def modified(self) -> bool:
        return self.revision != self._saved_revision and bool(self.text or self._origin.text)

    def mark_saved(self, path: str, revision: int, stamp: Stamp | None = None) -> None:
        self.saved_path, self._saved_revision, self.stamp = path, revision, stamp

    def mark_unsaved(self) -> None:
        """No file holds this work, even as it was opened."""
        self.mark_saved("", revision=-1)

    @property
    def saved(self) -> Saved | None:
        """What came with the file, for as long as its spans fit the text and the settings."""
        fits = self._saved and self._saved.settings == self.settings and self.text == self._origin.text
        return self._saved if fits else None

    @property
    def is_as_saved(self) -> bool:
        saved = self.saved
        return saved is not None and saved.corrections is self.corrections and saved.learns == self.learns

    @property
    def teaches(self) -> bool:
        return self.learns and bool(self.corrections)

    @property
    def needs_lesson(self) -> bool:
        """Whether there is anything to learn, or anything learnt to take out of the saved spans."""
        return not self.is_as_saved and (self.teaches or bool(self.saved and self.saved.learnt))

    def forget_saved_result(self) -> None:
        self._saved = None

    def settings_for(self, tracker: str) -> Settings:
        """Each tracker keeps its own parameters. The languages and the unit are common to all."""
        if tracker == self.settings.tracker:
            return self.settings
        parameters = {**self._other_parameters[tracker], UNIT.name: dict(self.settings.parameters)[UNIT.name]}
        return replace(Settings.of(tracker, None, **parameters), languages=self.settings.languages)

    def choose_tracker(self, tracker: str) -> None:
        self._other_parameters[self.settings.tracker] = dict(self.settings.parameters)
        self.settings = self.settings_for(tracker)

    def choose_languages(self, tags: Iterable[str]) -> None:
        """None at all leaves every language open."""
        self.settings = replace(self.settings, languages=Settings.of(languages=list(tags) or None).languages)

    def set_parameter(self, tracker: str, name: str, value: Value) -> None:
        if tracker == self.settings.tracker:
            changed = Settings.of(tracker, None, **{**dict(self.settings.parameters), name: value})
            self.settings = replace(changed, languages=self.settings.languages)
        else:
            self._other_parameters[tracker][name] = value

    def edit(self, edit: Edit) -> None:
        start, end, text = edit
        check_size(len(self.text) - (end - start) + len(text), "With this, the text")
        back = self._take(self._new_step(edit, self.corrections.edited(start, end - start, len(text))))
        if (
            self._typing
            and back.revision != self._saved_revision
            and (word := _continued(self._undo[-1], back))
        ):
            self._undo[-1] = word
        else:
            self._undo.append(back)
        self._typing = len(text) + end - start == 1 and not text.isspace()

    def extend(self, text: str) -> Edit:
        """Add what the file has gained. That is not the user's work, so there is nothing to undo."""
        check_size(len(self.text) + len(text), "With this, the text")
        edit = Edit(len(self.text), len(self.text), text)
        self.text += text
        if self.saved_path:
            self._saved_revision = -1
        return edit

    def correct(self, corrections: Corrections, place: int) -> None:
        """`place` is where undo will take the user."""
        if corrections != self.corrections and not self.is_head:
            self._undo.append(self._take(self._new_step(Edit(place, place, ""), corrections)))
            self._typing = False

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> Edit:
        return self._travel(self._undo, self._redo)

    def redo(self) -> Edit:
        return self._travel(self._redo, self._undo)

    def _travel(self, ahead: list[Step], behind: list[Step]) -> Edit:
        step = ahead.pop()
        behind.append(self._take(step))
        self._typing = False
        return step.edit

    def _new_step(self, edit: Edit, corrections: Corrections) -> Step:
        self._redo.clear()
        self._latest_revision += 1
        return Step(edit, corrections, self._latest_revision)

    def _take(self, step: Step) -> Step:
        """Take a step, and return the one that leads back."""
        start, end, text = step.edit
        back = Step(Edit(start, start + len(text), self.text[start:end]), self.corrections, self.revision)
        if text or start < end:
            self.text = step.edit.applied_to(self.text)
        self.corrections, self.revision = step.corrections, step.revision
        return back


def _continued(earlier: Step, later: Step) -> Step | None:
    """Two steps back as one, where the later takes back one more letter typed or rubbed out."""
    first, second = earlier.edit, later.edit
    if not first.text and second == (first.end, first.end + 1, ""):
        return earlier._replace(edit=Edit(first.start, second.end, ""))
    if first.start == first.end and second.start == second.end == first.start - 1 and len(second.text) == 1:
        return earlier._replace(edit=second._replace(text=second.text + first.text))
    return None
