"""The main window."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent

from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.menus import Menus
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.toolbar import Toolbar
from langseam_app.desktop.workbench import Workbench


class Window(Workbench):
    """The workbench with menus, a toolbar, drag and drop, and the steps for starting and closing."""

    def __init__(self) -> None:
        super().__init__()
        self._may_close = False
        self.menus = Menus(self)
        self.toolbar = Toolbar(self.session, self.playback, self.menus, self.settings)
        self.addToolBar(self.toolbar)
        self.setAcceptDrops(True)
        for view, surface in (
            (self.text.view, self.text.view.viewport()),
            (self.plot, self.plot),
            (self.queue.table, self.queue.table.viewport()),
        ):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(partial(self.menus.show_context_menu, surface))
        self._restore_layout()
        self.session.bind(self.session.state)

    def begin(self, *paths: str) -> None:
        """Opens `paths`, and offers any work that a crash left unsaved. With no paths, opens that work."""
        abandoned = self.recovery.abandoned()
        if paths:
            self.files.open(*paths)
            if abandoned:
                self.session.opened.connect(
                    self.recovery_commands.offer, Qt.ConnectionType.SingleShotConnection
                )
        elif abandoned:
            self.recovery_commands.recover()
        else:  # load the tracker now, so that the first paste is answered at once
            self.session.scheduler.warm_up()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped = event.mimeData()
        own = event.source() is not None
        if not own and not self.job_queue.activity and (dropped.hasUrls() or dropped.hasText()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            self.files.open(*paths)
        else:
            self.text.view.insertFromMimeData(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.job_queue.activity and not self._may_close:
            self.notice.tell(
                f"{self.job_queue.activity}: wait for that, or cancel it, and then close the window."
            )
        elif not self._may_close:
            self.files.confirm_unsaved_work(self._allow_closing)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.layouts.leave_full_screen()
            self.bookmarks.store()
            self.file_watch.close()
            self.playback.stop()
            self.session.scheduler.halt()
            for worker in self.findChildren(Worker):
                worker.cancel()
            self.recovery.discard()
            self._remember_layout()

    def _allow_closing(self) -> None:
        """Closes the window without asking again.

        This is called either within `closeEvent`, where Qt ignores the second close, or once the work is
        saved.
        """
        self._may_close = True
        self.close()

    def _restore_layout(self) -> None:
        preferences = Preferences()
        if isinstance(geometry := preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        if points := preferences.value("points", 0, int):
            self.text.view.set_points(int(str(points)))
        self.session.scheduler.paper_tracker = preferences.paper_tracker

    def _remember_layout(self) -> None:
        preferences = Preferences()
        preferences.setValue("geometry", self.saveGeometry())
        self.layouts.remember()
        preferences.setValue("points", self.text.view.points)
        preferences.setValue("paper", self.session.scheduler.paper_tracker or "")
