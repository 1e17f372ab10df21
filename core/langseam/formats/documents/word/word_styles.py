"""How a run of a Word file is formatted, through its own properties, its styles and the defaults."""

from typing import NamedTuple

from langseam.formats.documents.proofing import from_windows
from langseam.formats.shared.archive import Node

LANGUAGE_ATTRIBUTES = ("val", "eastAsia", "bidi")  # in the order of the families of scripts

_SWITCHES = ("vanish", "i", "b", "u", "cs", "rtl")
_OFF = ("0", "false", "off", "none")

_Properties = dict[str, str]  # a switch that is off has the value ""


class RunFormat(NamedTuple):
    languages: tuple[str, ...] = ("", "", "")  # for each family of scripts
    hidden: bool = False
    emphasis: tuple[bool, ...] = (False, False, False)
    complex: bool = False  # whether Word takes all of the run for a complex script
    complex_by_style: bool = False


class WordStyles:
    def __init__(self, root: Node | None, w: str) -> None:
        self._w = w
        self._names = {w + name: name for name in (*_SWITCHES, "rStyle", "lang")}
        styles = [] if root is None else root.findall(w + "style")
        self._styles = {style.get(w + "styleId"): style for style in styles}
        usual = (each for each in styles if each.get(w + "default", "0") not in _OFF)
        self._usual = {style.get(w + "type"): style.get(w + "styleId") for style in usual}
        self._defaults = self._own(
            None if root is None else root.find(f"{w}docDefaults/{w}rPrDefault/{w}rPr")
        )
        self._formats: dict[object, RunFormat] = {}
        self.plain = self.format(None, None, None)

    def format(self, table: str | None, paragraph: str | None, properties: Node | None) -> RunFormat:
        """`table` and `paragraph` name styles, and `properties` are the run's own."""
        own = self._own(properties)
        key = (table, paragraph, *own.items())
        if key not in self._formats:
            names = (table, paragraph or self._usual.get("paragraph"), own.get("rStyle"))
            self._formats[key] = self._combined([self._inherited(name) for name in names], own)
        return self._formats[key]

    def _combined(self, styles: list[_Properties], own: _Properties) -> RunFormat:
        found = self._defaults | styles[0] | styles[1] | styles[2]
        # These toggle: two styles that both set one undo each other (ECMA-376, 17.7.3).
        for name in ("vanish", "i", "b"):
            found[name] = self._defaults.get(name) or "on" * (
                sum(bool(each.get(name)) for each in styles) % 2
            )
        by_style = bool(found.get("cs") or found.get("rtl"))
        found |= own
        return RunFormat(
            tuple(from_windows(found.get(name, "")) for name in LANGUAGE_ATTRIBUTES),
            bool(found["vanish"]),
            tuple(bool(found.get(name)) for name in "ibu"),
            bool(found.get("cs") or found.get("rtl")),
            by_style,
        )

    def _inherited(self, name: str | None) -> _Properties:
        found: _Properties = {}
        seen = set()
        while name and name in self._styles and name not in seen:
            seen.add(name)
            style = self._styles[name]
            found = self._own(style.find(self._w + "rPr")) | found
            name = value_of(style, self._w, "basedOn")
        return found

    def _own(self, properties: Node | None) -> _Properties:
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
    child = None if parent is None else next(parent.iterchildren(w + name), None)
    return None if child is None else child.get(w + "val")
