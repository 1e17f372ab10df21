"""Reads and marks ELAN's .eaf files. Marking gives each tier that is read a dependent tier of languages."""

from collections.abc import Iterator

from lxml import etree

from langseam.formats.corpora.transcripts import tiers
from langseam.formats.corpora.transcripts.tier_choice import build_chosen, choose
from langseam.formats.corpora.transcripts.tiers import SUFFIX, Annotation, Label, Tier
from langseam.formats.errors import Unreadable
from langseam.formats.shared.archive import Node
from langseam.formats.source import Source, Work

_TYPE, _ASSOCIATION = "langseam", "Symbolic_Association"
_ANNOTATIONS = ("ALIGNABLE_ANNOTATION", "REF_ANNOTATION")
# The schema fixes the order of the document's children.
_UP_TO_TYPES = ("TIER", "LINGUISTIC_TYPE")
_UP_TO_CONSTRAINTS = (*_UP_TO_TYPES, "LOCALE", "LANGUAGE", "CONSTRAINT")


def read(content: bytes, _encoding: str | None, tier: str | None = None) -> Source:
    """Reads the speech in `content`. `tier` names the tiers to read, as for `tier_choice.choose`."""
    builder = build_chosen(_tiers(_parse(content)), tier)
    return Source.from_builder(builder, choices={"tier": tier} if tier else {})


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """Yields the file of `work` with a language tier for each tier that was read.

    A language tier that is already there takes only the user's corrections, unless `replace` is set.
    """
    root = _parse(work.source.original or b"")
    every = _tiers(root)
    chosen = choose(every, work.source.choices.get("tier"))
    labels = tiers.labels(work, chosen)
    earlier = {
        tier.name: (element, tier) for element, tier in zip(root.iterchildren("TIER"), every, strict=True)
    }
    for tier in chosen:
        old = earlier.get(tier.name + SUFFIX)
        if old and not replace:
            _amend(*old, tier, labels[tier.name], root)
            continue
        new = _language_tier(tier, labels[tier.name])
        if old:
            new.tail = old[0].tail
            root.replace(old[0], new)
        else:
            _add(root, new, after=("TIER",))
        _declare_type(root)
    yield etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"


def _parse(content: bytes) -> Node:
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"it is damaged, or not an ELAN file ({error.msg})") from error
    if root.tag != "ANNOTATION_DOCUMENT" or root.getroottree().docinfo.internalDTD is not None:
        raise Unreadable("it is not an ELAN file, but other XML")
    return root


def _tiers(root: Node) -> list[Tier]:
    times = _times(root)
    labels = {}  # by the language tier's name, and the annotation referred to or else the label's own times
    for tier in root.iterchildren("TIER"):
        if (name := tier.get("TIER_ID", "")).endswith(SUFFIX):
            for each in tier.iter(*_ANNOTATIONS):
                target = each.get("ANNOTATION_REF") or times[each.get("ANNOTATION_ID", "")]
                labels[name, target] = _value(each)
    found = []
    for tier in root.iterchildren("TIER"):
        name, language = tier.get("TIER_ID", ""), tier.get("LANG_REF", "")
        annotations = []
        for each in tier.iter(*_ANNOTATIONS):
            key = each.get("ANNOTATION_ID", "")
            label = labels.get((name + SUFFIX, key)) or labels.get((name + SUFFIX, times[key]))
            group, inherits = each.get("ANNOTATION_REF", ""), bool(language and label is None)
            annotations.append(
                Annotation(
                    key, *times[key], _value(each), language if label is None else label, group, inherits
                )
            )
        found.append(
            Tier(name, annotations, tier.get("PARTICIPANT", ""), tier.get("LINGUISTIC_TYPE_REF", ""))
        )
    return found


def _value(annotation: Node) -> str:
    return annotation.findtext("ANNOTATION_VALUE") or ""


