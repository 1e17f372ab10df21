"""The inside of a Word file, shared by its reader and its exporter so that their offsets agree.

It uses lxml directly, since python-docx reaches neither notes nor text boxes, and rewrites every part.
"""

import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from langseam.formats.errors import Unreadable

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_MARKUP_BYTES = 200_000_000

Element = etree._Element
# The pieces of a paragraph's text, each with the child of a run that holds it.
Paragraph = list[tuple[Element, str]]

_READING_ORDER = ("header", "document", "footnotes", "endnotes", "footer")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "‑", "softHyphen": "\xad"}
# Tab stops, tracked deletions, ruby guides, and the second copy of a text box for older programs.
_NOT_TEXT = ("pPr", "del", "moveFrom", "rt")
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


@contextmanager
def open_package(content: bytes) -> Iterator[ZipFile]:
    if content.startswith(_COMPOUND_FILE):
        raise Unreadable("it is password-protected, or in the old .doc format: save a plain .docx copy")
    try:
        with ZipFile(BytesIO(content)) as package:
            _check(package.infolist())
            yield package
    except etree.XMLSyntaxError as error:
        cause = "it is nested too deeply" if "depth" in str(error) else f"it is damaged ({error.msg})"
        raise Unreadable(f"cannot read this Word file: {cause}") from error
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        NotImplementedError,
        OverflowError,
    ) as error:
        raise Unreadable(f"it is damaged, or not a Word file ({str(error).strip(chr(34))})") from error


def _check(entries: list[ZipInfo]) -> None:
    if any(entry.flag_bits & 1 for entry in entries):
        raise Unreadable("it is password-protected: save a copy without the password")
    # Word uses no other method, and the others unpack without bound.
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise Unreadable("it is damaged, or not a Word file (unknown compression)")
    _within(MAX_UNPACKED_BYTES, entries)


def _within(limit: int, entries: list[ZipInfo]) -> None:
    if sum(entry.file_size for entry in entries) > limit:
        raise Unreadable(f"it unpacks to more than the limit of {limit / 1e6:,.0f} MB")


def unpacked(package: ZipFile, entry: ZipInfo) -> bytes:
    # With a size given, an entry that understates its own is never unpacked past it.
    with package.open(entry) as part:
        return part.read(entry.file_size + 1)


def parse(package: ZipFile, name: str) -> Element:
    entry = package.getinfo(name)
    _within(MAX_MARKUP_BYTES, [entry])
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    root = etree.fromstring(unpacked(package, entry), parser)
    if root.getroottree().docinfo.internalDTD is not None:
        raise Unreadable("it declares XML entities, which no Word file does")
    return root


def text_parts(package: ZipFile) -> list[str]:
    """The names of the parts that hold text, in reading order."""
    main = _related(package, "").get("officeDocument", ["word/document.xml"])[0]
    related = _related(package, main) | {"document": [main]}
    names = list(dict.fromkeys(name for kind in _READING_ORDER for name in related.get(kind, [])))
    _within(MAX_MARKUP_BYTES, [package.getinfo(name) for name in names])
    return names


def _related(package: ZipFile, part: str) -> dict[str, list[str]]:
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", name + ".rels")
    related: dict[str, list[str]] = {}
    if listing in package.NameToInfo:
        for link in parse(package, listing):
            target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
            if link.get("TargetMode") != "External":
                related.setdefault(link.get("Type", "").rpartition("/")[2], []).append(target)
    return {kind: sorted(names, key=lambda name: (len(name), name)) for kind, names in related.items()}


def namespace(element: Element) -> str:
    """The prefix of its tag, which differs between transitional and strict files."""
    return element.tag[: element.tag.find("}") + 1]


def paragraphs(root: Element) -> Iterator[Paragraph]:
    """Each is one line of the text. A text box follows the paragraph that holds it."""
    w = namespace(root)
    kind = root.tag.removeprefix(w)
    if kind not in ("document", "hdr", "ftr", "footnotes", "endnotes"):
        raise Unreadable("it is not a Word file, but another kind of Office file")
    characters = {w + name: character for name, character in _CHARACTERS.items()}
    paragraph_tag, text_tag = w + "p", w + "t"
    tags = [paragraph_tag, text_tag, _FALLBACK, *characters, *(w + name for name in _NOT_TEXT)]
    walk = etree.iterwalk(root, ("start", "end"), tag=tags)
    found: list[Paragraph] = []
    nested: list[Paragraph] = []
    for event, element in walk:
        tag = element.tag
        if tag == paragraph_tag:
            if event == "start":
                nested.append([])
                found.append(nested[-1])
            elif nested.pop() is found[0]:
                # Unused headers and the rules above notes are empty paragraphs that no reader sees.
                yield from found if kind == "document" else filter(None, found)
                found = []
        elif event == "end":
            continue
        elif tag != text_tag and tag not in characters:
            walk.skip_subtree()
        elif nested:
            nested[-1].append((element, characters.get(tag) or element.text or ""))
