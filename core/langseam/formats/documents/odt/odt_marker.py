"""Marks an ODT file. Each stretch goes into a new span, whose automatic style sets only the language."""

import re
from collections.abc import Iterator

from langseam.formats.documents.mark_placement import format_attributes, place_marks
from langseam.formats.documents.mark_plan import MarkPlan
from langseam.formats.documents.odt.odt_reader import OdtDocument, OdtPart, open_package
from langseam.formats.documents.odt.odt_styles import NAMESPACES, language_attributes
from langseam.formats.documents.proofing import is_authors_choice, is_written_in
from langseam.formats.shared.patching import Edit, apply_edits
from langseam.formats.source import Work


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """Yields a copy of the ODT file of `work` with language marks. `replace` overrules the author's marks."""
    assert work.source.original is not None
    with open_package(work.source.original) as archive:
        document = OdtDocument(archive)
        plan = MarkPlan(work, document.builder.text, document.declared, replace, document.defaults)
        changed = {}
        for name, part in document.parts.items():
            for run in part.runs:
                run.element.by_author = is_authors_choice(
                    run.element.language or "", (plan.main_language, *document.defaults)
                )
            if edits := [*_edits(part, plan)]:
                changed[name] = apply_edits(part.markup, edits).encode()
        yield archive.copy(changed)


def _edits(part: OdtPart, plan: MarkPlan) -> Iterator[Edit]:
    text = part.prefixes.get("text", "text")
    styles = {}
    for wrap in place_marks(part.markup, part.runs, plan, "")[1]:
        if not is_written_in(wrap.language, part.markup[wrap.start : wrap.end]):
            continue
        name = f"langseam-{wrap.language}"
        if name not in part.styles:
            styles[name] = wrap.language
        yield wrap.start, wrap.start, f'<{text}:span {text}:style-name="{name}">'
        yield wrap.end, wrap.end, f"</{text}:span>"
    if styles:
        yield _insert_styles(part, "".join(_style_markup(part, name, tag) for name, tag in styles.items()))


def _style_markup(part: OdtPart, name: str, tag: str) -> str:
    lacking = {
        f"xmlns:{each}": NAMESPACES[each] for each in ("style", "fo") if part.prefixes.get(each) != each
    }
    return (
        f'<style:style{format_attributes(lacking)} style:name="{name}" style:family="text">'
        f"<style:text-properties{format_attributes(language_attributes(tag))}/></style:style>"
    )


def _insert_styles(part: OdtPart, styles: str) -> Edit:
    """Returns the edit that adds `styles` to the part's automatic styles, making that element if needed."""
    office = part.prefixes.get("office", "office")
    holder = f"{office}:automatic-styles"
    if found := re.search(f"</{holder}\\s*>", part.markup):
        return found.start(), found.start(), styles
    found = re.search(f"<{holder}\\s*/>|(?=<{office}:(?:body|master-styles))", part.markup)
    assert found
    return *found.span(), f"<{holder}>{styles}</{holder}>"
