"""The subcommands: their options and help. The work is done elsewhere."""

from typing import Any

import click

from langseam.errors import LangseamError, SettingsError
from langseam.formats import EXPORTERS
from langseam.formats.shared.safe_text import printable
from langseam_app.cli.options import (
    force_option,
    jobs_option,
    reading_choices,
    reading_options,
    tracker_options,
)
from langseam_app.cli.terminal import announcing_compilation, say, write_table


class _Commands(click.Group):
    """Exits with 1 for a failure, and 2 for a wrong call."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LangseamError as error:
            say(str(error))
            ctx.exit(2 if isinstance(error, SettingsError) else 1)
        except click.UsageError as error:
            # The message may quote a file's name.
            raise click.UsageError(printable(error.format_message()), error.ctx) from error
        except BrokenPipeError:
            ctx.exit(0)  # whoever was reading has all that they wanted


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="langseam")
def langseam() -> None:
    """Find where mixed-language text switches language. For the window, run langseam-app."""


@langseam.command()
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
    "-o", "--output", metavar="PATH", help="A file, or a folder (ending in /) for one file an input."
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
    from langseam_app.cli import tracking
    from langseam_app.cli.pipeline import Pipeline

    flags = {"spans": spans, "words": words, "curves": curves, "summary": summary or options["by"]}
    listed, *others = [name for name, given in flags.items() if given] or ["switches"]
    if others:
        raise click.UsageError(f"choose one of --{listed} and --{others[0]}")
    if not tracking.run(files, Pipeline(options), format, listed, output, jobs, force):
        raise click.exceptions.Exit(1)


@langseam.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-o", "--output", metavar="PATH", required=True, help="The copy, or a folder for one copy an input."
)
@click.option("--replace", is_flag=True, help="Replace the marks that the file has. By default they stay.")
@force_option
@jobs_option
@reading_options
@tracker_options
def mark(
    files: tuple[str, ...], output: str, replace: bool, force: bool, jobs: int | None, **options: Any
) -> None:
    """Copy a file with its languages marked.

    The copy is in the file's own format, and all else in it stays as it was. FILE may also be a folder, or
    saved work, whose corrections then go into the copy.
    """
    from langseam_app.cli import marking
    from langseam_app.cli.pipeline import Pipeline

    if output == "-":
        raise click.UsageError("a marked copy goes to a file: name one with -o")
    if not marking.run(files, Pipeline(options), output, replace, jobs, force):
        raise click.exceptions.Exit(1)


@langseam.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-f",
    "--format",
    type=click.Choice(["table", "csv", "json", "jsonl"], case_sensitive=False),
    help="By default it follows the extension of -o, or is table.",
)
@click.option("-o", "--output", metavar="PATH", help="The file to write to.")
@click.option("--labels", metavar="NAME", help="A table's column of languages, by name or number.")
@force_option
@jobs_option
@reading_options
@tracker_options
def check(
    files: tuple[str, ...],
    format: str | None,
    output: str | None,
    force: bool,
    jobs: int | None,
    **options: Any,
) -> None:
    """Compare a file's marks with what is detected.

    It gives the share of letters and of switches that agree, and lists each passage that does not. FILE may
    also be a folder.
    """
    from langseam_app.cli import checking
    from langseam_app.cli.pipeline import Pipeline

    if not checking.run(files, Pipeline(options), format, output, jobs, force):
        raise click.exceptions.Exit(1)


@langseam.command()
@click.argument("file")
@click.option("-o", "--output", metavar="DIR", required=True, help="The folder to write to.")
@force_option
@reading_options
@tracker_options
def split(file: str, output: str, force: bool, **options: Any) -> None:
    """Write one text file a language."""
    from langseam import formats
    from langseam.formats.exporting import split_path
    from langseam.summary import shares
    from langseam_app.cli.outputs import protect_corrections
    from langseam_app.cli.pipeline import Pipeline

    work = Pipeline(options).of(file, watched=True)
    for note in work.source.messages:
        say(f"{file}: {note}")
    if not force:  # the names depend on the languages, so they cannot be checked sooner
        protect_corrections(split_path(work.source, output, tag) for tag in shares(work.corrected))
    _print(formats.split(work, output))


@langseam.command()
def languages() -> None:
    """List the known languages: tag, name and script."""
    from langseam.profiles import names

    _print(
        [
            f"{each.tag:<10} {each.name:<34} {each.script}{'  (taught)' if each.taught else ''}"
            for each in names.languages()
        ]
    )


@langseam.command()
@click.argument("tag")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--name", help="What to call the language.")
@click.option("--labels", metavar="NAME", help="A table's column of languages, by name or number.")
@click.option(
    "--labelled",
    metavar="LABEL",
    multiple=True,
    help="The files' label for the language, such as lang2, if it is not TAG. It may be given several times.",
)
@reading_options
def teach(
    tag: str, files: tuple[str, ...], name: str | None, labelled: tuple[str, ...], **options: Any
) -> None:
    """Learn a language from text that is all in it, or from the words that are labelled with it.

    TAG is a BCP 47 tag. For a language that has none, use one from qaa to qtz. Text for a known language
    adds to what is known.
    """
    from langseam import teaching
    from langseam.formats.teaching_text import teaching_text
    from langseam.profiles import names
    from langseam_app.cli.inputs import expand, load

    sources = (load(each.path, **reading_choices(options)) for each in expand(files))
    texts, messages = teaching_text(tag, sources, labelled)
    for message in messages:
        say(message)
    with announcing_compilation():
        warnings = teaching.teach(tag, texts, name)
    for warning in warnings:
        say(warning)
    _print([f"Learnt {name or names.language_name(tag)} ({tag}) from {sum(map(len, texts)):,} characters."])


@langseam.command()
@click.argument("tag")
def forget(tag: str) -> None:
    """Remove what was taught under a tag."""
    from langseam import teaching

    teaching.forget(tag)
    _print([f"Forgot the text taught as {tag}."])


@langseam.command()
@click.option("-o", "--output", metavar="DIR", required=True, help="The folder to write to.")
@force_option
def reproduce(output: str, force: bool) -> None:
    """Redo the papers' experiments, as figures and a table."""
    from pathlib import Path

    from langseam.experiments.reproduce import reproduce as write_figures
    from langseam_app.cli.outputs import protect_corrections

    if not force:
        protect_corrections([Path(output, "results.csv"), *Path(output).glob("*.png")])
    with announcing_compilation():
        _print(write_figures(Path(output)))


def _print(lines: list[Any]) -> None:
    write_table("".join(printable(str(line)) + "\n" for line in lines).encode())
