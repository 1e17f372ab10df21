"""The open text with its corrections and settings, and one undo history for edits and corrections."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from langseam.corrections import Corrections
from langseam.errors import LangseamError
from langseam.formats import EXPORTERS, format_of
from langseam.formats.source import Saved, Source
from langseam.settings import BY_FORMAT, Settings
from langseam.trackers.parameter_specs import Value
from langseam.trackers.registry import UNIT
from langseam_app.file_version import FileVersion

MAX_CHARACTERS = 50_000_000
_BLOCK = 500_000  # characters copied at a time when an edit is applied


class Edit(NamedTuple):
    """A change to the text: the characters from `start` to `end` are replaced by `text`."""

    start: int
    end: int
    text: str

    @property
    def small(self) -> bool:
        """Whether the edit is so small that the results from before it may stay on screen for a moment."""
        return len(self.text) + self.end - self.start < 100

    def applied_to(self, text: str) -> str:
        """Returns `text` with this edit made.

        The string is grown in place, since joining two slices would take twice the memory and twice the time.
        """
        edited = text[: self.start]
        edited += self.text
        for start in range(self.end, len(text), _BLOCK):
            edited += text[start : start + _BLOCK]
        return edited


class Step(NamedTuple):
    """An entry in the undo or redo stack: the edit to make, and the corrections that hold after it."""

    edit: Edit
    corrections: Corrections
    revision: int  # identifies the state of the document after the step


def check_size(length: int, subject: str) -> None:
    """Raises `LangseamError` if `length` characters are too many. Its message starts with `subject`."""
    if length > MAX_CHARACTERS:
        raise LangseamError(
            f"{subject} has more than the {MAX_CHARACTERS:,} characters that the window holds."
            " The command line, langseam track, takes longer texts."
        )


class Document:
    """The text that is open in a window, with the user's corrections and the tracker's settings.

    Attributes:
        text_as_opened: The text before any edit.
        opened_saved: Whether the document was opened from saved work.
        saved_legend: The languages of saved work, in the order in which they were given colours.
        saved_path: The JSON file that Save writes, or "" if the user has yet to choose one.
        revision: Identifies the present text and corrections. Undo brings back the earlier number.
    """

    def __init__(
        self,
        source: Source,
        settings: Settings,
        file_version: FileVersion | None = None,
        *,
        learns: bool = True,
        is_preview: bool = False,
    ) -> None:
        """Opens a source. Saved work brings its own `settings` and `learns`, which override those given.

        Args:
            source: The text, as it was read.
            settings: The tracker and its parameters.
            file_version: The version of the file just before it was read.
            learns: Whether corrections are learnt from, so that they change similar words elsewhere.
            is_preview: Whether this is only the start of a text that is still being read. A preview takes no
                corrections.
        """
        saved = source.saved
        self._origin = source
        self._saved = saved
        self.text = self.text_as_opened = source.text
        self.opened_saved = bool(saved)
        self.corrections = saved.corrections if saved else Corrections()
        self.settings = saved.settings if saved else replace(settings, marks=BY_FORMAT)
        self.learns = saved.learns if saved else learns
        self.is_settling = False  # whether learning was stopped to settle disagreements, and not by the user
        self.is_preview = is_preview
        self.saved_legend = saved.legend if saved else ()
        # Save writes only JSON, so work that came from another kind of file needs a new path.
        self.saved_path = source.path if saved and format_of(source.path, EXPORTERS) == "json" else ""
        self.file_version = file_version
        self.revision = self._latest_revision = self._saved_revision = 0
        self._undo: list[Step] = []
        self._redo: list[Step] = []
        self._typing = False  # whether the last edit was one keystroke within a word
        self._other_parameters: dict[str, dict[str, Value]] = defaultdict(dict)

    @classmethod
    def recovered(cls, copy: Source, settings: Settings) -> "Document":
        """Returns unsaved work, rebuilt from its recovery `copy`. `settings` apply if the copy has none."""
        document = cls(replace(copy, path=copy.name), settings)
        document.forget_saved_result()
        document.mark_unsaved()
        return document

    @property
    def name(self) -> str:
        """The file name to show in the title bar."""
        return Path(self.saved_path or self._origin.path).name or "Untitled"

    @property
    def stem(self) -> str:
        """The name without its extension, from which names for saved work and exports are suggested."""
        return Path(self.name).stem

    @property
    def file(self) -> str:
        """The path that `file_version` describes: the saved work, or else the file that was opened."""
        return self.saved_path or self._origin.path

    @property
    def source(self) -> Source:
        """The source with the text as it is now. After an edit, it lacks the file's structure."""
        return self._origin if self.text == self._origin.text else self._origin.with_text(self.text)

    @property
    def editable(self) -> bool:
        return self._origin.editable

    def make_editable(self) -> None:
        """Detaches the text from its file's structure (pages, rows, times), so that it can be edited."""
        self._origin = self._origin.with_text(self.text)

    @property
    def modified(self) -> bool:
        """Whether there is unsaved work. An empty text that was opened empty has none."""
        return self.revision != self._saved_revision and bool(self.text or self._origin.text)

    def mark_saved(self, path: str, revision: int, version: FileVersion | None = None) -> None:
        """Records that the state `revision` was saved to `path`, which now has the given `version`."""
        self.saved_path, self._saved_revision, self.file_version = path, revision, version

    def mark_unsaved(self) -> None:
        """Records that no file holds this work, not even as it was opened."""
        self.mark_saved("", revision=-1)

    @property
    def saved(self) -> Saved | None:
        """The saved result that came with the file, or None once the text or the settings differ from it."""
        fits = self._saved and self._saved.settings == self.settings and self.text == self._origin.text
        return self._saved if fits else None

    @property
    def is_as_saved(self) -> bool:
        """Whether the saved result can be shown unchanged: the corrections and `learns` match it too."""
        saved = self.saved
        return saved is not None and saved.corrections is self.corrections and saved.learns == self.learns

    @property
    def has_anything_to_learn(self) -> bool:
        """Whether there are files to learn from, or corrections while learning from those is on."""
        return bool(self.settings.learn_from or (self.learns and self.corrections))

    @property
    def needs_review_model(self) -> bool:
        """Whether the review model must be fitted before the result is right.

        It must if there is anything to learn from, or if changes that were learnt earlier have to be
        taken out of the saved spans.
        """
        return not self.is_as_saved and (self.has_anything_to_learn or bool(self.saved and self.saved.learnt))

    def forget_saved_result(self) -> None:
        """Drops the result that came with saved work, so that the tracker's own is shown."""
        self._saved = None

    def settings_for(self, tracker: str) -> Settings:
        """Returns the settings for `tracker`: its own parameters, and the shared languages and unit.

        Only the main tracker uses the file's labels.
        """
        if tracker == self.settings.tracker:
            return self.settings
        parameters = {**self._other_parameters[tracker], UNIT.name: dict(self.settings.parameters)[UNIT.name]}
        return replace(self._with_parameters(tracker, parameters), marks="ignore")

    def _with_parameters(self, tracker: str, parameters: dict[str, Any]) -> Settings:
        return replace(
            self.settings, tracker=tracker, parameters=Settings.of(tracker, **parameters).parameters
        )

    def choose_tracker(self, tracker: str) -> None:
        """Makes `tracker` the main tracker, and remembers the parameters of the one that it replaces."""
        self._other_parameters[self.settings.tracker] = dict(self.settings.parameters)
        self.settings = replace(self.settings_for(tracker), marks=self.settings.marks)

    def choose_languages(self, tags: Iterable[str], prefer: Iterable[str] = ()) -> None:
        """Restricts the tracker to `tags`, or allows all if there are none, and sets those to `prefer`."""
        chosen = Settings.of(languages=list(tags) or None, prefer=list(prefer) or None)
        self.settings = replace(self.settings, languages=chosen.languages, prefer=chosen.prefer)

    def set_parameter(self, tracker: str, name: str, value: Value) -> None:
        """Sets the parameter `name` of `tracker` to `value`. It need not be the main tracker."""
        if tracker == self.settings.tracker:
            self.settings = self._with_parameters(tracker, {**dict(self.settings.parameters), name: value})
        else:
            self._other_parameters[tracker][name] = value

    def edit(self, edit: Edit) -> None:
        """Makes `edit`, and shifts the corrections to fit. Keystrokes within a word are undone together."""
        start, end, text = edit
        check_size(len(self.text) - (end - start) + len(text), "With this, the text")
        back = self._apply(self._new_step(edit, self.corrections.edited(start, end - start, len(text))))
        if (
            self._typing
            and back.revision != self._saved_revision
            and (word := _merge_typing(self._undo[-1], back))
        ):
            self._undo[-1] = word
        else:
            self._undo.append(back)
        self._typing = len(text) + end - start == 1 and not text.isspace()

    def extend(self, text: str) -> Edit:
        """Appends `text` that a followed file has gained, and returns the edit. It cannot be undone."""
        check_size(len(self.text) + len(text), "With this, the text")
        edit = Edit(len(self.text), len(self.text), text)
        self.text += text
        if self.saved_path:
            self._saved_revision = -1
        return edit

    def correct(self, corrections: Corrections, place: int) -> None:
        """Replaces all the `corrections` as one undo step. Undoing it puts the cursor at `place`."""
        if corrections != self.corrections and not self.is_preview:
            self._undo.append(self._apply(self._new_step(Edit(place, place, ""), corrections)))
            self._typing = False

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> Edit:
        """Undoes the last step, and returns the edit that this made. That is empty for a correction."""
        return self._move_in_history(self._undo, self._redo)

    def redo(self) -> Edit:
        """Redoes the last step that was undone, and returns the edit that this made."""
        return self._move_in_history(self._redo, self._undo)

    def _move_in_history(self, origin: list[Step], destination: list[Step]) -> Edit:
        """Applies the top step of the stack `origin`, and pushes its inverse on `destination`."""
        step = origin.pop()
        destination.append(self._apply(step))
        self._typing = False
        return step.edit

    def _new_step(self, edit: Edit, corrections: Corrections) -> Step:
        self._redo.clear()
        self._latest_revision += 1
        return Step(edit, corrections, self._latest_revision)

    def _apply(self, step: Step) -> Step:
        """Applies a step, and returns its inverse."""
        start, end, text = step.edit
        back = Step(Edit(start, start + len(text), self.text[start:end]), self.corrections, self.revision)
        if text or start < end:
            self.text = step.edit.applied_to(self.text)
        self.corrections, self.revision = step.corrections, step.revision
        return back


def _merge_typing(earlier: Step, later: Step) -> Step | None:
    """Merges two undo steps if the later undoes one more character of the same typing or backspacing."""
    first, second = earlier.edit, later.edit
    if not first.text and second == (first.end, first.end + 1, ""):
        return earlier._replace(edit=Edit(first.start, second.end, ""))
    if first.start == first.end and second.start == second.end == first.start - 1 and len(second.text) == 1:
        return earlier._replace(edit=second._replace(text=second.text + first.text))
    return None
