"""Files that are compressed with gzip, which are read as the file within them."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePath
from typing import BinaryIO, cast

from langseam.formats.errors import Unreadable
from langseam.formats.registry import MAX_FILE_BYTES

SUFFIX = ".gz"

_MAGIC = b"\x1f\x8b\x08"
_GZIP_FRAMING = 16 + zlib.MAX_WBITS


def inner_name(path: str | PurePath) -> PurePath:
    """The name without any ".gz"."""
    path = PurePath(path)
    return path.with_suffix("") if path.suffix.lower() == SUFFIX else path


@contextmanager
def open_unpacked(path: str | Path) -> Iterator[BinaryIO]:
    """Open a regular file for reading, and unpack it on the way if it is compressed."""
    with Path(path).open("rb") as file, _damage_reported():
        yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if file.peek().startswith(_MAGIC) else file


def unpacked(content: bytes, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """The file within `content`, or `content` itself if it is not compressed."""
    if not content.startswith(_MAGIC):
        return content
    with _damage_reported(), gzip.GzipFile(fileobj=BytesIO(content)) as file:
        # Its size is found first, so that a file past the limit is refused without being held in memory.
        if file.seek(max_bytes + 1) > max_bytes:
            raise Unreadable(f"it unpacks to more than the limit of {max_bytes / 1e6:,.0f} MB")
        file.seek(0)
        return file.read()


def packed_for(path: str | PurePath, pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The pieces of a file, compressed if its name ends with ".gz"."""
    if PurePath(path).suffix.lower() != SUFFIX:
        yield from pieces
        return
    compressor = zlib.compressobj(wbits=_GZIP_FRAMING)
    yield from map(compressor.compress, pieces)
    yield compressor.flush()


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Unreadable(f"it is a damaged gzip file ({error})") from error
