"""Checks, before any work starts, that no output would replace an input, another output or corrections."""

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click

from langseam.errors import FileError
from langseam.runtime.safe_write import protect_inputs
from langseam_app.cli.input.files import STDIN, Input

# Saved work with corrections matches both. Neither matches in a JSON string, where quotes are escaped.
_CORRECTION_PATTERNS = (re.compile(r'"format"\s*:\s*"langseam"'), re.compile(r'"corrections"\s*:\s*\[\s*\{'))
_BLOCK, _OVERLAP = 1 << 20, 1 << 10  # characters


def is_folder(output: str) -> bool:
    """Returns whether the path `output` is an existing folder, or ends in a slash."""
    return output.endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112


def check_targets(targets: Sequence[Path], inputs: Sequence[Input], force: bool) -> None:
    """Like `check_outputs`, but also raises `UsageError` if two outputs have one name, ignoring case.

    Args:
        targets: The output files, where each input has its own.
        inputs: The files that must not be replaced.
        force: Whether saved work with corrections may be replaced.
    """
    for name, count in Counter(str(target).casefold() for target in targets).most_common(1):
        if count > 1:
            raise click.UsageError(
                f"two inputs would both be written to {name}: give the folder that holds both"
            )
    check_outputs(targets, inputs, force)


def check_outputs(outputs: Sequence[str | Path], inputs: Sequence[Input], force: bool) -> None:
    """Raises `FileError` if an output would replace an input, or saved work with corrections.

    Args:
        outputs: The files to be written.
        inputs: The files that must not be replaced, even with `force`.
        force: Whether saved work with corrections may be replaced.
    """
    # The shell may have joined standard input to a file.
    protect_inputs(outputs, (sys.stdin.fileno() if each.path == STDIN else each.path for each in inputs))
    if not force:
        protect_corrections(outputs)


def protect_corrections(outputs: Iterable[str | Path]) -> None:
    """Raises `FileError` if any of the paths `outputs` holds saved work with corrections."""
    for output in filter(_holds_corrections, outputs):
        raise FileError(
            f"{output}: this is saved work with corrections, so it is not replaced: "
            "choose another name, or give --force"
        )


def _holds_corrections(path: str | Path) -> bool:
    """Returns whether the file is saved work with corrections.

    The file is searched and not parsed, as it may be very large, cut short, or hold several texts.
    """
    if not os.path.isfile(path):  # noqa: PTH113 (it never raises, and reading would empty a pipe)
        return False
    with suppress(OSError):
        with Path(path).open("rb") as binary:
            encoding = json.detect_encoding(binary.read(4))
        with Path(path).open(encoding=encoding, errors="replace") as file:
            text, unseen = file.read(_OVERLAP), [*_CORRECTION_PATTERNS]
            if not text.lstrip().startswith(("{", "[")):
                return False
            while unseen := [pattern for pattern in unseen if not pattern.search(text)]:
                if not (block := file.read(_BLOCK)):
                    return False
                text = text[-_OVERLAP:] + block
            return True
    return False