def _times(root: Node) -> dict[str, tuple[int, int]]:
    """Each annotation's start and end. One without times of its own takes those of the one it refers to."""
    slots, time = {}, 0
    for slot in root.iter("TIME_SLOT"):
        value = slot.get("TIME_VALUE", "")
        # A slot that is not aligned lies after the one before.
        slots[slot.get("TIME_SLOT_ID")] = time = int(value) if value.isdecimal() and len(value) < 15 else time
    times = {
        each.get("ANNOTATION_ID", ""): (
            slots.get(each.get("TIME_SLOT_REF1"), 0),
            slots.get(each.get("TIME_SLOT_REF2"), 0),
        )
        for each in root.iter("ALIGNABLE_ANNOTATION")
    }
    parents = {
        each.get("ANNOTATION_ID", ""): each.get("ANNOTATION_REF", "") for each in root.iter("REF_ANNOTATION")
    }
    for key in [*parents]:
        ancestry = [key]
        while ancestry[-1] in parents:
            ancestry.append(parents.pop(ancestry[-1]))  # popped, so that a cycle ends
        times |= dict.fromkeys(ancestry, times.get(ancestry[-1], (0, 0)))
    return times


def _language_tier(tier: Tier, labels: list[Label]) -> Node:
    element = etree.Element("TIER", LINGUISTIC_TYPE_REF=_TYPE, PARENT_REF=tier.name)
    if tier.participant:
        element.set("PARTICIPANT", tier.participant)
    element.set("TIER_ID", tier.name + SUFFIX)
    for label in labels:
        _append_label(element, label.annotation.key, label.language)
    etree.indent(element, "    ", level=1)
    return element


def _append_label(language_tier: Node, key: str, language: str) -> None:
    holder = etree.SubElement(language_tier, "ANNOTATION")
    # ELAN numbers its own from a counter in the header, so they will never clash with these.
    reference = etree.SubElement(holder, "REF_ANNOTATION", ANNOTATION_ID=key + SUFFIX, ANNOTATION_REF=key)
    etree.SubElement(reference, "ANNOTATION_VALUE").text = language


def _amend(element: Node, language_tier: Tier, tier: Tier, labels: list[Label], root: Node) -> None:
    """Writes the user's corrections into a language tier that the file already has."""
    pairs = zip(language_tier.annotations, element.iter(*_ANNOTATIONS), strict=True)
    # A label belongs to the annotation that it refers to, or else to the one with the same times.
    existing = {each.group or (each.start, each.end): node for each, node in pairs}
    takes_references = element.get("PARENT_REF") == tier.name and any(
        each.get("LINGUISTIC_TYPE_ID") == language_tier.type
        and each.get("CONSTRAINTS", "").startswith("Symbolic")
        for each in root.iterchildren("LINGUISTIC_TYPE")
    )
    for annotation, _, language in labels:
        if not language:
            continue
        node = existing.get(annotation.key, existing.get((annotation.start, annotation.end)))
        if node is not None and (value := node.find("ANNOTATION_VALUE")) is not None:
            if value.text != language:
                value.text = language
                node.attrib.pop("CVE_REF", "")  # ELAN would show that entry of the vocabulary instead
        elif node is None and takes_references:
            _append_label(element, annotation.key, language)
        else:
            raise tiers.misaligned(tier, annotation)


def _declare_type(root: Node) -> None:
    if root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{_TYPE}']") is None:
        attributes = {"CONSTRAINTS": _ASSOCIATION, "GRAPHIC_REFERENCES": "false", "LINGUISTIC_TYPE_ID": _TYPE}
        _add(root, etree.Element("LINGUISTIC_TYPE", attributes, TIME_ALIGNABLE="false"), _UP_TO_TYPES)
    if root.find(f"CONSTRAINT[@STEREOTYPE='{_ASSOCIATION}']") is None:
        _add(root, etree.Element("CONSTRAINT", STEREOTYPE=_ASSOCIATION), _UP_TO_CONSTRAINTS)


def _add(root: Node, element: Node, after: tuple[str, ...]) -> None:
    last = [each for each in root if each.tag in after][-1]
    root.insert(root.index(last) + 1, element)
    element.tail, last.tail = last.tail, root.text
