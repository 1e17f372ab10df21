"""Marks TEI with `xml:lang`, on an element that holds just the stretch or else on a new `<foreign>`."""

from collections.abc import Iterator

from langseam.formats.documents.mark_placement import attribute_edits, place_marks
from langseam.formats.documents.mark_plan import MarkPlan
from langseam.formats.documents.xml.tei_reader import TeiDocument
from langseam.formats.errors import Unreadable
from langseam.formats.shared.patching import Edit, patch_bytes
from langseam.formats.source import Work


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """Yields a copy of the TEI file of `work` with language marks. `replace` overrules the author's marks."""
    content = work.source.original
    assert content is not None
    document, encoding = TeiDocument.parse(content, work.source.encoding)
    if document.is_p4:
        raise Unreadable("it is in TEI P4, which has no xml:lang: convert it to P5 to have it marked")
    plan = MarkPlan(work, document.builder.text, document.declared, replace)
    yield patch_bytes(content, encoding, _edits(document, plan))


def _edits(document: TeiDocument, plan: MarkPlan) -> Iterator[Edit]:
    markup = document.markup
    element_marks, wraps = place_marks(markup, document.runs, plan, plan.background)
    languages = dict.fromkeys(document.undeclared_texts if plan.background else (), plan.background)
    languages |= {element: language for element, language, _ in element_marks}
    for element, language in languages.items():
        yield from attribute_edits(markup, element, {"xml:lang": language})
    for element, language, _, start, end in wraps:
        name = element.name[: element.name.find(":") + 1] + "foreign"
        yield start, start, f'<{name} xml:lang="{language}">'
        yield end, end, f"</{name}>"
