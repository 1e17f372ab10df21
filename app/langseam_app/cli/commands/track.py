"""`langseam track`: writes the switches of each input, or another listing such as its summary."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from langseam.formats import EXPORTERS, format_of
from langseam.formats.dates import DATE_ORDERS
from langseam_app.cli.help_layout import SectionedCommand
from langseam_app.cli.options import (
    Command,
    force_option,
    jobs_option,
    learn_from_option,
    marks_option,
    reading_options,
    tracker_options,
)
from langseam_app.cli.terminal import say, wants_colour

if TYPE_CHECKING:
    from langseam_app.cli.output.output_layout import Request
    from langseam_app.cli.pipeline import Pipeline

# What can be listed in place of the switches, with the help for each flag.
_LISTINGS = {
    "spans": "List the stretches in one language.",
    "words": "List the words.",
    "sentences": "List the sentences or utterances, with their mixing.",
    "phrases": "List the foreign phrases, with their counts.",
    "curves": "Give every curve of the plot, as CSV.",
    "summary": "Give the counts and measures of code-switching.",
}
_SCHEMES = ("lince",)  # the exporters that are the format tokens with other labels
_FORMATS = ("table", *(key for key in EXPORTERS if key not in (*_LISTINGS, *_SCHEMES)), "svg")
# The formats and listings that can be written while standard input is still being read.
_STREAMED = (("table", "switches"), ("csv", "switches"), ("csv", "spans"))


def _listing_options(command: Command) -> Command:
    """Adds a flag for each listing to `command`, and the options that group a listing."""
    options = [
        *(click.option(f"--{name}", is_flag=True, help=meaning) for name, meaning in _LISTINGS.items()),
        click.option(
            "--by",
            metavar="FIELD",
            multiple=True,
            help="By speaker, sex, a column or DATE:month. Repeatable.",
        ),
        click.option("--pool", is_flag=True, help="Count all the files together."),
        click.option(
            "--metadata", metavar="TABLE", multiple=True, help="A table of speakers or files, for --by."
        ),
        click.option(
            "--date-order",
            type=click.Choice(DATE_ORDERS),
            metavar="ORDER",
            help=f"How to read 01/02/03: {', '.join(DATE_ORDERS)}.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command(cls=SectionedCommand)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-f",
    "--format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    metavar="NAME",
    help=f"{', '.join(_FORMATS)} (a chart). By default, the extension of -o decides.",
)
@click.option("-o", "--output", metavar="PATH", help="A file, or a folder/ with a file for each input.")
@click.option(
    "--scheme",
    type=click.Choice(_SCHEMES, case_sensitive=False),
    metavar="lince",
    help="Label -f tokens with lang1, lang2, ne and so on.",
)
@_listing_options
@force_option
@jobs_option
@reading_options
@marks_option
@learn_from_option
@tracker_options
def track(
    files: tuple[str, ...],
    format: str | None,
    output: str | None,
    scheme: str | None,
    by: tuple[str, ...],
    pool: bool,
    metadata: tuple[str, ...],
    date_order: str | None,
    force: bool,
    jobs: int | None,
    **options: Any,
) -> None:
    """Print or save the switches.

    FILE is a text, a document, a table, a transcript or saved JSON. It may also be a folder, or - for
    standard input. Saved work keeps its spans unless you give a setting.
    """
    from langseam.formats.grouping import Grouping
    from langseam_app.cli.input.files import STDIN
    from langseam_app.cli.output.output_layout import CHART, Request, infer_format
    from langseam_app.cli.output.protection import is_folder
    from langseam_app.cli.pipeline import Pipeline

    output = None if output == STDIN else output
    to_folder = output is not None and is_folder(output)
    if scheme and not format and not format_of(output or "", EXPORTERS):
        format = "tokens"
    format = format or ("table" if to_folder else infer_format(output, {*EXPORTERS, CHART}))
    flags = [name for name in _LISTINGS if options.pop(name)]
    listing = _choose_listing(flags, by, pool, format == CHART)
    if (metadata or date_order) and not by:
        raise click.UsageError(f"{'--metadata' if metadata else '--date-order'} needs a field to group --by")
    if pool and to_folder:
        raise click.UsageError("--pool gives one output: give -o a file, and not a folder")
    if listing == "curves" and format == "table":
        format = "csv"
    if format == CHART and not (pool or to_folder) and (files[1:] or is_folder(files[0])):
        by, pool = ("file", *by), True  # one chart shows each file's groups
    pipeline = Pipeline(options, orders_languages=bool(scheme))
    if scheme:
        _check_scheme(files, pipeline, format, listing)
    grouping, colour = Grouping(by, metadata, date_order), output is None and wants_colour()
    request = Request(scheme or format, listing, grouping, colour, pipeline.settings.languages)
    if not _track_all(files, pipeline, request, pool, output, jobs, force):
        raise click.exceptions.Exit(1)


def _choose_listing(flags: Sequence[str], by: Sequence[str], pool: bool, is_chart: bool) -> str:
    """Returns the listing that the `flags` name. With none, `by`, `pool` or a chart means the summary."""
    from langseam_app.cli.output.grouped_output import COUNTED_LISTINGS, GROUPED_LISTINGS

    listing, *others = flags or ["summary" if by or pool or is_chart else "switches"]
    if others:
        raise click.UsageError(f"choose one of --{listing} and --{others[0]}")
    if by and listing not in GROUPED_LISTINGS:
        raise click.UsageError(
            f"--by goes with --summary, --phrases or --sentences, and not with --{listing}"
        )
    if pool and listing not in COUNTED_LISTINGS:
        raise click.UsageError(f"--pool goes with --summary or --phrases, and not with --{listing}")
    return listing


def _check_scheme(files: Sequence[str], pipeline: "Pipeline", format: str, listing: str) -> None:
    """Raises `UsageError` unless the output is tokens, and it is clear what lang1 and lang2 are."""
    from langseam.formats.exports.token_list import distinct_languages

    if (format, listing) != ("tokens", "switches"):
        raise click.UsageError("--scheme goes with -f tokens, which lists every token")
    languages = pipeline.settings.languages
    is_saved_work = len(files) == 1 and pipeline.kind_of(files[0]) == "json"
    if len(distinct_languages(languages or ())) < 2 and (languages or not is_saved_work):
        raise click.UsageError("--scheme needs two --languages, such as en,es: they are lang1 and lang2")


def _track_all(
    files: Sequence[str],
    pipeline: "Pipeline",
    request: "Request",
    pool: bool,
    output: str | None,
    jobs: int | None,
    force: bool,
) -> bool:
    """Chooses the output files, refuses any that would lose data, and tracks every input.

    Plain text is streamed where the format allows it. Other inputs are tracked whole.

    Args:
        files: The FILE arguments.
        pipeline: Reads and tracks one input.
        request: The kind of output.
        pool: Whether the inputs are counted together.
        output: A file, a folder that gets one file for each input, or None for standard output.
        jobs: How many cores to use, or None to choose.
        force: Whether protected files may be replaced.

    Returns:
        Whether every input succeeded.
    """
    from langseam.formats.exporting import make_folder
    from langseam.formats.summarising import pooled_name
    from langseam_app.cli import batch, pooling, writers
    from langseam_app.cli.input.files import STDIN
    from langseam_app.cli.input.selection import Selection
    from langseam_app.cli.output import output_layout
    from langseam_app.cli.output.protection import check_outputs, check_targets, is_folder
    from langseam_app.earlier_outputs import recording_outputs

    format, listing = request.format, request.listing
    to_folder = output is not None and is_folder(output)
    if format == "docx" and output is None and sys.stdout.isatty():
        raise click.UsageError("a Word file cannot be shown here: name one with -o")

    tables = [table.path for table in request.grouping.tables]
    selection = Selection(files, [*pipeline.learnt_paths, *tables])
    selection.pass_over_metadata(tables)
    needs_whole_text = pipeline.learnt_paths or pipeline.settings.marks == "only"
    may_stream = pipeline.reading.get("format", "text") == "text" and not needs_whole_text
    if [*files] == [STDIN] and may_stream and (format, listing) in _STREAMED and not to_folder:
        check_outputs([output] if output else [], selection.found, force)
        from langseam_app.cli.streaming import stream_stdin  # it loads Numba

        stream_stdin(pipeline, request, output, jobs)
        return True
    layout, inputs = output_layout.for_one_text(request), selection.inputs
    if pool:
        selection.pass_over_output(output)
        inputs = selection.inputs
    elif selection.is_several and not to_folder:
        if request.format in output_layout.MULTI_TEXT_FORMATS:
            selection.pass_over_output(output)
            inputs = selection.inputs
            layout = output_layout.for_several_texts(request, pipeline.fields(inputs))
        elif not (to_folder := bool(output and not Path(output).suffix)):
            raise click.UsageError(f"a {format} file holds one text: for several, give -o a folder")

    if output and to_folder:
        # The input's own extension stays in the name, so that a.txt and a.pdf get an output each.
        extension = output_layout.extension_of(format)
        targets = [Path(output, f"{each.name}{extension}") for each in inputs]
        check_targets(targets, selection.found, force)
        make_folder(output)
        inputs = [each._replace(target=target) for each, target in zip(inputs, targets, strict=True)]
    elif output:
        check_outputs([output], selection.found, force)
        inputs = inputs if selection.is_several else [inputs[0]._replace(target=Path(output))]
    selection.report()
    job: batch.Job = partial(batch.track_input, pipeline, layout)
    if pool:
        job = partial(pooling.count_input, pipeline, request)
    is_one_file = len(files) == 1 and os.path.isfile(files[0])  # noqa: PTH113
    if (
        is_one_file
        and may_stream
        and (format, listing) == ("csv", "switches")
        and pipeline.kind_of(files[0]) == "text"
    ):
        from langseam_app.cli.streaming import stream_file

        job = partial(stream_file, pipeline, jobs)
    with closing(batch.run_jobs(job, inputs, pipeline, jobs)) as job_results:
        if pool:
            done = pooling.write_pooled(job_results, request, pooled_name(files), output)
            return batch.report_failures(done, inputs)
        if output and to_folder:
            with recording_outputs(output, targets, files, say):
                return batch.report_failures(writers.write_each(job_results, targets), inputs)
        return batch.report_failures(writers.write_all(job_results, layout, format, output), inputs)
