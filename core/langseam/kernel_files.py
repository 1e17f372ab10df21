"""Compiled kernels on disk, in files that several processes can write at once.

Numba numbers a kernel's files and lists them in an index. Two processes can take the same number, and the
index then pairs one signature with another's code. Here each file is named after its signature instead.
"""

import pickle
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

import numba
from numba.core.serialize import dumps

from langseam.atomic import atomic_write
from langseam.errors import FileError


class KernelFiles:
    """Takes the place of Numba's IndexDataCacheFile. A stale, damaged or unreadable file counts as absent."""

    def __init__(self, folder: str, name: str, sources_hash: str) -> None:
        self._folder, self._name = Path(folder), name
        self._stamp = f"{numba.__version__} {sources_hash}"

    def load(self, key: tuple[Any, ...]) -> object:
        try:
            header, _, content = self._path(key).read_bytes().partition(b"\n")
        except OSError:
            return None
        if header != self._header(content):
            return None
        saved_key, compiled = pickle.loads(content)
        return compiled if saved_key == key else None

    def save(self, key: tuple[Any, ...], compiled: object) -> None:
        content = dumps((key, compiled))
        with suppress(OSError, FileError):  # the disk is full or read-only, so the next run compiles too
            self._folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(self._path(key)) as file:
                file.writelines([self._header(content), b"\n", content])

    def _path(self, key: tuple[Any, ...]) -> Path:
        signature, processor, *_ = key
        digest = sha256(repr((signature, processor)).encode()).hexdigest()
        return self._folder / f"{self._name}.{digest[:16]}.nbc"

    def _header(self, content: bytes) -> bytes:
        return f"{self._stamp} {crc32(content)}".encode()
