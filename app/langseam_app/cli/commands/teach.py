"""`langseam teach`: builds or extends a language's profile from the user's text."""

from typing import Any

import click

from langseam_app.cli.help_layout import SectionedCommand
from langseam_app.cli.options import reading_arguments, reading_options
from langseam_app.cli.terminal import announcing_compilation, print_lines, say


@click.command(cls=SectionedCommand)
@click.argument("tag")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--name", help="What to call the language.")
@click.option("--labels", metavar="NAME", help="A table's column of languages, by name or number.")
@click.option(
    "--labelled",
    metavar="LABEL",
    multiple=True,
    help="The files' label for the language, such as lang2, if it is not TAG. Repeatable.",
)
@reading_options
def teach(
    tag: str, files: tuple[str, ...], name: str | None, labelled: tuple[str, ...], **options: Any
) -> None:
    """Learn a language from your own text.

    The text is all in that language, or labels its words. TAG is a BCP 47 tag. For a language that has none,
    use one from qaa to qtz. Text for a known language adds to what is known.
    """
    from langseam import teaching
    from langseam.formats.teaching_text import teaching_text
    from langseam.profiles import names
    from langseam_app.cli.input.files import load
    from langseam_app.cli.input.selection import Selection

    selection = Selection(files)
    selection.report()
    sources = (load(each.path, **reading_arguments(options)) for each in selection.inputs)
    texts, messages = teaching_text(tag, sources, labelled)
    for message in messages:
        say(message)
    with announcing_compilation():
        warnings = teaching.teach(tag, texts, name)
    for warning in warnings:
        say(warning)
    print_lines(
        [f"Learnt {name or names.language_name(tag)} ({tag}) from {sum(map(len, texts)):,} characters."]
    )
