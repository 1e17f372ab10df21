"""Reads what is added to a file, as `tail -F` does."""

import codecs
import sys
from pathlib import Path
from typing import BinaryIO

from langseam.errors import FileError

MOST_AT_ONCE = 1 << 22  # bytes
_REMEMBERED = 4096  # bytes last read, which are kept to tell a file that has grown from one that was replaced


def ends_inside_a_character(path: str) -> bool:
    """Whether the file at `path` ends part of the way through a UTF-8 character."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        with Path(path).open("rb") as file:
            file.seek(max(Path(path).stat().st_size - _REMEMBERED, 0))
            decoder.decode(file.read(_REMEMBERED).lstrip(bytes(range(0x80, 0xC0))))
    except (OSError, ValueError):
        return False
    return bool(decoder.getstate()[0])


class Tail:
    """Reads the file at `path` in `encoding`, from its start and then as it grows or is rotated.

    A character that is only half written is held back until the rest of it arrives.
    """

    def __init__(self, path: str, encoding: str) -> None:
        self._path, self._encoding = Path(path), encoding
        self._file: BinaryIO | None = None
        self.behind = True  # whether the last read may have left bytes unread
        self._start_over()

    def read(self) -> str:
        """Returns the text added since the last call. A file that was replaced is read from its start."""
        try:
            # Finish the file that is open: it may have gained lines just before it was rotated away.
            text = self._read_new(self._file) if self._file and self._continues(self._file) else ""
            if self._file and self.behind:
                return text
            try:
                file = self._path.open("rb", buffering=0)
            except FileNotFoundError:  # between the two steps of a rotation
                self.behind = False
                return text
            self.close()
            self._file = file
            if not self._continues(file):
                text += self._decoder.decode(b"", True)
                self._start_over()
            return text + self._read_new(file)
        except (OSError, UnicodeError) as error:
            raise FileError(f"{self._path}: cannot follow: {getattr(error, 'strerror', error)}") from error
        finally:
            if sys.platform == "win32":  # where an open file cannot be rotated
                self.close()

    def read_past(self, known: str) -> str | None:
        """Returns the text that follows `known` in the file, or None if the file no longer starts with it."""
        done = 0
        while self.behind:
            text = self.read()
            shared = min(len(text), len(known) - done)
            if not known.startswith(text[:shared], done):
                break
            if (done := done + shared) == len(known):
                return text[shared:]
        return None

    def close(self) -> None:
        """Closes the file. The next `read` opens it again, and carries on from the same place."""
        if self._file:
            self._file.close()
        self._file = None

    def _start_over(self) -> None:
        self._decoder = codecs.getincrementaldecoder(self._encoding)("replace")
        self._position, self._last, self._begun = 0, b"", False

    def _continues(self, file: BinaryIO) -> bool:
        """Whether `file` holds the bytes that were read last, at the same position."""
        file.seek(self._position - len(self._last))
        return file.read(len(self._last)) == self._last

    def _read_new(self, file: BinaryIO) -> str:
        file.seek(self._position)
        added = file.read(MOST_AT_ONCE)
        self.behind = len(added) == MOST_AT_ONCE
        self._position += len(added)
        self._last = (self._last + added)[-_REMEMBERED:]
        text = self._decoder.decode(added)
        if text and not self._begun:
            self._begun, text = True, text.removeprefix("\ufeff")
        return text
