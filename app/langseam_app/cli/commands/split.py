"""`langseam split`: writes the text of each language in a file to a file of its own."""

from typing import Any

import click

from langseam_app.cli.help_layout import SectionedCommand
from langseam_app.cli.options import (
    force_option,
    learn_from_option,
    marks_option,
    reading_options,
    tracker_options,
)
from langseam_app.cli.terminal import print_lines, say


@click.command(cls=SectionedCommand)
@click.argument("file")
@click.option("-o", "--output", metavar="DIR", required=True, help="The folder to write to.")
@force_option
@reading_options
@marks_option
@learn_from_option
@tracker_options
def split(file: str, output: str, force: bool, **options: Any) -> None:
    """Write one text file for each language."""
    from langseam import formats
    from langseam.formats.exporting import split_path
    from langseam.runtime.safe_write import protect_inputs
    from langseam.summary import character_shares
    from langseam_app.cli.output.protection import protect_corrections
    from langseam_app.cli.pipeline import Pipeline

    pipeline = Pipeline(options)
    work = pipeline.track(file, show_progress=True)
    for note in work.source.messages:
        say(f"{file}: {note}")
    # The names depend on the languages, so they cannot be checked sooner.
    targets = [split_path(work.source, output, tag) for tag in character_shares(work.corrected)]
    protect_inputs(targets, pipeline.learnt_paths)
    if not force:
        protect_corrections(targets)
    print_lines(formats.split(work, output))
