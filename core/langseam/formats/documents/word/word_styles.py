"""Resolves the format of a run of a Word file from its own properties, its styles and the defaults."""

from typing import NamedTuple

from langseam.formats.documents.proofing import from_windows
from langseam.formats.shared.archive import Node

LANGUAGE_ATTRIBUTES = ("val", "eastAsia", "bidi")  # in the order of the families of scripts

_FLAGS = ("vanish", "i", "b", "u", "cs", "rtl")
_OFF = ("0", "false", "off", "none")

_Properties = dict[str, str]  # a flag that is off has the value ""


class RunFormat(NamedTuple):
    """The formatting of a run that bears on reading or marking it."""

    languages: tuple[str, ...] = ("", "", "")  # for each family of scripts
    hidden: bool = False
    emphasis: tuple[bool, ...] = (False, False, False)  # italic, bold and underlined
    complex: bool = False  # whether Word takes all of the run for a complex script
    complex_by_style: bool = False  # whether a style or the defaults say so


class WordStyles:
    """The styles of a Word file. `plain` is the format of a run that has no style or property of its own.

    Args:
        root: The root of styles.xml, or None if the file has none.
        w: The file's "{namespace}".
    """

    def __init__(self, root: Node | None, w: str) -> None:
        self._w = w
        self._names = {w + name: name for name in (*_FLAGS, "rStyle", "lang")}
        styles = [] if root is None else root.findall(w + "style")
        self._styles = {style.get(w + "styleId"): style for style in styles}
        default_styles = (each for each in styles if each.get(w + "default", "0") not in _OFF)
        self._default_styles = {style.get(w + "type"): style.get(w + "styleId") for style in default_styles}
        self._defaults = self._read_properties(
            None if root is None else root.find(f"{w}docDefaults/{w}rPrDefault/{w}rPr")
        )
        self._formats: dict[object, RunFormat] = {}
        self.plain = self.format(None, None, None)

    def format(self, table: str | None, paragraph: str | None, properties: Node | None) -> RunFormat:
        """Returns a run's format, from the ids of its `table` and `paragraph` styles and its `properties`."""
        own = self._read_properties(properties)
        key = (table, paragraph, *own.items())
        if key not in self._formats:
            names = (table, paragraph or self._default_styles.get("paragraph"), own.get("rStyle"))
            self._formats[key] = self._combine([self._style_properties(name) for name in names], own)
        return self._formats[key]

    def _combine(self, styles: list[_Properties], own: _Properties) -> RunFormat:
        found = self._defaults | styles[0] | styles[1] | styles[2]
        # These toggle: two styles that both set one undo each other (ECMA-376, 17.7.3).
        for name in ("vanish", "i", "b"):
            is_on = sum(bool(each.get(name)) for each in styles) % 2 == 1
            found[name] = self._defaults.get(name) or ("on" if is_on else "")
        by_style = bool(found.get("cs") or found.get("rtl"))
        found |= own
        return RunFormat(
            tuple(from_windows(found.get(name, "")) for name in LANGUAGE_ATTRIBUTES),
            bool(found["vanish"]),
            tuple(bool(found.get(name)) for name in "ibu"),
            bool(found.get("cs") or found.get("rtl")),
            by_style,
        )

    def _style_properties(self, name: str | None) -> _Properties:
        found: _Properties = {}
        seen = set()
        while name and name in self._styles and name not in seen:
            seen.add(name)
            style = self._styles[name]
            found = self._read_properties(style.find(self._w + "rPr")) | found
            name = value_of(style, self._w, "basedOn")
        return found

    def _read_properties(self, properties: Node | None) -> _Properties:
        w = self._w
        found: _Properties = {}
        for child in () if properties is None else properties:
            name = self._names.get(child.tag)
            if name == "lang":
                found |= {each: tag for each in LANGUAGE_ATTRIBUTES if (tag := child.get(w + each))}
            elif name:
                value = child.get(w + "val", "on")
                found[name] = "" if value in _OFF and name != "rStyle" else value
        return found


def value_of(parent: Node | None, w: str, name: str) -> str | None:
    """Returns the `val` attribute of the child of `parent` called `name`, in the namespace `w`, or None."""
    child = None if parent is None else next(parent.iterchildren(w + name), None)
    return None if child is None else child.get(w + "val")
