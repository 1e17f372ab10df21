"""Marks a Word file by setting its runs' proofing languages. A run is split where the language changes."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import groupby

from lxml import etree

from langseam.formats.documents.mark_plan import Change, MarkPlan, profiles_for
from langseam.formats.documents.proofing import (
    COMPLEX,
    WESTERN,
    is_authors_choice,
    is_written_in,
    script_family,
    windows_tag,
)
from langseam.formats.documents.word.word_reader import Piece, WordDocument, namespace, open_package
from langseam.formats.documents.word.word_styles import LANGUAGE_ATTRIBUTES, RunFormat
from langseam.formats.parts import Mark
from langseam.formats.shared.archive import Node, serialise_xml
from langseam.formats.source import Work
from langseam.text.letters import LETTER

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
# The schema fixes the order of a run's properties, and these are the last.
_LAST_PROPERTIES = ("rtl", "cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath", "rPrChange")

_NodeLanguage = tuple[Node, str | None]  # a child of a run, and the language that it is to have


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """Yields a copy of the Word file of `work` with language marks.

    `replace` overrules the author's marks.
    """
    yield _marked_copy(work, replace, _missing_marks)


def copy_with_proofing_languages(work: Work) -> bytes:
    """Returns a copy of the Word file of `work` with every stretch's language set, even if it was right."""
    return _marked_copy(work, True, lambda _, plan: plan.stretches)


def language_attributes(tag: str) -> dict[str, str]:
    """Returns the attributes of Word's `lang` element that set the language `tag`."""
    return dict.fromkeys(
        (LANGUAGE_ATTRIBUTES[WESTERN], LANGUAGE_ATTRIBUTES[script_family(tag)]), windows_tag(tag)
    )


def _marked_copy(work: Work, replace: bool, choose: Callable[[WordDocument, MarkPlan], list[Mark]]) -> bytes:
    """Returns the file with the marks that `choose` selects."""
    assert work.source.original is not None
    with open_package(work.source.original) as archive:
        document = WordDocument(archive)
        plan = MarkPlan(work, document.builder.text, document.declared, replace, document.defaults)
        marks, touched = choose(document, plan), set()
        pieces = (piece for piece in document.pieces if piece.node is not None)
        # A text box's runs come after those of its paragraph, so the pieces of one run are together.
        for run, group in groupby([*pieces], lambda piece: _node(piece).getparent()):
            held = [*group]
            if run is not None and run.tag == namespace(run) + "r":
                cuts = [cut for _, each in groupby(held, _node) for cut in _split_node([*each], marks)]
                if any(language for _, language in cuts):
                    _split_run(run, cuts, held[0].format)
                    touched.add(run.getroottree().getroot())
        changed = {name: serialise_xml(root) for name, root in document.trees.items() if root in touched}
        return archive.copy(changed)


def _node(piece: Piece) -> Node:
    assert piece.node is not None
    return piece.node


def _missing_marks(document: WordDocument, plan: MarkPlan) -> list[Mark]:
    """Returns marks for the text whose proofing language is wrong, joined across the runs of a stretch."""
    joined: list[Change] = []
    usual = (plan.main_language, *document.defaults)
    for _, start, end, language, _ in document.pieces:
        for change in plan.changes(start, end, language, is_authors_choice(language, usual)):
            if not is_written_in(change.language, plan.text[change.start : change.end]):
                continue
            last = joined[-1] if joined else None
            if (
                last
                and last.stretch == change.stretch
                and not LETTER.search(plan.text, last.end, change.start)
            ):
                joined[-1] = last._replace(end=change.end)
            else:
                joined.append(change)
    return [Mark(*plan.trim(change), change.language) for change in joined]


def _split_node(pieces: list[Piece], marks: list[Mark]) -> Iterator[_NodeLanguage]:
    """Splits the node of `pieces` wherever a mark starts or ends, and yields each node with its language."""
    node, start, end = _node(pieces[0]), pieces[0].start, pieces[-1].end
    text, offset = node.text or "", start
    index = bisect_right(marks, start, key=lambda mark: mark.end)
    while offset < end:
        first, last, language = marks[index] if index < len(marks) else (end, end, "")
        inside = first <= offset
        stop = min(last if inside else first, end)
        if offset > start:
            node.addnext(node := node.makeelement(node.tag))
        if offset > start or stop < end:
            node.text = text[offset - start : stop - start]
            if not _is_drawing(node):
                node.set(_SPACE, "preserve")
        yield node, language if inside else None
        offset, index = stop, index + inside


def _is_drawing(node: Node) -> bool:
    return "drawingml" in node.tag


def _split_run(run: Node, cuts: list[_NodeLanguage], format: RunFormat) -> None:
    """Splits `run` where the language of its children changes, and sets each resulting run's language."""
    firsts = [next(group) for _, group in groupby(cuts, lambda cut: cut[1])]
    properties = run.findall(namespace(run) + "rPr")[:1]
    # From the end, so that each child moves once.
    for node, language in reversed(firsts[1:]):
        run.addnext(later := run.makeelement(run.tag))
        later.extend([*map(deepcopy, properties), node, *node.itersiblings()])
        _set_language(later, language, format)
    _set_language(run, firsts[0][1], format)


def _set_language(run: Node, tag: str | None, format: RunFormat) -> None:
    if tag is None:
        return
    w, own = namespace(run), format.languages[script_family(tag)]
    if own and profiles_for(own) == profiles_for(tag) != ():
        tag = own  # with the region that its author chose
    properties = run.find(w + "rPr")
    if properties is None:
        run.insert(0, properties := run.makeelement(w + "rPr"))
    if _is_drawing(run):
        properties.set("lang", windows_tag(tag))
        return
    # Word would go on proofing the run, and choosing its font, as a complex script.
    if format.complex and script_family(tag) != COMPLEX:
        for name in ("rtl", "cs"):
            if format.complex_by_style:
                _find_or_add_property(properties, name).set(w + "val", "0")
            else:
                etree.strip_elements(properties, w + name)
    for name, value in language_attributes(tag).items():
        _find_or_add_property(properties, "lang").set(w + name, value)


def _find_or_add_property(properties: Node, name: str) -> Node:
    """Returns the run property called `name`, adding it in the schema's order if it is missing."""
    w = namespace(properties)
    if (found := properties.find(w + name)) is None:
        later = _LAST_PROPERTIES[_LAST_PROPERTIES.index(name) + 1 :]
        indices = (
            index
            for index, each in enumerate(properties)
            if not str(each.tag).startswith(w) or each.tag.removeprefix(w) in later
        )
        properties.insert(next(indices, len(properties)), found := properties.makeelement(w + name))
    return found
