"""`langseam track`: writes the switches, spans, words, curves or summary of each input."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from langseam.formats import EXPORTERS
from langseam_app.cli.options import (
    force_option,
    jobs_option,
    learn_from_option,
    marks_option,
    reading_options,
    tracker_options,
)
from langseam_app.cli.terminal import say, wants_colour

if TYPE_CHECKING:
    from langseam_app.cli.pipeline import Pipeline

# The formats and listings that can be written while standard input is still being read.
_STREAMED = (("table", "switches"), ("csv", "switches"), ("csv", "spans"))


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-f",
    "--format",
    type=click.Choice(
        ["table", *(key for key in EXPORTERS if key not in ("spans", "words"))], case_sensitive=False
    ),
    help="By default it follows the extension of -o, or is table.",
)
@click.option(
    "-o", "--output", metavar="PATH", help="A file, or a folder (ending in /) with a file for each input."
)
@click.option("--spans", is_flag=True, help="List the spans in place of the switches.")
@click.option("--words", is_flag=True, help="List the words in place of the switches.")
@click.option(
    "--curves", is_flag=True, help="Give every curve of the plot, as CSV, in place of the switches."
)
@click.option(
    "--summary", is_flag=True, help="Give shares and code-switching measures in place of the switches."
)
@click.option("--by", metavar="NAME", help="Group the summary by speaker, file or a column.")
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
    spans: bool,
    words: bool,
    curves: bool,
    summary: bool,
    force: bool,
    jobs: int | None,
    **options: Any,
) -> None:
    """Print or save the switches.

    FILE is a text, a document, a table, a transcript or saved JSON. It may also be a folder, or - for
    standard input. Saved work keeps its spans unless you give a setting.
    """
    from langseam_app.cli.pipeline import Pipeline

    flags = {"spans": spans, "words": words, "curves": curves, "summary": summary or options["by"]}
    listing, *others = [name for name, given in flags.items() if given] or ["switches"]
    if others:
        raise click.UsageError(f"choose one of --{listing} and --{others[0]}")
    if not _track_all(files, Pipeline(options), format, listing, output, jobs, force):
        raise click.exceptions.Exit(1)


def _track_all(
    files: Sequence[str],
    pipeline: "Pipeline",
    format: str | None,
    listing: str,
    output: str | None,
    jobs: int | None,
    force: bool,
) -> bool:
    """Chooses the output format and files, refuses any that would lose data, and tracks every input.

    Plain text is streamed where the format allows it. Other inputs are tracked whole.

    Args:
        files: The FILE arguments.
        pipeline: Reads and tracks one input.
        format: The output format, or None to infer it from `output`.
        listing: What each line lists: "switches", "spans", "words", "curves" or "summary".
        output: A file, a folder that gets one file for each input, or None for standard output.
        jobs: How many cores to use, or None to choose.
        force: Whether protected files may be replaced.

    Returns:
        Whether every input succeeded.
    """
    from langseam.formats.exporting import make_folder
    from langseam_app.cli import batch, writers
    from langseam_app.cli.input.files import STDIN
    from langseam_app.cli.input.selection import Selection
    from langseam_app.cli.output import output_layout
    from langseam_app.cli.output.output_layout import Request, infer_format
    from langseam_app.cli.output.protection import check_outputs, check_targets, is_folder
    from langseam_app.earlier_outputs import recording_outputs

    output = None if output == STDIN else output
    to_folder = output is not None and is_folder(output)
    format = format or ("table" if to_folder else infer_format(output, {*EXPORTERS}))
    if listing == "curves" and format == "table":
        format = "csv"
    request = Request(format, listing, pipeline.reading.get("by"), output is None and wants_colour())
    if format == "docx" and output is None and sys.stdout.isatty():
        raise click.UsageError("a Word file cannot be shown here: name one with -o")

    selection = Selection(files, pipeline.learnt_paths)
    may_stream = pipeline.reading.get("format", "text") == "text" and not pipeline.learnt_paths
    if [*files] == [STDIN] and may_stream and (format, listing) in _STREAMED and not to_folder:
        check_outputs([output] if output else [], selection.found, force)
        from langseam_app.cli.streaming import stream_stdin  # it loads Numba

        stream_stdin(pipeline, request, output, jobs)
        return True
    layout, inputs = output_layout.for_one_text(request), selection.inputs
    if selection.is_several and not to_folder:
        if request.format in output_layout.MULTI_TEXT_FORMATS:
            selection.pass_over_output(output)
            inputs = selection.inputs
            layout = output_layout.for_several_texts(request, pipeline.fields(inputs))
        elif not (to_folder := bool(output and not Path(output).suffix)):
            raise click.UsageError(f"a {format} file holds one text: for several, give -o a folder")

    if output and to_folder:
        # The input's own extension stays in the name, so that a.txt and a.pdf get an output each.
        extension = EXPORTERS[format].extensions[0] if format in EXPORTERS else ".txt"
        targets = [Path(output, f"{each.name}{extension}") for each in inputs]
        check_targets(targets, selection.found, force)
        make_folder(output)
        inputs = [each._replace(target=target) for each, target in zip(inputs, targets, strict=True)]
    elif output:
        check_outputs([output], selection.found, force)
        inputs = inputs if selection.is_several else [inputs[0]._replace(target=Path(output))]
    selection.report()
    job: batch.Job = partial(batch.track_input, pipeline, layout)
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
        if output and to_folder:
            with recording_outputs(output, targets, files, say):
                return batch.report_failures(writers.write_each(job_results, targets), inputs)
        return batch.report_failures(writers.write_all(job_results, layout, format, output), inputs)
