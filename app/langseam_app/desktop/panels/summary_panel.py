"""The Summary panel: words and characters by language, their chart, and the measures of switching."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QPushButton,
    QStackedWidget,
    QTextBrowser,
    QWidget,
)

from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Work
from langseam.formats.summarising import GroupedSummary, group_name
from langseam.profiles.names import language_name
from langseam.summary import MEASURES, Share, Summary
from langseam_app.counts import format_count
from langseam_app.desktop.document.display_text import percent
from langseam_app.desktop.document.summaries import named_summary, summary_fields
from langseam_app.desktop.panels.summary_chart import SummaryChart
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.background_panel import BackgroundPanel
from langseam_app.desktop.widgets.basic import bar, caption, column, flat_button, name_widget, scrolling
from langseam_app.desktop.widgets.item_table import Column, ItemTable, alphabetical_ranks

COUNTS, CHART, INDICES = range(3)
_MOST_MESSAGES = 3
_VIEWS = (
    ("Counts", "Words and characters by language"),
    ("Chart", "Each language's share of the words, and the switches of each kind"),
    ("Indices", "The lengths of the stretches, and the measures of code-switching"),
)


class _Figures(NamedTuple):
    """A summary laid out for the tables, which is done off the window's thread."""

    names: list[str]  # of the groups
    indices: np.ndarray  # by group: its switches, and then MEASURES, with NaN for one that is undefined
    shares: list[Share]  # each language of each group
    groups: list[int]  # the group of each of `shares`

    @classmethod
    def of(cls, summary: GroupedSummary | None) -> "_Figures":
        """Lays out `summary`, or no figures if it is None."""
        by, groups = (summary.by, summary.groups) if summary else ((), {})
        indices = [[each.switches, *(measure.value for measure in each.measures)] for each in groups.values()]
        return cls(
            [printable(group_name(by, key)) for key in groups],
            np.array(indices, np.float64).reshape(-1, 1 + len(MEASURES)),
            [share for each in groups.values() for share in each.shares],
            [number for number, each in enumerate(groups.values()) for _ in each.shares],
        )


def _summarise(work: Work, by: tuple[str, ...]) -> tuple[GroupedSummary, _Figures]:
    summary = named_summary(work, by)
    return summary, _Figures.of(summary)


