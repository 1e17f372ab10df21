"""`langseam forget`: removes the text that `langseam teach` stored for a language."""

import click

from langseam_app.cli.terminal import print_lines


@click.command()
@click.argument("tag")
def forget(tag: str) -> None:
    """Remove what was taught under a tag."""
    from langseam import teaching

    teaching.forget(tag)
    print_lines([f"Forgot the text taught as {tag}."])
