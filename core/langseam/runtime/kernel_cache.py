"""Compiled kernels on disk, in files that several processes can write at once.

Numba numbers a kernel's files and lists them in an index. Two processes can take the same number, and the
index then pairs one signature with another's code. Here each file is named after its signature instead.
"""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

import numba
from numba.core.serialize import dumps

from langseam.errors import FileError
from langseam.runtime.safe_write import atomic_write
from langseam.runtime.source_digest import digest_of_code, digest_of_files


class KernelFiles:
    """Takes the place of Numba's IndexDataCacheFile. A stale, damaged or unreadable file counts as absent."""

    def __init__(self, folder: str, function: Callable[..., Any]) -> None:
        self._folder, self._name = Path(folder), f"{function.__module__}.{function.__qualname__}"
        self._source = Path(function.__code__.co_filename)
        self._digest_of_files = digest_of_files(self._source)

    def load(self, key: tuple[Any, ...]) -> object:
        """Return the compiled kernel that is stored under Numba's `key`, or None.

        If only comments or docstrings have changed, the file's header is updated, so that the next load is
        quick.
        """
        try:
            header, _, content = self._path(key).read_bytes().partition(b"\n")
        except OSError:
            return None
        checksum, _, digests = header.decode("ascii", "replace").partition(" ")
        files, _, code = digests.partition(" ")
        if checksum != _checksum(content):
            return None
        # The code is parsed only after some file has changed.
        if files != self._digest_of_files:
            if code != digest_of_code(self._source):
                return None
            self._write(key, content)
        saved_key, compiled = pickle.loads(content)
        return compiled if saved_key == _without_bytecode(key) else None

    def save(self, key: tuple[Any, ...], compiled: object) -> None:
        """Store a `compiled` kernel under Numba's `key`. A failure to write is ignored."""
        self._write(key, dumps((_without_bytecode(key), compiled)))

    def _write(self, key: tuple[Any, ...], content: bytes) -> None:
        with suppress(OSError, FileError):  # the disk is full or read-only, so the next run compiles too
            header = f"{_checksum(content)} {self._digest_of_files} {digest_of_code(self._source)}\n"
            self._folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(self._path(key)) as file:
                file.writelines([header.encode(), content])

    def _path(self, key: tuple[Any, ...]) -> Path:
        digest = sha256(repr((_without_bytecode(key), sys.implementation.cache_tag)).encode()).hexdigest()
        return self._folder / f"{self._name}.{digest[:16]}.nbc"


def _checksum(content: bytes) -> str:
    """A checksum that differs if the content is damaged, or was written by another version of Numba."""
    return f"{numba.__version__}:{crc32(content)}"


def _without_bytecode(key: tuple[Any, ...]) -> tuple[Any, ...]:
    """The signature, the processor and any closure. A new docstring would change the bytecode's hash."""
    signature, processor, (_, closure) = key
    return signature, processor, closure
