"""Writes and resolves the paths in saved work and exports, which are relative and omit the user's name."""

import getpass
import os
from contextlib import suppress
from pathlib import Path, PurePosixPath

_HOME, _USER = "~", "$USER"


def relative_path(file: Path, output: str | Path) -> str:
    """Returns the path from the folder of `output` to `file`, with forward slashes.

    A path that would enter the home folder from outside starts at `~`. In any other path that starts with
    `..`, the user's name becomes `$USER`. No relative path leads to another drive, so for a file there only
    its name is given.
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
    """Returns the file that `path` names, where `relative_path` wrote it for an output in `folder`."""
    parts = PurePosixPath(path).parts
    if parts[:1] == (_HOME,):
        return home_folder().joinpath(*parts[1:])
    return folder.joinpath(*(user_name() if part == _USER else part for part in parts))


def home_folder() -> Path:
    """Returns the user's home folder, with links resolved."""
    return Path(os.path.realpath(os.path.expanduser(_HOME)))  # noqa: PTH111 (it never raises)


def user_name() -> str:
    """Returns the user's login name, or else the name of the home folder."""
    with suppress(KeyError, OSError, ImportError):  # the user may have no account, as in a container
        return getpass.getuser()
    return home_folder().name
