"""Reads and copies the zip files that hold Word, Excel, ODT and EPUB documents, all in memory."""

import posixpath
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from langseam.formats.errors import Unreadable

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_MARKUP_BYTES = 200_000_000
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # how Office's old formats start, and its encrypted files

Node = etree._Element

_COMPRESSION_LEVEL = 2  # zlib's level: prose is 8% larger than with the usual 6, in about a third of the time
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, NotImplementedError, OverflowError)


class Archive:
    """An open zip file, which refuses encrypted entries, paths that lead outside it, and huge contents.

    `open_archive` makes one.
    """

    def __init__(self, file: ZipFile, outer: "Archive | None") -> None:
        self._file = file
        self._outermost: Archive = outer._outermost if outer else self
        self._markup_bytes = 0
        entries = file.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise Unreadable("it is password-protected: save a copy without the password")
        # These formats allow no other method, and the others unpack without bound.
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise BadZipFile("unknown compression")
        if any(".." in entry.filename.replace("\\", "/").split("/") for entry in entries):
            raise BadZipFile("a path in it leads outside it")
        check_unpacked_size(sum(entry.file_size for entry in entries), MAX_UNPACKED_BYTES)

    def __contains__(self, name: str) -> bool:
        return name in self._file.NameToInfo

    @property
    def names(self) -> list[str]:
        return self._file.namelist()

    def markup(self, name: str) -> bytes:
        """Returns the content of the entry `name`, and counts its size towards MAX_MARKUP_BYTES."""
        entry = self._file.getinfo(name)
        self._outermost._markup_bytes += entry.file_size
        check_unpacked_size(self._outermost._markup_bytes, MAX_MARKUP_BYTES)
        return self._unpacked(entry)

    def tree(self, name: str) -> Node:
        """Returns the root element of the XML entry `name`."""
        return parse_xml(self.markup(name))

    def copy(self, changed: Mapping[str, bytes]) -> bytes:
        """Returns the zip file with the `changed` contents, by entry. Order, dates and methods are kept."""
        if not changed:
            assert isinstance(self._file.fp, BytesIO)
            return self._file.fp.getvalue()
        output = BytesIO()
        with ZipFile(output, "w") as written:
            written.comment = self._file.comment
            for entry in self._file.infolist():
                content = changed.get(entry.filename) or self._unpacked(entry)
                written.writestr(copy(entry), content, compresslevel=_COMPRESSION_LEVEL)
        return output.getvalue()

    def _unpacked(self, entry: ZipInfo) -> bytes:
        # With a size given, an entry that understates its own is never unpacked past it.
        with self._file.open(entry) as part:
            return part.read(entry.file_size + 1)


@contextmanager
def open_archive(content: bytes, kind: str, outer: Archive | None = None) -> Iterator[Archive]:
    """Opens a zip file, and turns any damage that is found while it is open into Unreadable.

    Args:
        content: The file's bytes.
        kind: What messages call the format, such as "a Word file".
        outer: The archive that holds this one, if any. The two share one limit on their markup.
    """
    try:
        with _open_zip(content) as file:
            yield Archive(file, outer)
    except etree.XMLSyntaxError as error:
        cause = "it is nested too deeply" if "depth" in str(error) else f"it is damaged ({error.msg})"
        raise Unreadable(cause) from error
    except _DAMAGE as error:
        cause = str(error).strip('"')  # a KeyError quotes its message
        raise Unreadable(f"it is damaged, or not {kind} ({cause})") from error


def _open_zip(content: bytes) -> ZipFile:
    """Tries UTF-8 for the names first, since the `zip` command uses it without saying so."""
    try:
        return ZipFile(BytesIO(content), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(BytesIO(content))


def parse_xml(markup: bytes) -> Node:
    """Returns the root element of the XML `markup`. No entity is expanded, and nothing is fetched."""
    return etree.fromstring(markup, etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True))


def serialise_xml(root: Node) -> bytes:
    """Returns the XML document of `root` in UTF-8, with a declaration."""
    return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True, standalone=True)


def entry_name(referrer: str, target: str) -> str:
    """Returns the entry that the link `target` in the entry `referrer` leads to, within the archive."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(referrer), target)).lstrip("/")


def check_unpacked_size(size: int, limit: int) -> None:
    """Raises Unreadable if a file's unpacked `size` is more than `limit`. Both are in bytes."""
    if size > limit:
        raise Unreadable(f"it unpacks to more than the limit of {limit / 1e6:,.0f} MB")
