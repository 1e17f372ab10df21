"""Dialogs for choosing one language, or several, from a searchable list."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from langseam.corrections import checked_tag
from langseam.errors import SettingsError
from langseam.profiles.names import language_name, languages
from langseam.result import CATEGORIES, NO_LANGUAGE, UNKNOWN
from langseam.settings import Settings
from langseam_app.desktop.widgets.basic import caption, name_widget

_TAG = Qt.ItemDataRole.UserRole
_Button = QDialogButtonBox.StandardButton
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class LanguagePicker(QDialog):
    """A dialog for choosing one language, a category such as Name, or any valid tag that is typed.

    Args:
        parent: The window to show the dialog over.
        title: The dialog's title.
        hint: The text above the search box.
        first: The tags to put at the top of the list.
    """

    _takes_any_tag = True

    def __init__(self, parent: QWidget, title: str, hint: str, first: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(380, 440)
        prompt = "Search by name or tag"
        if self._takes_any_tag:
            prompt += ", or type one such as fr-CA"
        self.search = name_widget(QLineEdit(placeholderText=prompt, clearButtonEnabled=True), "Search")
        self.list = name_widget(QListWidget(), "Languages")
        self.list.setUniformItemSizes(True)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self._layout = QVBoxLayout(self)
        for widget in (caption(hint, wrap=True), self.search, self.list, self.buttons):
            self._layout.addWidget(widget)
        known = sorted((each.tag for each in languages()), key=language_name)
        if self._takes_any_tag:
            self._offered = [*first, *CATEGORIES, UNKNOWN, NO_LANGUAGE, *known]
        else:
            self._offered = [*(tag for tag in first if tag in known), *known]
        self._offered = [*dict.fromkeys(self._offered)]
        for tag in self._offered:
            self._add(tag)
        self.list.setCurrentRow(0)
        self.search.textChanged.connect(self._filter)
        self.list.itemDoubleClicked.connect(self._on_double_click)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    @property
    def tag(self) -> str:
        """The tag of the highlighted language."""
        return str(self.list.currentItem().data(_TAG))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS and not self.list.hasFocus():
            self.list.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and QApplication.focusWidget() in (
            self.search,
            self.list,
            None,
        ):
            self._on_enter()
        else:
            super().keyPressEvent(event)

    def _add(self, tag: str) -> None:
        name = language_name(tag)
        label = name if tag in (name, *CATEGORIES) else f"{name} ({tag})"
        QListWidgetItem(label, self.list).setData(_TAG, tag)

    def _offer_typed_tag(self, query: str) -> None:
        """Adds `query` to the end of the list if it is a valid tag that is not listed, such as fr-CA."""
        self.list.takeItem(len(self._offered))
        with suppress(SettingsError):
            if self._takes_any_tag and (tag := checked_tag(query)) not in self._offered:
                self._add(tag)

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(row) for row in range(self.list.count())]

    def _on_enter(self) -> None:
        if self.list.currentRow() >= 0:
            self.accept()

    def _on_double_click(self) -> None:
        self.accept()

    def _filter(self, query: str) -> None:
        """Hides the languages that do not contain `query`, and highlights the best match."""
        query = query.strip().casefold()
        self._offer_typed_tag(query)
        matches = []
        for row, item in enumerate(self._items()):
            item.setHidden(row < len(self._offered) and query not in item.text().casefold())
            if not item.isHidden():
                matches.append(item)
        if matches:
            self.list.setCurrentItem(
                min(
                    matches,
                    key=lambda item: (
                        item.data(_TAG) not in self._offered,  # last, as most three letters form a valid tag
                        item.data(_TAG).casefold() != query,
                        not item.text().casefold().startswith(query),
                    ),
                )
            )
        else:
            self.list.setCurrentRow(-1)
        self._on_matches_changed(bool(matches))

    def _on_matches_changed(self, any_left: bool) -> None:
        self.buttons.button(_Button.Ok).setEnabled(any_left)


class LanguageChecklist(LanguagePicker):
    """A dialog for ticking the known languages that the tracker is limited to, or prefers.

    Enter ticks the language that the search has found. With the search box empty, it accepts the dialog.

    Args:
        parent: The window to show the dialog over.
        settings: The present settings, whose languages start ticked and are listed first.
        present: The tags of the text's languages, which are listed next.
    """

    _takes_any_tag = False

    def __init__(self, parent: QWidget, settings: Settings, present: Sequence[str]) -> None:
        hint = "Tick the languages that this text may hold. With none ticked, all are allowed."
        chosen = settings.languages or settings.prefer or ()
        super().__init__(parent, "Languages", hint, [*chosen, *present])
        self._tick(chosen)
        # Saved work may have both a limit and a preference. The dialog then shows only the limit.
        self._preferred_within = (settings.languages and settings.prefer) or ()
        self.allow_others = QCheckBox("&Prefer these, but allow others too")
        self.allow_others.setChecked(bool(settings.prefer and not settings.languages))
        self._layout.insertWidget(self._layout.indexOf(self.buttons), self.allow_others)
        self.setTabOrder(self.list, self.allow_others)
        self.buttons.addButton("Untick All", QDialogButtonBox.ButtonRole.ResetRole).clicked.connect(
            lambda: self._tick(())
        )

    @property
    def tags(self) -> list[str]:
        """The tags of the ticked languages."""
        return [item.data(_TAG) for item in self._items() if item.checkState() == Qt.CheckState.Checked]

    @property
    def choice(self) -> tuple[list[str], list[str]]:
        """The tags to limit the tracker to, and the tags to prefer."""
        if self.allow_others.isChecked():
            return [], self.tags
        return self.tags, [tag for tag in self._preferred_within if tag in self.tags]

    def _tick(self, tags: Sequence[str]) -> None:
        for item in self._items():
            item.setCheckState(Qt.CheckState.Checked if item.data(_TAG) in tags else Qt.CheckState.Unchecked)

    def _on_enter(self) -> None:
        if not self.search.text():
            self.accept()
        elif self.list.currentRow() >= 0:
            self._tick([*self.tags, self.tag])
            self.search.clear()

    def _on_double_click(self) -> None:
        self._tick([*{*self.tags} ^ {self.tag}])

    def _on_matches_changed(self, any_left: bool) -> None:
        """Leaves OK enabled, because the ticks count even when the search finds nothing."""
