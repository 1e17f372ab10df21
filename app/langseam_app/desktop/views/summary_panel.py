"""The languages' shares and the measures of code-switching, worked out while the panel is open."""

from html import escape

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from langseam.profiles.names import language_name
from langseam.summary import Summary, summarise
from langseam_app.desktop.model.findings import percent
from langseam_app.desktop.state.session import Session
from langseam_app.desktop.state.worker import Worker


class SummaryPanel(QTextBrowser):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Summary")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._session = session
        self._worker = Worker(self)
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._refresh)
        self._worker.failed.connect(self.setPlainText)
        session.found.connect(self._pause.start)
        self.document().setDocumentMargin(10)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        if not self.isVisible():
            return
        if session.document.text and session.findings.whole:
            result, source = session.findings.result, session.state.source
            self._worker.call(lambda: summarise(result, source.wording), self._show)
        else:
            self._worker.cancel()
            self.setPlainText("The summary appears once a whole text has been analysed.")

    def _show(self, summary: Summary) -> None:
        headings = ("Share", "Words", "Stretches", "Mean", "Median", "Longest")
        rows = ["<th align=left>Language</th>" + "".join(f"<th align=right>{each}</th>" for each in headings)]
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
        scroll = self.verticalScrollBar().value()
        self.setHtml(
            f"<table width=100% cellpadding=2>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
            f"<p>Mean, median and longest are lengths of stretches, in words.</p>"
            f"<p><b>Switches: {summary.switches:,}</b></p>{measures}"
        )
        self.verticalScrollBar().setValue(scroll)
