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
            help=f"Read the input as this format, whatever its name or looks: {', '.join(READERS)}.",
        ),
        click.option(
            "--encoding",
            metavar="NAME",
            callback=_validate_encoding,
            help="The input's encoding. By default it is detected.",
        ),
        click.option("--column", metavar="NAME", help="A table's column of text, by name or number."),
        click.option(
            "--sheet", metavar="NAME", help="A workbook's sheet. By default, all that have the column."
        ),
        click.option(
            "--tier",
            metavar="NAME",
            multiple=True,
            callback=lambda _context, _option, names: ",".join(names),
            help="A tier of speech in an ELAN or Praat file. It may be given several times.",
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
    help="Keep the file's labels and guess the rest, use only them, or guess everything. The default is keep "
    "for transcripts and token files, and ignore for the rest.",
)
learn_from_option = click.option(
    "--learn-from",
    metavar="FILE",
    multiple=True,
    help="Learn from saved corrections, a word list or a labelled corpus, for this run. It may be repeated.",
)
force_option = click.option("--force", is_flag=True, help="Replace saved work even if it holds corrections.")


def tracker_options(command: Command) -> Command:
    """Adds an option for each tracker setting to `command`. One that the user does not give is None."""
    by_tracker: dict[str, dict[str, Parameter]] = {}
    for tracker, info in TRACKERS.items():
        for parameter in info.parameters:
            by_tracker.setdefault(parameter.name, {})[tracker] = parameter
    options = [
        click.option(
            "-t",
            "--tracker",
            type=click.Choice(list(TRACKERS)),
            help=f"What places the switches. The default is {DEFAULT_TRACKER}.",
        ),
        click.option(
            "-l",
            "--languages",
            metavar="en,ar",
            help="Choose among these only: tags or English names, with commas.",
        ),
        click.option(
            "--prefer",
            metavar="de,en",
            help="Expect these languages, and still find others. By default, the one that the file declares.",
        ),
        *(_parameter_option(name, each) for name, each in by_tracker.items()),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _parameter_option(name: str, by_tracker: dict[str, Parameter]) -> Callable[[Command], Command]:
    """Returns the option for a parameter that one or more trackers have, with the defaults in its help."""
    first = next(iter(by_tracker.values()))
    ranges: dict[str, list[str]] = {}
    for tracker, each in by_tracker.items():
        limits = "" if each.choices else "{:g} to {:g}, ".format(*each.limits)
        ranges.setdefault(f"{limits}default {each.default}", []).append(tracker)
    defaults = "; ".join(
        text if len(trackers) == len(TRACKERS) else f"{', '.join(trackers)}: {text}"
        for text, trackers in ranges.items()
    )
    # Trackers may share a setting's name and mean different things by it.
    meaning = (
        first.help if len({each.help for each in by_tracker.values()}) == 1 else _help_by_tracker(by_tracker)
    )
    choices = list(dict.fromkeys(choice for each in by_tracker.values() for choice in each.choices))
    return click.option(
        "--" + name.replace("_", "-"),
        name,
        type=click.Choice(choices) if choices else float,
        metavar=None if choices else "NUMBER",
        help=f"{meaning} [{defaults}]",
    )


def _help_by_tracker(by_tracker: dict[str, Parameter]) -> str:
    trackers: dict[str, list[str]] = {}
    for tracker, each in by_tracker.items():
        trackers.setdefault(each.help, []).append(tracker)
    return " ".join(f"({', '.join(names)}) {text}" for text, names in trackers.items())
