"""Reads and writes files that are compressed with gzip, as if they were the file within."""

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
    """Returns `path` without any final ".gz"."""
    path = PurePath(path)
    return path.with_suffix("") if path.suffix.lower() == SUFFIX else path


@contextmanager
def open_decompressed(path: str | Path) -> Iterator[BinaryIO]:
    """Opens the regular file at `path` for reading, and decompresses it on the way if need be."""
    with Path(path).open("rb") as file, _reporting_damage():
        yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if file.peek().startswith(_MAGIC) else file


def decompress(content: bytes, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """Returns `content`, decompressed if need be. It is refused if it unpacks to more than `max_bytes`."""
    if not content.startswith(_MAGIC):
        return content
    with _reporting_damage(), gzip.GzipFile(fileobj=BytesIO(content)) as file:
        # Its size is found first, so that a file past the limit is refused without being held in memory.
        if file.seek(max_bytes + 1) > max_bytes:
            raise Unreadable(f"it unpacks to more than the limit of {max_bytes / 1e6:,.0f} MB")
        file.seek(0)
        return file.read()


def compress_for(path: str | PurePath, pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Yields the `pieces` of a file, compressed if `path` ends with ".gz"."""
    if PurePath(path).suffix.lower() != SUFFIX:
        yield from pieces
        return
    compressor = zlib.compressobj(wbits=_GZIP_FRAMING)
    yield from map(compressor.compress, pieces)
    yield compressor.flush()


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Unreadable(f"it is a damaged gzip file ({error})") from error
