"""The options that several commands share. The trackers' own come from their catalogue."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from langseam.formats import READERS, format_of
from langseam.trackers.parameter_specs import Parameter
from langseam.trackers.registry import DEFAULT_TRACKER, TRACKERS

Command = TypeVar("Command", bound=Callable[..., None])

# The options that say how to read, with their names in `formats.read`.
READING = {"read_as": "format"} | {
    name: name for name in ("encoding", "column", "sheet", "tier", "labels", "by")
}


def _known_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        b"a".decode(name or "ascii", "ignore")
    except (LookupError, ValueError) as error:
        raise click.BadParameter(f"{name!r} is not a text encoding: try utf-8, utf-16 or cp1252") from error
    return name


def _known_format(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    """A format may also go by its extension, as cha or eaf."""
    if name is None or name.lower() in READERS:
        return name and name.lower()
    if kind := format_of(f"a.{name}", READERS):
        return kind
    raise click.BadParameter(f"{name!r} is not one of {', '.join(READERS)}")


def reading_options(command: Command) -> Command:
    """Add the options that say how to read. `reading_choices` gathers them."""
    options = [
        click.option(
            "--as",
            "read_as",
            callback=_known_format,
            metavar="FORMAT",
            help=f"Read the input as this format, whatever its name or looks: {', '.join(READERS)}.",
        ),
        click.option(
            "--encoding",
            metavar="NAME",
            callback=_known_encoding,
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


def reading_choices(options: dict[str, Any]) -> dict[str, Any]:
    """The arguments for `formats.read`."""
    return {READING[name]: value for name, value in options.items() if name in READING and value}


jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Use at most N cores."
)
force_option = click.option("--force", is_flag=True, help="Replace saved work even if it holds corrections.")


def tracker_options(command: Command) -> Command:
    """Add an option for each setting. One that is not given arrives as None."""
    uses: dict[str, dict[str, Parameter]] = {}
    for tracker, info in TRACKERS.items():
        for parameter in info.parameters:
            uses.setdefault(parameter.name, {})[tracker] = parameter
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
        *(_option(name, each) for name, each in uses.items()),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _option(name: str, uses: dict[str, Parameter]) -> Callable[[Command], Command]:
    first = next(iter(uses.values()))
    ranges: dict[str, list[str]] = {}
    for tracker, each in uses.items():
        limits = "" if each.choices else "{:g} to {:g}, ".format(*each.limits)
        ranges.setdefault(f"{limits}default {each.default}", []).append(tracker)
    defaults = "; ".join(
        text if len(trackers) == len(TRACKERS) else f"{', '.join(trackers)}: {text}"
        for text, trackers in ranges.items()
    )
    # Trackers may share a setting's name and mean different things by it.
    meaning = first.help if len({each.help for each in uses.values()}) == 1 else _meanings(uses)
    choices = list(dict.fromkeys(choice for each in uses.values() for choice in each.choices))
    return click.option(
        "--" + name.replace("_", "-"),
        name,
        type=click.Choice(choices) if choices else float,
        metavar=None if choices else "NUMBER",
        help=f"{meaning} [{defaults}]",
    )


def _meanings(uses: dict[str, Parameter]) -> str:
    trackers: dict[str, list[str]] = {}
    for tracker, each in uses.items():
        trackers.setdefault(each.help, []).append(tracker)
    return " ".join(f"({', '.join(names)}) {text}" for text, names in trackers.items())
