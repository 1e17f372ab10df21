"""The status bar: the running task with its progress, and the text's format, length and encoding."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QProgressBar, QSizePolicy, QStatusBar, QToolButton

from langseam_app.desktop.files.files import Files
from langseam_app.desktop.jobs.job_queue import JobQueue
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import caption, name_widget

PROGRESS_DELAY = 300  # milliseconds of work before progress is shown, to avoid flicker during typing
ENCODINGS = {
    "Unicode": ("utf-8", "utf-16", "utf-16-le", "utf-16-be"),
    "Western European": ("cp1252", "iso8859-15", "mac-roman"),
    "Central European": ("cp1250", "iso8859-2"),
    "Baltic": ("cp1257",),
    "Cyrillic": ("cp1251", "koi8-r", "koi8-u", "cp866"),
    "Greek": ("cp1253",),
    "Turkish": ("cp1254",),
    "Arabic": ("cp1256", "iso8859-6"),
    "Hebrew": ("cp1255",),
    "Chinese": ("gb18030", "big5"),
    "Japanese": ("shift_jis", "euc_jp"),
    "Korean": ("cp949",),
    "Thai": ("cp874",),
    "Vietnamese": ("cp1258",),
}


class StatusBar(QStatusBar):
    """Shows the progress of the analysis in `session` and of any queued job, either of which it can cancel.

    Choosing an encoding from its menu has `files` read the file again.
    """

    def __init__(self, session: Session, job_queue: JobQueue, files: Files) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session, self._job_queue = session, job_queue
        self._shows_progress = False
        self.activity = caption()
        self.activity.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.activity.setIndent(8)
        self.progress = name_widget(QProgressBar(textVisible=False), "Progress")
        self.progress.setMaximumWidth(160)
        self.progress.setMaximumHeight(14)
        self.cancel_button = QToolButton()
        self.cancel_button.setText("Cancel")
        self.resume_button = QToolButton()
        self.resume_button.setText("Resume")
        self.facts = caption()
        self.encoding = QToolButton(autoRaise=True, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.encoding.setToolTip("The encoding in which the file was read. Choose another to read it again.")
        self.encodings = QMenu("Reopen with En&coding", self)
        for region, names in ENCODINGS.items():
            for name in names:
                self.encodings.addAction(f"{region} ({name})", partial(files.read_again, name))
        self.encoding.setMenu(self.encodings)
        self.addWidget(self.activity, 1)
        for widget in (
            self.progress,
            self.cancel_button,
            self.resume_button,
            self.facts,
            self.encoding,
        ):
            self.addPermanentWidget(widget)
        self.setMinimumHeight(self.cancel_button.sizeHint().height() + 6)
        self.setContentsMargins(0, 0, 8, 0)

        self._delay = QTimer(self, singleShot=True, interval=PROGRESS_DELAY)
        self._delay.timeout.connect(self._reveal_progress)
        # Qt repaints the whole window at once for each new value, so these are spaced out.
        self._done = 0.0
        self._progress_timer = QTimer(self, singleShot=True, interval=150)
        self._progress_timer.timeout.connect(lambda: self.progress.setValue(int(1000 * self._done)))
        self.cancel_button.clicked.connect(self.cancel)
        self.resume_button.clicked.connect(session.scheduler.resume)
        session.scheduler.progressed.connect(self._show_progress)
        session.learning.progressed.connect(self._show_progress)
        session.changed.connect(self._show_facts)
        job_queue.changed.connect(self._show_progress)

    def tell(self, message: str) -> None:
        """Shows `message` for a few seconds."""
        self.showMessage(message, 8000)

    def cancel(self) -> None:
        """Cancels the queued job that is running, or else stops the analysis and the learning."""
        if self._job_queue.activity:
            self._job_queue.cancel()
        elif self._session.scheduler.busy or self._session.learning.is_awaited:
            self._session.scheduler.halt()

    def _reveal_progress(self) -> None:
        self._shows_progress = True
        self.clearMessage()
        self._show_progress()

    def _show_progress(self) -> None:
        session, job_queue = self._session, self._job_queue
        main = session.scheduler.main.analysis
        learning = session.learning.is_awaited
        working = (
            bool(job_queue.activity)
            or learning
            or (session.scheduler.compiling and not session.scheduler.halted)
            or (session.scheduler.busy and not (session.playing and main.pieces))
        )
        if not working:
            self._delay.stop()
            self._shows_progress = False
        elif not self._shows_progress and not self._delay.isActive():
            self._delay.start()
        analysis = (
            main
            if not main.has_all_curves or not session.scheduler.comparing
            else session.scheduler.paper.analysis
        )
        done = (analysis.curves_frontier if analysis.complete else analysis.frontier) / max(analysis.stop, 1)
        stopped = session.scheduler.halted and not analysis.has_all_curves
        if not self._shows_progress:
            subject = "curves" if analysis.complete else "analysis"
            activity = f"The {subject} stopped at {done:.0%}." if stopped else ""
        elif job_queue.activity:
            activity = f"{job_queue.activity}…"
        elif learning:
            activity = "Getting ready to learn…"
        elif session.scheduler.compiling:
            wait = "a few seconds" if main.pieces else "about half a minute"
            activity = f"Compiling for this computer. This happens only once, and takes {wait}…"
        elif analysis is not main:
            activity = "Running the papers' model…"
        else:
            activity = "Drawing the curves…" if main.complete else "Analysing…"
        self.activity.setText(activity)
        self.progress.setMaximum(0 if job_queue.activity or learning or not done else 1000)
        if self._shows_progress and not self._progress_timer.isActive():
            self._progress_timer.start()
        self._done = done
        self.progress.setVisible(self._shows_progress)
        self.cancel_button.setVisible(
            self._shows_progress and (job_queue.cancellable or not job_queue.activity)
        )
        self.resume_button.setVisible(stopped)

    def _show_facts(self) -> None:
        source = self._session.document.source
        kind = "" if source.editable else f"{source.reader.label}, "
        self.facts.setText(f"{kind}{len(source.text):,} characters")
        self.encoding.setText((source.encoding or "").upper())
        self.encoding.setVisible(bool(source.encoding))
        rereadable = bool(source.encoding and source.path) and not (
            self._session.document.opened_saved or self._session.document.saved_path
        )
        self.encoding.setEnabled(rereadable)
        self.encodings.setEnabled(rereadable)
