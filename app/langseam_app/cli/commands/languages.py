"""`langseam languages`: lists the shipped and the taught languages."""

import click

from langseam_app.cli.terminal import print_lines


@click.command()
def languages() -> None:
    """List the known languages: tag, name and script."""
    from langseam.profiles import names

    print_lines(
        [
            f"{each.tag:<10} {each.name:<34} {each.script}{'  (taught)' if each.taught else ''}"
            for each in names.languages()
        ]
    )
