"""All that the window knows of one document. It has no threads and no signals, so any number can be kept."""

from collections.abc import Iterator

from langseam.corrections import Corrections
from langseam.formats.source import Source, Work
from langseam.trackers.catalogue import TRACKERS
from langseam_app.desktop.model.analysis import Focus
from langseam_app.desktop.model.document import Document, Edit
from langseam_app.desktop.model.findings import Findings
from langseam_app.desktop.model.progress import Progress
from langseam_app.desktop.model.word_edges import widened
from langseam_app.desktop.theme import COLOURS, LanguageColours

LEADING = 9  # languages in the legend
MANY_IN_VIEW = 500  # stretches
PAPER_TRACKERS = tuple(name for name, info in TRACKERS.items() if not info.names_languages)


class DocumentState:
    findings: Findings
    reference: Findings  # what alarms are timed against: during Play, the findings for the whole text

    def __init__(self, document: Document) -> None:
        self.document = document
        self.colours = LanguageColours()
        self.colours.admit(document.saved_legend)
        self.anchor = self.cursor = 0
        self.worked_on: tuple[int, int] | None = None  # the selection that a correction has just ended
        self.focus = Focus(0, len(document.text))
        self.main = Progress(document.source, document.settings)  # it places the switches that are exported
        self.paper = Progress(document.source, document.settings_for(PAPER_TRACKERS[0]))
        self._whole_is_known = False
        self.index()

    @property
    def source(self) -> Source:
        """With the marks and boundaries of edited Markdown, once the tracker has read it again."""
        return self.main.analysis.markup or self.document.source

    @property
    def leading_languages(self) -> list[str]:
        """The largest few, in an order that holds still while their shares change."""
        shares = self.findings.shares
        return sorted(self.colours.in_order(list(shares)[:LEADING]), key=lambda tag: shares[tag] < 0.01)

    def whole_words(self, start: int, end: int) -> tuple[int, int]:
        """What a correction of this selection covers: its punctuation too, or if it is empty, its stretch."""
        first, last = self.findings.span_at(start), self.findings.span_at(max(end - 1, start))
        if not first or not last:
            return start, end
        if start == end:
            return first.start, first.end
        return widened(self.document.text, start, end, first.start, last.end)

    def follow(self, edit: Edit) -> None:
        """After the document has made `edit`."""
        source, self.worked_on = self.document.source, None
        self.main.follow(edit, source)
        self.paper.follow(edit, source)

    def index(self) -> None:
        """Bring the findings up to date."""
        shown, document = self.main.shown, self.document
        if shown.stop < len(shown.text):  # Play shows what the tracker alone makes of the text
            self.findings = self.main.curves.flags
        else:
            guess = document.saved_result or shown.result
            self.findings = Findings(guess, shown.text, document.corrections, shown.settled)
            self._whole_is_known = self.findings.whole
        if shown.stop == len(shown.text) or not self._whole_is_known:
            self.reference = self.findings
        self.colours.admit(self.findings.shares)

    def separate_colours(self, start: int, end: int) -> bool:
        """For a part in view, where languages outnumber the colours. Return whether any changed."""
        if len(self.findings.shares) <= len(COLOURS):
            return False
        in_view = self.findings.languages_between(start, end, MANY_IN_VIEW)
        return self.colours.separate([*in_view, *self.leading_languages])

    def work(self, *, corrected: bool = True) -> Iterator[Work | None]:
        """Steps for a worker, the last of which is the work as it stands now, with its exact result."""
        document, analysis, legend = self.document, self.main.analysis, self.colours.order
        source, settings, saved = document.source, document.settings, document.saved_result
        corrections = document.corrections if corrected else Corrections()

        def steps() -> Iterator[Work | None]:
            outlined = analysis.outlined()
            for result in [saved] if saved else outlined.finish():
                yield (
                    Work(outlined.markup or source, settings, result, corrections, legend) if result else None
                )

        return steps()
