"""The Help and About boxes."""

from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QVBoxLayout, QWidget

from langseam_app.desktop.widgets.basic import name_widget


def show_help(parent: QWidget) -> None:
    """Opens `help.md` in a dialog that belongs to `parent`."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("langseam Help")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page = name_widget(QTextBrowser(), "Help")
    page.document().setDocumentMargin(18)
    page.setMarkdown(Path(__file__).with_name("help.md").read_text("utf-8"))
    layout = QVBoxLayout(dialog)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(page)
    dialog.resize(680, 600)
    dialog.show()


def show_about(parent: QWidget) -> None:
    """Shows the version and the licences in a message box over `parent`."""
    QMessageBox.about(
        parent,
        "About langseam",
        f"<h3>langseam {version('langseam')}</h3><p>Finds where mixed-language text switches language."
        " It never uses the network.</p><p>The code is under the MIT licence, and the language profiles"
        " under CC BY-SA 4.0.</p>",
    )
