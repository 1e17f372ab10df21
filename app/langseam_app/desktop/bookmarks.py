"""Carrying on: remembers where the user was in each file, and where its work was saved."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from langseam_app.desktop.files.files import Files
from langseam_app.desktop.layouts import Layouts
from langseam_app.desktop.review.queue import Queue
from langseam_app.desktop.session.preferences import Bookmark, Preferences
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.text.view import TextView
from langseam_app.desktop.widgets.notice import Notice
from langseam_app.samples import is_sample


class Bookmarks(QObject):
    """Stores the user's place when a document of `session` is left, and goes back to it when it is reopened.

    The place is that in `text` and in `queue`, with the one of `layouts` that was in use. If the work on a
    file was saved, `notice` offers to have `files` open that.
    """

    def __init__(
        self, session: Session, files: Files, layouts: Layouts, text: TextView, queue: Queue, notice: Notice
    ) -> None:
        super().__init__(session)
        self._session, self._files, self._layouts = session, files, layouts
        self._text, self._queue, self._notice = text, queue, notice
        session.leaving.connect(self.store)
        files.written.connect(self.store)
        files.shown.connect(self._carry_on)

    def store(self) -> None:
        """Stores the place in the open document, if it has a file."""
        session, document, listed = self._session, self._session.document, self._queue.lasting_list
        if document.file and not (document.is_preview or is_sample(document.file)):
            bookmark = Bookmark(
                len(document.text),
                session.selection[0],
                self._text.top_offset,
                session.shows_models,
                listed.title,
                listed.place,
                session.language_filter,
            )
            Preferences().set_bookmark(document.file, bookmark)

    def _carry_on(self) -> None:
        session, document, preferences = self._session, self._session.document, Preferences()
        if not document.file:
            return
        bookmark = preferences.bookmark(document.file)
        # A text of another length has changed, and the user may have moved while the preview was shown.
        if bookmark and bookmark.length == len(document.text) and not session.cursor:
            self._layouts.choose(bookmark.shows_models)
            session.filter_by(bookmark.language)
            self._queue.return_to(bookmark.list_title, bookmark.list_place)
            session.select(bookmark.cursor)
            if bookmark.top:
                self._text.scroll_to(bookmark.top)
        if (saved := preferences.saved_work_of(document.file)) and not document.opened_saved:
            message = f"You have saved work on this, in {Path(saved).name}."
            self._notice.add(message, "Open the Saved Work", partial(self._files.open, saved))
