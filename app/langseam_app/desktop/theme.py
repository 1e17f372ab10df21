"""The light and dark themes, and the colours that the views paint with."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette, qGray
from PySide6.QtWidgets import QApplication

THEMES = ("system", "light", "dark")

_CURVES = (  # on light, on dark
    ("#334155", "#CBD5E1"),
    ("#7C3AED", "#B69CFF"),
    ("#B45309", "#F5B971"),
    ("#0F766E", "#5EEAD4"),
    ("#BE185D", "#F9A8D4"),
)
# A mixture's components are deep colours, where the languages are bright or pale ones. The first three, which
# are the most used, are also far in hue from the first three languages. They serve both themes.
_COMPONENTS = ("#5B55A5", "#A8476B", "#6B7530", "#86409A", "#96563A", "#2A6F7A", "#3A5577", "#41694A")
_NEW_COMPONENT = "#8E8E8E"
COMPONENT_NAME = QColor("#FFFFFF")  # for text on a component's colour

_Role = QPalette.ColorRole
_PALETTE = (  # roles, light, dark
    ((_Role.Base,), "#FFFFFF", "#1E1E1E"),
    ((_Role.Window, _Role.ToolTipBase), "#F4F5F7", "#2A2B2E"),
    ((_Role.AlternateBase,), "#F8F9FA", "#242527"),
    ((_Role.Button,), "#F4F5F7", "#36383C"),
    ((_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText), "#1A1A1A", "#F0F0F0"),
    ((_Role.PlaceholderText,), "#62676F", "#A6ABB3"),
    ((_Role.Mid,), "#D3D6DB", "#4A4D53"),
    ((_Role.Highlight, _Role.Accent), "#2563C9", "#3B74D4"),
    ((_Role.HighlightedText,), "#FFFFFF", "#FFFFFF"),
    ((_Role.Link,), "#2563C9", "#8AB4F8"),
)
_LIGHT = {role: QColor(light) for roles, light, _ in _PALETTE for role in roles}
# The current colours are cached here: painting reads them thousands of times a frame, and Qt is too slow.
_current = dict(_LIGHT)


def apply_theme(name: str) -> None:
    """Restyles the application in the theme `name`, one of `THEMES`.

    Every widget gets a PaletteChange event.
    """
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = name == "dark" or (name == "system" and system_is_dark)
    palette = QPalette(QColor("#2A2B2E" if dark else "#F4F5F7"))
    for roles, light_colour, dark_colour in _PALETTE:
        for role in roles:
            _current[role] = QColor(dark_colour if dark else light_colour)
            palette.setColor(role, _current[role])
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#7C8088" if dark else "#9A9EA6"))
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("fusion")
    QApplication.setPalette(palette)
    # Fusion outlines a tick box in a shade of the window's colour, which cannot be seen on a dark ground.
    if dark:
        palette.setColor(_Role.Window, QColor("#C9CDD4"))
    for has_ticks in ("QCheckBox", "QRadioButton", "QListWidget"):
        QApplication.setPalette(palette, has_ticks)  # type: ignore[arg-type]


@contextmanager
def on_white() -> Iterator[None]:
    """Makes this module's functions return the light theme's colours within the `with` block."""
    before = dict(_current)
    _current.update(_LIGHT)
    try:
        yield
    finally:
        _current.update(before)


def background() -> QColor:
    """Returns the background colour of the text, the plot and the tables."""
    return _current[_Role.Base]


def foreground() -> QColor:
    """Returns the colour of ordinary text."""
    return _current[_Role.Text]


def muted() -> QColor:
    """Returns the colour of captions and axes."""
    return _current[_Role.PlaceholderText]


def rule() -> QColor:
    """Returns the colour of frames and grid lines."""
    return _current[_Role.Mid]


def accent() -> QColor:
    """Returns the colour of cursors, highlights and messages."""
    return _current[_Role.Link]


def _is_dark() -> bool:
    return background().lightness() < 128


def alarm() -> QColor:
    """Returns the colour of errors and of the plot's alarms."""
    return QColor("#FF7B72" if _is_dark() else "#C62828")


def faded(colour: QColor, opacity: float) -> QColor:
    """Returns `colour` with this `opacity`, which is between 0 and 1."""
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


def as_line(colour: QColor) -> QColor:
    """Returns `colour`, made lighter or darker if a thin line of it would be faint on the background."""
    grey = qGray(colour.rgb())
    if _is_dark():
        return colour.lighter(max(100, 100 * 120 // grey))
    return colour.darker(max(100, 100 * grey // 150))


def component_colour(index: int | None) -> QColor:
    """Returns the colour of a mixture's component at `index`, or the grey of the "new" one for None."""
    return QColor(_NEW_COMPONENT if index is None else _COMPONENTS[index % len(_COMPONENTS)])


def curve_colour(index: int) -> QColor:
    """Returns the colour for the curve at `index` in its lane, if it does not stand for a language."""
    light, dark = _CURVES[index % len(_CURVES)]
    return QColor(dark if _is_dark() else light)
