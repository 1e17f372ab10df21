"""ELAN's .eaf. Each chosen tier gains a dependent one that names its annotations' languages."""

from collections.abc import Iterator

from lxml import etree

from langseam.formats.archive import Node
from langseam.formats.errors import Unreadable
from langseam.formats.source import Source, Work
from langseam.formats.transcripts import tiers
from langseam.formats.transcripts.tiers import SUFFIX, Annotation, Tier

_TYPE, _ASSOCIATION = "langseam", "Symbolic_Association"
# The schema fixes the order of the document's children.
_BEFORE_CONSTRAINTS = ("TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")


def read(content: bytes, _encoding: str | None, tier: str | None = None) -> Source:
    chosen = tiers.choose(_tiers(_parsed(content)), tier)
    return Source.built(tiers.build(chosen), choices={"tier": tier} if tier else {})


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    root = _parsed(work.source.original or b"")
    chosen = tiers.choose(_tiers(root), work.source.choices.get("tier"))
    languages = tiers.languages(work, chosen)
    earlier = {each.get("TIER_ID"): each for each in root.iterchildren("TIER")}
    for tier in chosen:
        old = earlier.get(tier.name + SUFFIX)
        if old is not None and not replace:
            continue
        new = _language_tier(tier, languages)
        if old is None:
            _add(root, new, after=("TIER",))
        else:
            new.tail = old.tail
            root.replace(old, new)
        _declare_type(root)
    yield etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"


def _parsed(content: bytes) -> Node:
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"it is damaged, or not an ELAN file ({error.msg})") from error
    if root.tag != "ANNOTATION_DOCUMENT" or root.getroottree().docinfo.internalDTD is not None:
        raise Unreadable("it is not an ELAN file, but other XML")
    return root


def _tiers(root: Node) -> list[Tier]:
    starts = _starts(root)
    labels = {
        (tier.get("TIER_ID"), each.get("ANNOTATION_REF")): each.findtext("ANNOTATION_VALUE") or ""
        for tier in root.iterchildren("TIER")
        if tier.get("TIER_ID", "").endswith(SUFFIX)
        for each in tier.iter("REF_ANNOTATION")
    }
    found = []
    for tier in root.iterchildren("TIER"):
        name, language = tier.get("TIER_ID", ""), tier.get("LANG_REF", "")
        annotations = []
        for each in tier.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"):
            key, text = each.get("ANNOTATION_ID", ""), each.findtext("ANNOTATION_VALUE") or ""
            label = labels.get((name + SUFFIX, key), language)
            annotations.append(Annotation(key, starts[key], text, label, each.get("ANNOTATION_REF", "")))
        found.append(
            Tier(name, annotations, tier.get("PARTICIPANT", ""), tier.get("LINGUISTIC_TYPE_REF", ""))
        )
    return found


def _starts(root: Node) -> dict[str, int]:
    """When each annotation starts. One that has no time of its own takes that of the one it refers to."""
    slots, time = {}, 0
    for slot in root.iter("TIME_SLOT"):
        value = slot.get("TIME_VALUE", "")
        # A slot that is not aligned lies after the one before.
        slots[slot.get("TIME_SLOT_ID")] = time = int(value) if value.isdecimal() and len(value) < 15 else time
    starts = {
        each.get("ANNOTATION_ID", ""): slots.get(each.get("TIME_SLOT_REF1"), 0)
        for each in root.iter("ALIGNABLE_ANNOTATION")
    }
    parents = {
        each.get("ANNOTATION_ID", ""): each.get("ANNOTATION_REF", "") for each in root.iter("REF_ANNOTATION")
    }
    for key in [*parents]:
        line = [key]
        while line[-1] in parents:
            line.append(parents.pop(line[-1]))
        starts |= dict.fromkeys(line, starts.get(line[-1], 0))
    return starts


def _language_tier(tier: Tier, languages: dict[tuple[str, str], str]) -> Node:
    element = etree.Element("TIER", LINGUISTIC_TYPE_REF=_TYPE, PARENT_REF=tier.name)
    if tier.participant:
        element.set("PARTICIPANT", tier.participant)
    element.set("TIER_ID", tier.name + SUFFIX)
    for key, *_ in tier.annotations:
        if language := languages.get((tier.name, key)):
            holder = etree.SubElement(element, "ANNOTATION")
            # ELAN numbers its own from a counter in the header, so they will never clash with these.
            reference = etree.SubElement(
                holder, "REF_ANNOTATION", ANNOTATION_ID=key + SUFFIX, ANNOTATION_REF=key
            )
            etree.SubElement(reference, "ANNOTATION_VALUE").text = language
    etree.indent(element, "    ", level=1)
    return element


def _declare_type(root: Node) -> None:
    if root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{_TYPE}']") is None:
        attributes = {"CONSTRAINTS": _ASSOCIATION, "GRAPHIC_REFERENCES": "false", "LINGUISTIC_TYPE_ID": _TYPE}
        _add(
            root,
            etree.Element("LINGUISTIC_TYPE", attributes, TIME_ALIGNABLE="false"),
            _BEFORE_CONSTRAINTS[:2],
        )
    if root.find(f"CONSTRAINT[@STEREOTYPE='{_ASSOCIATION}']") is None:
        _add(root, etree.Element("CONSTRAINT", STEREOTYPE=_ASSOCIATION), _BEFORE_CONSTRAINTS)


def _add(root: Node, element: Node, after: tuple[str, ...]) -> None:
    last = [each for each in root if each.tag in after][-1]
    root.insert(root.index(last) + 1, element)
    element.tail, last.tail = last.tail, root.text
