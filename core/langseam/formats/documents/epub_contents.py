"""Reads how a book's table of contents nests its chapters."""

from urllib.parse import unquote

from langseam.formats.shared.archive import Node, entry_name

_EPUB_TYPE = "{http://www.idpf.org/2007/ops}type"


def chapter_depths(contents: Node, name: str) -> dict[str, int]:
    """Returns the depth, from 0, at which a table of contents first lists each of the archive's entries.

    Args:
        contents: The root of an EPUB 3 navigation document, or of an EPUB 2 NCX file.
        name: That file's own entry, from which its links start.
    """
    tables = [each for each in contents.iterfind(".//{*}nav") if "toc" in each.get(_EPUB_TYPE, "").split()]
    links = [(link.get("href", ""), link, "{*}li") for each in tables for link in each.iterfind(".//{*}a")]
    links += [
        (link.get("src", ""), link, "{*}navPoint") for link in contents.iterfind(".//{*}navPoint/{*}content")
    ]
    depths: dict[str, int] = {}
    for target, link, level in links:
        depth = max(len([*link.iterancestors(level)]) - 1, 0)
        depths.setdefault(entry_name(name, unquote(target.partition("#")[0])), depth)
    return depths
