"""`langseam reproduce`: runs the papers' experiments, and saves their figures and measurements."""

from pathlib import Path

import click

from langseam_app.cli.options import force_option
from langseam_app.cli.terminal import announcing_compilation, print_lines


@click.command()
@click.option("-o", "--output", metavar="DIR", required=True, help="The folder to write to.")
@force_option
def reproduce(output: str, force: bool) -> None:
    """Redo the papers' experiments, as figures and a table."""
    from langseam.experiments.reproduce import reproduce as write_figures
    from langseam_app.cli.output.protection import protect_corrections

    if not force:
        protect_corrections([Path(output, "results.csv"), *Path(output).glob("*.png")])
    with announcing_compilation():
        print_lines(write_figures(Path(output)))
