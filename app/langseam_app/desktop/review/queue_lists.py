"""The lists that the queue can show. Each keeps its own rows, and knows how to find them again."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from langseam import formats
from langseam.boundaries import NO_BOUNDARIES
from langseam.formats.checking import can_check
from langseam.formats.documents.mark_plan import profiles_for
from langseam.formats.file_labels import result_tag
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Work
from langseam.profiles.names import core_language
from langseam.ranges import Ranges
from langseam.result import UNKNOWN
from langseam_app.counts import format_count, format_percent
from langseam_app.desktop.document.doubts import doubt_rows
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.phrases import Occurrences
from langseam_app.desktop.document.queue_rows import DifferenceRows, DoubtRows, PhraseRows, Rows, SwitchRows
from langseam_app.desktop.jobs.subprocess_call import call_in_subprocess_if_large
from langseam_app.desktop.jobs.worker import one_step
from langseam_app.desktop.session.document_state import DocumentState

Job = Iterator[Rows | None]  # for a worker. Its last step is the rows.


class QueueList:
    """One of the queue's lists.

    Attributes:
        title: The list's name in the window.
        noun: What one row is called.
        when_empty: What to say if there are no rows.
        rows: The rows, or None until they have been found.
        place: The offset of the row at which the user left the list, if any.
    """

    title = noun = when_empty = ""

    def __init__(self) -> None:
        self.rows: Rows | None = None
        self.place: int | None = None

    def applies_to(self, state: DocumentState) -> bool:
        """Whether the list is offered for the document of `state`."""
        return True

    def forget(self) -> None:
        """Drops the rows, because the text or the settings have changed."""
        self.rows = None

    def update(self, findings: Findings) -> None:
        """Gives the rows the languages of new `findings`, until a `job` has found them again."""
        if self.rows is not None:
            self.rows = self.rows.with_findings(findings)

    def job(self, state: DocumentState) -> Job | None:
        """Returns the job that finds the rows for `state`, or None if there is no need or it is too soon."""
        return None

    def receive(self, rows: Rows) -> None:
        """Takes the `rows` that a job has found."""
        self.rows = rows

    def visit(self, item: int) -> None:
        """Notes that the user has gone to the row `item`."""
        assert self.rows is not None
        self.place = self.rows.starts.item(item)


class Switches(QueueList):
    """Every switch, in the text's order. It is quick to list, so it needs no job."""

    title, noun, when_empty = "Switches", "switch", ""

    def update(self, findings: Findings) -> None:
        if self.rows is None or self.rows.findings is not findings:
            self.rows = SwitchRows.of(findings)


class Phrases(QueueList):
    """The distinct foreign phrases, the commonest first."""

    title, noun, when_empty = "Foreign phrases", "phrase", "No foreign phrase was found."

    def job(self, state: DocumentState) -> Job:
        findings = state.findings
        return one_step(lambda: PhraseRows.of(findings))


class Doubts(QueueList):
    """The review's questions. The rows that the user has reached stay, and the rest are ranked anew."""

    title, noun, when_empty = "Words in doubt", "question", "Nothing is in doubt."

    def __init__(self) -> None:
        super().__init__()
        self._reached = 0

    def forget(self) -> None:
        self.rows, self._reached = None, 0

    def job(self, state: DocumentState) -> Job | None:
        if not (model := state.review_model):
            return None
        rows, reached = self.rows, self._reached
        skipped = rows.starts[:reached][~rows.are_reviewed[:reached]].tolist() if rows is not None else []
        given = model, state.findings, state.source.boundaries or NO_BOUNDARIES, skipped
        return one_step(lambda: doubt_rows(*given))

    def receive(self, rows: Rows) -> None:
        assert isinstance(rows, DoubtRows)
        self.rows = rows.after(self.rows, self._reached) if isinstance(self.rows, DoubtRows) else rows

    def visit(self, item: int) -> None:
        super().visit(item)
        self._reached = max(self._reached, item + 1)


def _tracker_tag(declared: str) -> str:
    """Returns the tracker's tag for the language that a file marks as `declared`.

    For a language without a profile this is the primary subtag, or `und` if that is malformed.
    """
    language = core_language(declared)
    return next(
        iter(profiles_for(declared)), language if language.isascii() and language.isalpha() else UNKNOWN
    )


def _as_sentences(problems: Iterable[str]) -> list[str]:
    return [f"{each[0].upper()}{printable(each[1:])}." for each in problems]


class Differences(QueueList):
    """The passages where the file's own marks and the tracker disagree, as `langseam check` lists them."""

    title, noun = "Differs from the file", "passage"
    when_empty = "The file's marks agree with what was found."

    def applies_to(self, state: DocumentState) -> bool:
        return can_check(state.source)

    def job(self, state: DocumentState) -> Job | None:
        if self.rows is not None or not (state.findings.is_complete and state.main.analysis.complete):
            return None
        findings = state.findings
        return (self._compare(work, findings) if work else None for work in self._work(state))

    def _work(self, state: DocumentState) -> Iterator[Work | None]:
        return state.work(is_corrected=False)

    def _compare(self, work: Work, findings: Findings) -> DifferenceRows:
        found = call_in_subprocess_if_large(formats.check, work)
        passages = (
            (each.start, each.end, each.detected, _tracker_tag(each.declared), each.line)
            for each in found.disagreements
        )
        return DifferenceRows.of(findings, passages, " ".join(_as_sentences(found.problems)), Ranges())


class Disagreements(Differences):
    """The words that another annotator's work, `other`, labels differently from the open text."""

    noun, when_empty = "disagreement", "The two agree on every word."

    def __init__(self, other: Work) -> None:
        super().__init__()
        self._other, self.title = other, f"Differs from {printable(Path(other.source.path).name)}"

    def applies_to(self, state: DocumentState) -> bool:
        return True

    def _work(self, state: DocumentState) -> Iterator[Work | None]:
        return state.work()

    def _compare(self, work: Work, findings: Findings) -> DifferenceRows:
        found = call_in_subprocess_if_large(partial(formats.compare_labellings, other=self._other), work)
        passages = (
            (each.start, each.end, result_tag(each.label), result_tag(each.other), each.line)
            for each in found.disagreements
        )
        kappa = "not defined" if found.kappa is None else f"{found.kappa:.3f}"
        agreement = (
            f"The two agreed on {format_percent(found.agreement)} of {format_count(found.words, 'word')}."
        )
        remark = " ".join([agreement, f"Cohen's kappa: {kappa}.", *_as_sentences(found.problems)])
        return DifferenceRows.of(findings, passages, remark, work.learnt.overridden_by(work.corrections))


class Places(QueueList):
    """A list called `title` of the given `places`. It lasts until the user leaves it, or edits the text."""

    noun = "place"

    def __init__(self, title: str, findings: Findings, places: Occurrences) -> None:
        super().__init__()
        self.title, self.rows = title, Rows.at(findings, places)

    def applies_to(self, state: DocumentState) -> bool:
        return self.rows is not None
