"""The options that several commands share. Those for the trackers' parameters are made from the registry."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from langseam.formats import READERS, format_of
from langseam.settings import MARKS
from langseam.trackers.parameter_specs import Parameter
from langseam.trackers.registry import DEFAULT_TRACKER, TRACKERS

Command = TypeVar("Command", bound=Callable[..., None])

# The options that say how to read, with their names in `formats.read`.
READING_OPTIONS = {"read_as": "format"} | {
    name: name for name in ("encoding", "column", "sheet", "tier", "labels")
}


def _validate_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        b"a".decode(name or "ascii", "ignore")
    except (LookupError, ValueError) as error:
        raise click.BadParameter(f"{name!r} is not a text encoding: try utf-8, utf-16 or cp1252") from error
    return name


def _validate_format(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    """Returns the key in `READERS` for a format's name, or for its extension, such as cha or eaf."""
    if name is None or name.lower() in READERS:
        return name and name.lower()
    if kind := format_of(f"a.{name}", READERS):
        return kind
    raise click.BadParameter(f"{name!r} is not one of {', '.join(READERS)}")


def reading_options(command: Command) -> Command:
    """Adds the options that say how to read a file to `command`. See `reading_arguments`."""
    options = [
        click.option(
            "--as",
            "read_as",
            callback=_validate_format,
            metavar="FORMAT",
            help="Read as this format, such as text, csv or chat.",
        ),
        click.option(
            "--encoding",
            metavar="NAME",
            callback=_validate_encoding,
            help="The encoding, in place of the detected one.",
        ),
        click.option("--column", metavar="NAME", help="A table's column of text, by name or number."),
        click.option("--sheet", metavar="NAME", help="The one sheet of a workbook to read."),
        click.option(
            "--tier",
            metavar="NAME",
            multiple=True,
            callback=lambda _context, _option, names: ",".join(names),
            help="An ELAN or Praat tier of speech. Repeatable.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def reading_arguments(options: dict[str, Any]) -> dict[str, Any]:
    """Returns the keyword arguments for `formats.read` that are set among a command's `options`."""
    return {
        READING_OPTIONS[name]: value for name, value in options.items() if name in READING_OPTIONS and value
    }


jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Use at most N cores."
)
marks_option = click.option(
    "--marks",
    type=click.Choice(MARKS),
    metavar="MODE",
    help="The file's own labels: keep them, use only them, or ignore them. [keep for transcripts and tokens]",
)
learn_from_option = click.option(
    "--learn-from",
    metavar="FILE",
    multiple=True,
    help="Learn from saved corrections, a word list or a labelled corpus. Repeatable.",
)
force_option = click.option("--force", is_flag=True, help="Replace saved work even if it has corrections.")


def tracker_options(command: Command) -> Command:
    """Adds an option for each tracker setting to `command`. One that the user does not give is None."""
    by_name: dict[str, list[Parameter]] = {}
    for info in TRACKERS.values():
        for parameter in info.parameters:
            by_name.setdefault(parameter.name, []).append(parameter)
    others = ", ".join(name for name in TRACKERS if name != DEFAULT_TRACKER)
    options = [
        click.option(
            "-t",
            "--tracker",
            type=click.Choice(list(TRACKERS)),
            metavar="NAME",
            help=f"{DEFAULT_TRACKER} (the default), {others}. Add --help to see its own parameters.",
        ),
        click.option(
            "-l",
            "--languages",
            metavar="TAGS",
            help="Choose only among these tags or names: en,Arabic.",
        ),
        click.option(
            "--prefer",
            metavar="TAGS",
            help="Expect these, and still find others.",
        ),
        *(_parameter_option(name, each) for name, each in by_name.items()),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _parameter_option(name: str, parameters: list[Parameter]) -> Callable[[Command], Command]:
    """Returns the option for the `parameters` of this `name`. `help_layout` writes its help."""
    choices = list(dict.fromkeys(choice for each in parameters for choice in each.choices))
    return click.option(
        "--" + name.replace("_", "-"), name, type=click.Choice(choices) if choices else float, hidden=True
    )
