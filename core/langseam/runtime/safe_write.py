"""Writing a file whole or not at all, and never over an input."""

import io
import os
import secrets
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from langseam.errors import FileError
from langseam.runtime.cleanup import cleaning_up, exit_postponed


@contextmanager
def atomic_write(path: str | Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces `path` only if the block ends without an error.

    The new file keeps the permissions of the one that it replaces. If it is `private`, only the user can read
    it.
    """
    with _reporting(path):
        earlier = Path(path).stat() if Path(path).exists() else None
        if earlier and not stat.S_ISREG(earlier.st_mode):  # a pipe or a device must not be replaced
            with Path(path).open("wb") as file:
                yield file
            return
        target = Path(path).resolve()
        if earlier and not os.access(target, os.W_OK):
            raise FileError(f"{path}: cannot write: the file is read-only")
        draft = _Draft(target.with_name(f".langseam-{secrets.token_hex(8)}.tmp"))
        with cleaning_up(draft.remove):
            with draft.create(0o600 if private or earlier else 0o666) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if earlier and not private:
                draft.path.chmod(stat.S_IMODE(earlier.st_mode))
            draft.path.replace(target)


class _Draft:
    """The temporary file that becomes the output."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: io.BufferedWriter | None = None

    def create(self, mode: int) -> BinaryIO:
        with exit_postponed():
            self._file = open(self.path, "xb", opener=partial(os.open, mode=mode))  # noqa: SIM115
        return self._file

    def remove(self) -> None:
        if self._file:
            # Windows removes no open file. The buffer is bypassed, as a signal may have cut a write short.
            with suppress(OSError):
                self._file.raw.close()
        self.path.unlink(missing_ok=True)


@contextmanager
def growing_file(path: str | Path) -> Iterator[Callable[[bytes], None]]:
    """Give a function that appends bytes to `path` and flushes them, for output that is read as it grows.

    The first call replaces any earlier file. What was written stays, even after an error.
    """
    with _reporting(path), ExitStack() as stack:
        opened: list[BinaryIO] = []

        def write(content: bytes) -> None:
            if not opened:
                opened.append(stack.enter_context(Path(path).open("wb")))
            opened[0].write(content)
            opened[0].flush()

        yield write


@contextmanager
def _reporting(path: str | Path) -> Iterator[None]:
    """Turn an OSError into a FileError that names `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except FileNotFoundError as error:
        raise FileError(f"{path}: cannot write: its folder does not exist") from error
    except OSError as error:
        raise FileError(f"{path}: cannot write: {error.strerror or error}") from error


def protect_inputs(outputs: Iterable[str | Path], inputs: Iterable[str | Path | int]) -> None:
    """Raise a FileError if one of `outputs` is the same file as one of `inputs`, under any name.

    An input may be a file descriptor.
    """
    existing = {identity: path for path in outputs if (identity := _identity(path))}
    for path in inputs if existing else ():
        if (identity := _identity(path)) in existing:
            raise FileError(
                f"{existing[identity]}: this is an input, so it is not replaced: choose another name"
            )


def same_file(one: str | Path, other: str | Path) -> bool:
    """Whether the paths `one` and `other` lead to the same regular file."""
    return _identity(one) == _identity(other) is not None


def _identity(path: str | Path | int) -> tuple[int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (Path would turn "" into ".")
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
