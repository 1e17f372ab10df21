"""Lays out a command's `--help`: its options in sections, and only the chosen tracker's parameters."""

from collections import defaultdict

import click

from langseam.trackers.parameter_specs import Parameter
from langseam.trackers.registry import DEFAULT_TRACKER, TRACKERS

_FIRST, _PARAMETERS = "Options", "Tracker"
# The options of each section. Any that is not here is in the first.
_SECTIONS = {
    _FIRST: (),
    "In place of the switches": ("--spans", "--words", "--sentences", "--phrases", "--curves", "--summary"),
    "Groups": ("--by", "--pool", "--metadata", "--date-order"),
    "Reading": ("--as", "--encoding", "--column", "--labels", "--sheet", "--tier"),
    "Languages": ("--languages", "--prefer", "--marks", "--learn-from"),
    _PARAMETERS: ("--tracker",),
    "Other": ("--force", "--jobs", "--help"),
}
_SECTION_OF = {name: section for section, names in _SECTIONS.items() for name in names}
_ARGUMENTS = "langseam.arguments"  # a key of the context's `meta`


class SectionedCommand(click.Command):
    """A command whose help has sections. Its hidden options are the trackers' parameters."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Keeps the `args` in `ctx`, since Click shows the help before it has read `--tracker`."""
        ctx.meta[_ARGUMENTS] = [*args]
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Writes the options of the command in `ctx` to `formatter`."""
        rows = defaultdict(list)
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                rows[_SECTION_OF.get(max(option.opts, key=len), _FIRST)].append(row)
        if rows[_PARAMETERS]:
            given, *_ = self.make_parser(ctx).parse_args([*ctx.meta.get(_ARGUMENTS, ())])
            rows[_PARAMETERS] += map(_parameter_row, _shown_parameters(given.get("tracker")))
        width = max(len(names) for section in rows.values() for names, _ in section)
        for section in filter(rows.get, _SECTIONS):
            with formatter.section(section):
                formatter.write_dl([(names.ljust(width), text) for names, text in rows[section]])


def _shown_parameters(tracker: object) -> list[Parameter]:
    """All those of a `tracker` that the user named. Otherwise the default's, less those only for curves."""
    if isinstance(tracker, str) and tracker in TRACKERS:
        return [*TRACKERS[tracker].parameters]
    return [each for each in TRACKERS[DEFAULT_TRACKER].parameters if each.moves_switches]


def _parameter_row(parameter: Parameter) -> tuple[str, str]:
    values = ", ".join(parameter.choices) or "{:g} to {:g}".format(*parameter.limits)
    names = f"--{parameter.name.replace('_', '-')} {'NAME' if parameter.choices else 'NUMBER'}"
    return names, f"{parameter.help} [{values}; default {parameter.default}]"
