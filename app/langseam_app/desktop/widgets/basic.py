"""Helpers that build the labels, actions, buttons, message boxes and layouts of several views."""

from collections.abc import Callable, Sequence
from html import escape
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPalette, QShortcut
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)
Answer = QMessageBox.StandardButton
Keys = str | QKeySequence.StandardKey | None


def caption(text: str = "", *, wrap: bool = False) -> QLabel:
    """Returns a grey label that shows `text`, on several lines if `wrap` is set.

    The label does not interpret HTML, so text from the user's files is safe in it.
    """
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def name_widget(widget: Widget, name: str, tip: str = "") -> Widget:
    """Gives `widget` a `name` for screen readers and the tooltip `tip`, and returns the widget."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    return widget


def plain_tip(text: str) -> str:
    """Returns a tooltip that shows `text` literally, even if it contains HTML, and wraps long lines."""
    return f"<p>{escape(text)}</p>"


def menu_text(text: str) -> str:
    """Escapes the ampersands in `text`, which a menu or a button would take as shortcut markers."""
    return text.replace("&", "&&")


def action(parent: QWidget, text: str, run: Callable[[], object], keys: Keys = None) -> QAction:
    """Returns an action whose tooltip gives its name and its shortcut.

    Args:
        parent: The widget that owns the action.
        text: The label, with `&` before the letter that selects it in a menu.
        run: Called without arguments when the action is triggered.
        keys: The shortcut, if there is one.
    """
    command = QAction(text, parent)
    command.triggered.connect(lambda: run())
    if isinstance(keys, str):
        command.setShortcut(keys)
    elif keys is not None:
        command.setShortcuts(keys)
    shortcut = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    command.setToolTip(command.iconText() + (f" ({shortcut})" if shortcut else ""))
    return command


def add_keys(widget: QWidget, run: Callable[[], object], *keys: str) -> None:
    """Calls `run` whenever one of `keys` is pressed, but not held down, while `widget` has the focus."""
    shortcut = QShortcut(widget)
    shortcut.setAutoRepeat(False)
    shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
    shortcut.setKeys([*map(QKeySequence, keys)])
    shortcut.activated.connect(lambda: run())


def flat_button(text: str, tip: str, run: Callable[[], object] | None = None) -> QToolButton:
    """Returns a borderless button with the label `text` and the tooltip `tip`. A click calls `run`."""
    button = QToolButton(autoRaise=True)
    button.setText(text)
    button.setToolTip(tip)
    if run:
        button.clicked.connect(lambda: run())
    return button


def ask(
    parent: QWidget, title: str, question: str, detail: str, *buttons: Answer, labels: Sequence[str] = ()
) -> Answer:
    """Shows a modal question, and returns the button that the user pressed.

    Args:
        parent: The window to show the question over.
        title: The title of the message box.
        question: The main text. HTML in it is shown literally.
        detail: The text under the question.
        buttons: The standard buttons to offer. The first is the default.
        labels: Labels that replace the standard ones of the first few buttons.
    """
    box = QMessageBox(QMessageBox.Icon.Question, title, question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    for button in buttons:
        box.addButton(button)
    for button, label in zip(buttons, labels, strict=False):
        box.button(button).setText(label)
        box.button(button).setIcon(QIcon())  # the icon of Yes or No does not suit the new label
    box.setDefaultButton(buttons[0])
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


def column(*widgets: QWidget, stretched: int = -1, within: QWidget | None = None) -> QWidget:
    """Stacks `widgets` vertically with no margins, and returns their container.

    Args:
        widgets: The widgets, from top to bottom.
        stretched: The index of the widget that takes any spare height.
        within: The container to use. By default a new one is made.
    """
    box = within or QWidget()
    layout = QVBoxLayout(box)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, stretch=widget is widgets[stretched])
    return box


def bar(*widgets: QWidget, stretched: int | None = 0) -> QWidget:
    """Returns a container with `widgets` in a row.

    The widget at index `stretched` takes any spare width. If that is None, all of them share it.
    """
    box = QWidget()
    layout = QHBoxLayout(box)
    layout.setContentsMargins(6, 4, 6, 4)
    layout.setSpacing(6)
    for number, widget in enumerate(widgets):
        layout.addWidget(widget, stretch=number == stretched)
    return box


def scrolling(content: QWidget) -> QScrollArea:
    """Returns a frameless scroll area around `content`."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
