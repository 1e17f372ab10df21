"""The Summary panel: the languages' shares and the measures of code-switching."""

from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QComboBox, QFrame, QPushButton, QStackedWidget, QTextBrowser

from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Work
from langseam.formats.summarising import GroupedSummary, summarise
from langseam.profiles.names import language_name
from langseam.summary import MEASURES, Summary
from langseam_app.desktop.document.contents import NAMED_FIELDS
from langseam_app.desktop.document.display_text import percent
from langseam_app.desktop.document.places import shown_value
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.background_panel import BackgroundPanel
from langseam_app.desktop.widgets.basic import bar, column, name_widget
from langseam_app.desktop.widgets.item_table import Column, ItemTable, alphabetical_ranks

_COUNTS = ("Words", "Switches")


def _figures(summary: Summary) -> list[float]:
    """Returns the values of the columns `_COUNTS` and `MEASURES`, with NaN for an undefined measure."""
    return [
        summary.words,
        summary.switches,
        *(np.nan if each.value is None else each.value for each in summary.measures),
    ]


def _summarise_groups(work: Work, field: str) -> list[tuple[str, Summary]]:
    """Returns the display name and the summary of each group of parts that share a value of `field`."""
    parts = {value: part for part, value in enumerate(work.source.parts.fields[field])}
    return [
        (printable(str(shown_value(work.source, field, parts[value]) if value in parts else value)), summary)
        for (value,), summary in summarise(work, field).groups.items()
    ]


class SummaryPanel(BackgroundPanel):
    """Summarises the text of `session`, as a whole or by file, chapter, speaker or sheet."""

    export_asked = Signal(object)  # the field to group by, or None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._names: list[str] = []
        self._summaries: list[Summary] = []
        self._figures = np.empty((0, len(_COUNTS) + len(MEASURES)))
        self.grouping = name_widget(QComboBox(), "How to group the summary")
        self.export_button = QPushButton("Export…")
        self.pooled = name_widget(QTextBrowser(), "Summary")
        self.pooled.setFrameShape(QFrame.Shape.NoFrame)
        self.pooled.setWordWrapMode(QTextOption.WrapMode.WordWrap)  # or a narrow table breaks its words
        self.pooled.document().setDocumentMargin(10)
        figures = (
            Column(name, partial(self._figure, index), name, partial(self._sort_keys, index), True)
            for index, name in enumerate((*_COUNTS, *MEASURES))
        )
        columns = [
            Column(
                "Name", lambda item: self._names[item], "A long name", lambda: alphabetical_ranks(self._names)
            ),
            Column("Languages", self._languages, "Spanish 62%, English 38%"),
            *figures,
        ]
        self.grouped = ItemTable("Summary of each group", columns)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.pooled)
        self._pages.addWidget(self.grouped)
        self._choices = bar(self.grouping, self.export_button)
        column(self._choices, self._pages, within=self)
        self.grouping.activated.connect(self.refresh)
        self.export_button.clicked.connect(lambda: self.export_asked.emit(self.field))
        session.opened.connect(self._show_document)

    @property
    def field(self) -> str | None:
        """The field by which the summary is grouped, or None for the whole text."""
        field = self.grouping.currentData()
        return field if field in self.session.state.source.fields else None

    def refresh(self) -> None:
        """Starts computing the summary in the background, if the whole text has been analysed."""
        session, field = self.session, self.field
        source = session.state.source
        if source.text and session.findings.is_complete and not session.document.is_preview:
            findings = session.findings
            work = Work(
                source,
                session.document.settings,
                findings.result,
                session.document.corrections,
                learnt=findings.learnt,
            )
            if field:
                self.worker.call(partial(_summarise_groups, work, field), self._show_groups)
            else:
                self.worker.call(partial(summarise, work), self._show_whole)
        else:
            self.worker.cancel()
            self._pages.setCurrentWidget(self.pooled)
            self.pooled.setPlainText("The summary appears once a whole text has been analysed.")

    def _show_document(self) -> None:
        self.grouping.clear()
        self.grouping.addItem("All together", None)
        for field in NAMED_FIELDS:
            if field in self.session.state.source.fields:
                self.grouping.addItem(f"By {field}", field)
        self._choices.setVisible(self.grouping.count() > 1)

    def _show_groups(self, summaries: list[tuple[str, Summary]]) -> None:
        self._names = [name for name, _ in summaries]
        self._summaries = [summary for _, summary in summaries]
        self._figures = np.array([*map(_figures, self._summaries)])
        self.grouped.show_items(np.arange(len(summaries)))
        self._pages.setCurrentWidget(self.grouped)

    def _languages(self, item: int) -> str:
        shares = self._summaries[item].shares
        return ", ".join(f"{language_name(each.language)} {percent(each.share)}" for each in shares)

    def _sort_keys(self, index: int) -> np.ndarray:
        return self._figures[:, index]

    def _figure(self, index: int, item: int) -> str:
        value = self._figures[item, index]
        return "" if np.isnan(value) else f"{value:,.{0 if index < len(_COUNTS) else 3}f}"

    def _show_whole(self, grouped: GroupedSummary) -> None:
        summary = grouped.whole
        headings = ("Share", "Words", "Stretches", "Mean", "Median", "Longest")
        rows = ["<th></th>" + "".join(f"<th align=right>{each}</th>" for each in headings)]
        for share in summary.shares:
            figures = (
                escape(percent(share.share)),
                f"{share.words:,}",
                f"{share.stretches:,}",
                f"{share.mean_stretch:,.1f}",
                f"{share.median_stretch:,.1f}",
                f"{share.longest_stretch:,}",
            )
            name = f"<td>{escape(language_name(share.language))}</td>"
            rows.append(name + "".join(f"<td align=right>{each}</td>" for each in figures))
        measures = "".join(
            f"<p><b>{name}: {'not defined' if value is None else f'{value:.3f}'}</b>"
            f"<br>{meaning} <i>{source}</i></p>"
            for name, value, meaning, source in summary.measures
        )
        scroll = self.pooled.verticalScrollBar().value()
        self.pooled.setHtml(
            f"<table width=100% cellpadding=2>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
            f"<p>Mean, median and longest are lengths of stretches, in words.</p>"
            f"<p><b>Switches: {summary.switches:,}</b></p>{measures}"
        )
        self.pooled.verticalScrollBar().setValue(scroll)
        self._pages.setCurrentWidget(self.pooled)