class SummaryPanel(BackgroundPanel):
    """Summarises the text of `session`, as a whole or grouped by one or two of its fields."""

    table_asked = Signal(tuple)  # with the fields to group the export by
    chart_asked = Signal(tuple)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._figures = _Figures.of(None)
        self.grouping = name_widget(QComboBox(), "How to group the summary")
        self.subgrouping = name_widget(QComboBox(), "What else to group the summary by")
        for box in (self.grouping, self.subgrouping):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.activated.connect(self._regroup)
        self.views = QButtonGroup(self)
        for number, (name, tip) in enumerate(_VIEWS):
            self.views.addButton(button := flat_button(name, tip), number)
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.views.button(COUNTS).setChecked(True)
        self.export_button = QPushButton("Export…")
        self.total = caption(wrap=True)
        self.total.setContentsMargins(8, 2, 8, 6)
        self.counts = ItemTable("Words and characters by language", self._count_columns())
        self.chart = SummaryChart(session)
        self.indices = name_widget(QTextBrowser(), "Indices")
        self.indices.setFrameShape(QFrame.Shape.NoFrame)
        self.indices.setWordWrapMode(QTextOption.WrapMode.WordWrap)  # or a narrow table breaks its words
        self.indices.document().setDocumentMargin(10)
        self.group_indices = ItemTable("Indices of each group", self._index_columns())
        self._pages = QStackedWidget()
        for page in (self.counts, scrolling(self.chart), self.indices, self.group_indices):
            self._pages.addWidget(page)
        self._choices = bar(self.grouping, self.subgrouping, stretched=None)
        views = bar(*self.views.buttons(), QWidget(), self.export_button, stretched=len(_VIEWS))
        column(self._choices, views, self.total, self._pages, within=self)

        self.views.idClicked.connect(self._show_page)
        self.export_button.clicked.connect(self._ask_export)
        session.opened.connect(self._show_document)
        session.retracked.connect(self._offer_fields)

    @property
    def by(self) -> tuple[str, ...]:
        """The fields by which the summary is grouped."""
        first, second = self.grouping.currentData(), self.subgrouping.currentData()
        return tuple(dict.fromkeys(filter(None, (first, first and second))))

    def refresh(self) -> None:
        """Starts computing the summary in the background, if the whole text has been analysed."""
        session, findings, document = self.session, self.session.findings, self.session.document
        self.subgrouping.setVisible(bool(self.by) and self.subgrouping.count() > 2)
        if document.text and findings.is_complete and not document.is_preview:
            work = Work(
                session.state.source,
                document.settings,
                findings.result,
                document.corrections,
                learnt=findings.learnt,
            )
            if not self._figures.names:
                self.total.setText("Counting…")
            self.worker.call(partial(_summarise, work, self.by), lambda found: self._show(*found))
        else:
            self.worker.cancel()
            self._clear("The summary appears once the whole text has been analysed.")

    def report_failure(self, message: str) -> None:
        self._clear(message)

    def _clear(self, message: str) -> None:
        self._show(None, _Figures.of(None))
        self.total.setText(message)

    def _regroup(self) -> None:
        self._clear("")
        self.refresh()

    def _count_columns(self) -> list[Column]:
        def figure(heading: str, width: str, name: str, formatted: Callable[[Any], str]) -> Column:
            return Column(
                heading,
                lambda item: formatted(getattr(self._figures.shares[item], name)),
                width,
                lambda: [getattr(each, name) for each in self._figures.shares],
                True,
            )

        return [
            Column("Group", lambda item: self._figures.names[self._figures.groups[item]]),
            Column(
                "Language",
                lambda item: language_name(self._figures.shares[item].language),
                keys=lambda: alphabetical_ranks([each.language for each in self._figures.shares]),
            ),
            figure("Words", "000,000", "words", "{:,}".format),
            figure("%", "00%", "word_share", percent),
            figure("Characters", "Characters", "characters", "{:,}".format),
        ]

    def _index_columns(self) -> list[Column]:
        def cell(index: int, item: int) -> str:
            value = self._figures.indices[item, index]
            return "" if np.isnan(value) else f"{value:,.{3 if index else 0}f}"

        def keys(index: int) -> np.ndarray:
            return self._figures.indices[:, index]

        return [
            Column("Group", lambda item: self._figures.names[item], "A long name"),
            *(
                Column(name, partial(cell, index), max(name, "00.000", key=len), partial(keys, index), True)
                for index, name in enumerate(("Switches", *MEASURES))
            ),
        ]

    def _show_document(self) -> None:
        self.grouping.clear()
        self._offer_fields()
        self._clear("")

    def _offer_fields(self) -> None:
        """Lists the fields of the text, which has none once it is edited as plain text."""
        fields = summary_fields(self.session.state.source)
        for box, none, word in (
            (self.grouping, "All together", "By"),
            (self.subgrouping, "And nothing else", "And by"),
        ):
            chosen = box.currentData() if self.grouping.count() else None
            box.clear()
            box.addItem(none, None)
            for field in fields:
                box.addItem(f"{word} {printable(field).replace(':', ': ')}", field)
            box.setCurrentIndex(max(box.findData(chosen), 0))
        self._choices.setVisible(bool(fields))

    def _ask_export(self) -> None:
        (self.chart_asked if self.views.checkedId() == CHART else self.table_asked).emit(self.by)

    def _show_page(self) -> None:
        view = self.views.checkedId()
        self._pages.setCurrentIndex(view + (view == INDICES and bool(self.by)))

    def _show(self, summary: GroupedSummary | None, figures: _Figures) -> None:
        self._figures = figures
        self.counts.setColumnHidden(0, not self.by)
        self.counts.show_items(np.arange(len(figures.shares)))
        self.group_indices.show_items(np.arange(len(figures.names)))
        self.chart.show_summary(summary)
        scroll = self.indices.verticalScrollBar().value()
        self.indices.setHtml(_indices_as_html(summary.whole) if summary else "")
        self.indices.verticalScrollBar().setValue(scroll)
        self._show_page()
        if summary:
            whole = summary.whole
            sizes = f"{format_count(whole.words, 'word')} and {format_count(whole.characters, 'character')}"
            total = f"{sizes}, with {format_count(whole.switches, 'switch')}."
            self.total.setText("\n".join([total, *map(printable, summary.messages[:_MOST_MESSAGES])]))


def _indices_as_html(summary: Summary) -> str:
    rows = [
        "<th></th>"
        + "".join(f"<th align=right>{each}</th>" for each in ("Stretches", "Mean", "Median", "Longest"))
    ]
    for share in summary.shares:
        figures = (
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
    return (
        f"{measures}<table width=100% cellpadding=2>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
        "<p>Mean, median and longest are lengths of stretches, in words.</p>"
    )
