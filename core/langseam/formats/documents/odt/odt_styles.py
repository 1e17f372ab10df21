"""Resolves the styles of an ODT file, as far as they set a language, emphasis or hidden text."""

from collections.abc import Iterable
from typing import NamedTuple

from langseam.formats.documents.proofing import script_family, with_region
from langseam.formats.shared.archive import Node

NAMESPACES = {
    prefix: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
    for prefix, name in {
        "office": "office",
        "style": "style",
        "text": "text",
        "fo": "xsl-fo-compatible",
    }.items()
}
_STYLE = f"{{{NAMESPACES['style']}}}"
# The prefix and suffix of the language attributes of each script family, as in style:language-asian.
_LANGUAGE_AFFIXES = (("fo", ""), ("style", "-asian"), ("style", "-complex"))


class TextFormat(NamedTuple):
    """The formatting that a style sets. A field that is None is inherited from the surrounding text."""

    languages: tuple[str | None, ...] = (None, None, None)  # for each family of scripts
    hidden: bool | None = None
    emphatic: bool | None = None

    def over(self, outer: "TextFormat") -> "TextFormat":
        """Returns this format with its unset fields taken from `outer`."""
        return TextFormat(
            tuple(own or other for own, other in zip(self.languages, outer.languages, strict=True)),
            outer.hidden if self.hidden is None else self.hidden,
            outer.emphatic if self.emphatic is None else self.emphatic,
        )


class OdtStyles:
    """The styles that are children of the elements in `containers`. Of two with one name, the later wins."""

    def __init__(self, containers: Iterable[Node]) -> None:
        self._styles = {
            (style.get(_STYLE + "family"), style.get(_STYLE + "name")): style
            for container in containers
            for style in container.iterchildren(_STYLE + "style", _STYLE + "default-style")
        }
        self._formats: dict[tuple[str, str | None], TextFormat] = {}
        self.default = self.format("paragraph", "Standard").over(self.format("paragraph", None))

    def __contains__(self, name: str) -> bool:
        return ("text", name) in self._styles

    def format(self, kind: str, name: str | None) -> TextFormat:
        """Returns the format of a style, with what it inherits from its parent styles.

        `kind` is "paragraph" or "text". `name` is the style's name, or None for that kind's default style.
        """
        key = (kind, name)
        if key not in self._formats:
            found, seen = TextFormat(), set()
            while (style := self._styles.get((kind, name))) is not None and name not in seen:
                seen.add(name)
                found = found.over(_own_format(style))
                if (name := style.get(_STYLE + "parent-style-name")) is None:
                    break
            self._formats[key] = found
        return self._formats[key]


def _own_format(style: Node) -> TextFormat:
    properties = style.find(_STYLE + "text-properties")
    items = () if properties is None else properties.items()
    found = {str(name).rpartition("}")[2]: str(value) for name, value in items}
    emphases = [
        found[name] for name in ("font-style", "font-weight", "text-underline-style") if name in found
    ]
    return TextFormat(
        tuple(_language(found, ending) for _, ending in _LANGUAGE_AFFIXES),
        found["display"] == "none" if "display" in found else None,
        any(each not in ("normal", "none") for each in emphases) if emphases else None,
    )


def _language(found: dict[str, str], ending: str) -> str | None:
    subtags = [found.get(name + ending, "none") for name in ("language", "script", "country")]
    spelt = "-".join(each for each in subtags if each != "none") if subtags[0] != "none" else None
    return found.get("rfc-language-tag" + ending, spelt)


def language_attributes(tag: str) -> dict[str, str]:
    """Returns the text properties that set the language `tag`.

    The country is always given, if only as "none", since it would otherwise be inherited.
    """
    prefix, ending = _LANGUAGE_AFFIXES[script_family(tag)]
    language, *rest = (tag := with_region(tag)).split("-")
    country = next((each for each in rest if len(each) == 2), "none")
    found = {f"{prefix}:language{ending}": language, f"{prefix}:country{ending}": country}
    if script := next((each for each in rest if len(each) == 4), None):
        found[f"{prefix}:script{ending}"] = script
    if set(rest) - {country}:
        found[f"style:rfc-language-tag{ending}"] = tag
    return found
