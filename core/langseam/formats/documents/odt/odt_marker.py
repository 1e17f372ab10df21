"""Each stretch goes into a new span, whose automatic style sets nothing but the language."""

import re
from collections.abc import Iterator

from langseam.formats.documents.mark_placement import plan, written
from langseam.formats.documents.mark_plan import Wanted
from langseam.formats.documents.odt.odt_reader import OdtDocument, Part, open_package
from langseam.formats.documents.odt.odt_styles import NAMESPACES, language_attributes
from langseam.formats.documents.proofing import is_chosen, is_written_in
from langseam.formats.shared.patching import Edit, edited
from langseam.formats.source import Work


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    assert work.source.original is not None
    with open_package(work.source.original) as archive:
        document = OdtDocument(archive)
        wanted = Wanted(work, document.builder.text, document.declared, replace, document.defaults)
        changed = {}
        for name, part in document.parts.items():
            for run in part.runs:
                run.element.kept = is_chosen(run.element.language or "", (wanted.main, *document.defaults))
            if edits := [*_edits(part, wanted)]:
                changed[name] = edited(part.markup, edits).encode()
        yield archive.copy(changed)


def _edits(part: Part, wanted: Wanted) -> Iterator[Edit]:
    text = part.prefixes.get("text", "text")
    styles = {}
    for wrap in plan(part.markup, part.runs, wanted, "")[1]:
        if not is_written_in(wrap.language, part.markup[wrap.start : wrap.end]):
            continue
        name = f"langseam-{wrap.language}"
        if name not in part.styles:
            styles[name] = wrap.language
        yield wrap.start, wrap.start, f'<{text}:span {text}:style-name="{name}">'
        yield wrap.end, wrap.end, f"</{text}:span>"
    if styles:
        yield _added(part, "".join(_style(part, name, tag) for name, tag in styles.items()))


def _style(part: Part, name: str, tag: str) -> str:
    lacking = {
        f"xmlns:{each}": NAMESPACES[each] for each in ("style", "fo") if part.prefixes.get(each) != each
    }
    return (
        f'<style:style{written(lacking)} style:name="{name}" style:family="text">'
        f"<style:text-properties{written(language_attributes(tag))}/></style:style>"
    )


def _added(part: Part, styles: str) -> Edit:
    office = part.prefixes.get("office", "office")
    holder = f"{office}:automatic-styles"
    if found := re.search(f"</{holder}\\s*>", part.markup):
        return found.start(), found.start(), styles
    found = re.search(f"<{holder}\\s*/>|(?=<{office}:(?:body|master-styles))", part.markup)
    assert found
    return *found.span(), f"<{holder}>{styles}</{holder}>"
