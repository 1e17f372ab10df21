"""The styles of an ODT file, as far as they give text a language, emphasis or a hiding place."""

from collections.abc import Iterable
from typing import NamedTuple

from langseam.formats.documents.proofing import family, with_region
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
# How the attributes of a language start and end, for each family of scripts.
_SPELLINGS = (("fo", ""), ("style", "-asian"), ("style", "-complex"))


class TextFormat(NamedTuple):
    """None leaves a thing as it is in the text around."""

    languages: tuple[str | None, ...] = (None, None, None)  # for each family of scripts
    hidden: bool | None = None
    emphatic: bool | None = None

    def over(self, outer: "TextFormat") -> "TextFormat":
        return TextFormat(
            tuple(own or other for own, other in zip(self.languages, outer.languages, strict=True)),
            outer.hidden if self.hidden is None else self.hidden,
            outer.emphatic if self.emphatic is None else self.emphatic,
        )


class OdtStyles:
    """`holders` are the elements whose children are styles. Of two with one name, the later stands."""

    def __init__(self, holders: Iterable[Node]) -> None:
        self._styles = {
            (style.get(_STYLE + "family"), style.get(_STYLE + "name")): style
            for holder in holders
            for style in holder.iterchildren(_STYLE + "style", _STYLE + "default-style")
        }
        self._formats: dict[tuple[str, str | None], TextFormat] = {}
        self.default = self.format("paragraph", "Standard").over(self.format("paragraph", None))

    def __contains__(self, name: str) -> bool:
        return ("text", name) in self._styles

    def format(self, kind: str, name: str | None) -> TextFormat:
        """Without a name, the default for that kind of style."""
        key = (kind, name)
        if key not in self._formats:
            found, seen = TextFormat(), set()
            while (style := self._styles.get((kind, name))) is not None and name not in seen:
                seen.add(name)
                found = found.over(_own(style))
                if (name := style.get(_STYLE + "parent-style-name")) is None:
                    break
            self._formats[key] = found
        return self._formats[key]


def _own(style: Node) -> TextFormat:
    properties = style.find(_STYLE + "text-properties")
    items = () if properties is None else properties.items()
    found = {str(name).rpartition("}")[2]: str(value) for name, value in items}
    stresses = [
        found[name] for name in ("font-style", "font-weight", "text-underline-style") if name in found
    ]
    return TextFormat(
        tuple(_language(found, ending) for _, ending in _SPELLINGS),
        found["display"] == "none" if "display" in found else None,
        any(each not in ("normal", "none") for each in stresses) if stresses else None,
    )


def _language(found: dict[str, str], ending: str) -> str | None:
    subtags = [found.get(name + ending, "none") for name in ("language", "script", "country")]
    spelt = "-".join(each for each in subtags if each != "none") if subtags[0] != "none" else None
    return found.get("rfc-language-tag" + ending, spelt)


def language_attributes(tag: str) -> dict[str, str]:
    """The text properties that give text this language. Those not given would be inherited."""
    prefix, ending = _SPELLINGS[family(tag)]
    language, *rest = (tag := with_region(tag)).split("-")
    country = next((each for each in rest if len(each) == 2), "none")
    found = {f"{prefix}:language{ending}": language, f"{prefix}:country{ending}": country}
    if script := next((each for each in rest if len(each) == 4), None):
        found[f"{prefix}:script{ending}"] = script
    if set(rest) - {country}:
        found[f"style:rfc-language-tag{ending}"] = tag
    return found
