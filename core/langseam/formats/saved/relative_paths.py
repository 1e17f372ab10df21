"""Paths as saved work and exports hold them: relative to that file, and without the user's name."""

import getpass
import os
from contextlib import suppress
from pathlib import Path, PurePosixPath

_HOME, _USER = "~", "$USER"


def relative_path(file: Path, output: str | Path) -> str:
    """The path from the folder of `output` to `file`, with forward slashes.

    A path that would enter the home folder from outside starts at `~`. In any other path that climbs, the
    user's name becomes `$USER`. No relative path leads to another drive, so a file there is only named.
    """
    folder, real = Path(output).resolve().parent, file.parent.resolve() / file.name
    if real.is_relative_to(home := home_folder()) and not folder.is_relative_to(home):
        return Path(_HOME, real.relative_to(home)).as_posix()
    try:
        # A link inside a project is kept, since the two move together.
        path = os.path.relpath(file, folder)
        if path.startswith(os.pardir) or (folder / path).resolve() != real.resolve():
            path = os.path.relpath(real, folder)
    except ValueError:
        return file.name
    parts = Path(path).parts
    if parts[:1] == (os.pardir,):
        user = user_name().casefold()
        parts = tuple(_USER if part.casefold() == user else part for part in parts)
    return "/".join(parts)


def absolute_path(path: str, folder: Path) -> Path:
    """The file that `relative_path` named from `folder`."""
    parts = PurePosixPath(path).parts
    if parts[:1] == (_HOME,):
        return home_folder().joinpath(*parts[1:])
    return folder.joinpath(*(user_name() if part == _USER else part for part in parts))


def home_folder() -> Path:
    return Path(os.path.realpath(os.path.expanduser(_HOME)))  # noqa: PTH111 (it never raises)


def user_name() -> str:
    with suppress(KeyError, OSError, ImportError):  # the user may have no account, as in a container
        return getpass.getuser()
    return home_folder().name
