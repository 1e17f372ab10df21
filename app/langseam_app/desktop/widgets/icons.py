"""The toolbar's line icons, drawn in the theme's colours, and the application's icon."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from langseam_app.desktop import theme

_OUTLINES = {
    "open": "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z",
    "save": "M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-7h8v7",
    "export": "M12 15V3M8 7l4-4 4 4M4 13v7h16v-7",
    "play": "M7 4l13 8-13 8z",
    "pause": "M6 5h4v14H6zM14 5h4v14h-4z",
    "step": "M5 5l10 7-10 7zM19 5v14",
    "stop": "M6 6h12v12H6z",
    "settings": "M3 7h8M17 7h4M3 17h4M13 17h8M11 7a3 3 0 106 0 3 3 0 10-6 0M7 17a3 3 0 106 0 3 3 0 10-6 0",
    "languages": "M3 12a9 9 0 1018 0 9 9 0 10-18 0M3 12h18M12 3c5 5 5 13 0 18M12 3c-5 5-5 13 0 18",
    "review": "M3 7l2 2 4-4M3 17l2 2 4-4M13 7h8M13 17h8",
    "models": "M3 4v16h18M6 15c3 0 3-8 6-8s3 8 8 8",
}
_STROKE = 'fill="none" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"'


def icon(name: str) -> QIcon:
    """Returns the line icon called `name`, with a fainter version for disabled actions."""
    result = QIcon(_render_outline(name, theme.foreground()))
    result.addPixmap(_render_outline(name, theme.rule().darker(115)), QIcon.Mode.Disabled)
    return result


def application_icon() -> QIcon:
    """Returns langseam's own icon."""
    return QIcon(_render_svg(Path(theme.__file__).with_name("icon.svg").read_bytes(), 256))


def _render_outline(name: str, colour: QColor) -> QPixmap:
    path = f'<path d="{_OUTLINES[name]}" stroke="{colour.name()}" {_STROKE}/>'
    return _render_svg(f'<svg viewBox="0 0 24 24">{path}</svg>'.encode(), 72)


def _render_svg(svg: bytes, size: int) -> QPixmap:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg).render(painter)
    return pixmap
