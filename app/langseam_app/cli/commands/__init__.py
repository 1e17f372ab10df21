"""The `langseam` group of subcommands. Each has a file here, with its options and its work.

`--help` imports all of these files. So they import whatever loads NumPy or Numba only inside their functions.
The docstring of a Click command is its help text.
"""

from typing import Any

import click

from langseam.errors import LangseamError, SettingsError
from langseam.formats.shared.safe_text import printable
from langseam_app.cli.commands import check, forget, languages, mark, reproduce, split, teach, track
from langseam_app.cli.terminal import say


class _CommandGroup(click.Group):
    """Turns errors into a message and an exit status: 1 for a failure, and 2 for wrong usage."""

    def invoke(self, ctx: click.Context) -> Any:
        """Runs the subcommand that the Click context `ctx` names."""
        try:
            return super().invoke(ctx)
        except LangseamError as error:
            say(str(error))
            ctx.exit(2 if isinstance(error, SettingsError) else 1)
        except click.UsageError as error:
            # The message may quote a file's name.
            raise click.UsageError(printable(error.format_message()), error.ctx) from error
        except BrokenPipeError:
            ctx.exit(0)  # the reader of the output, such as `head`, needs no more


@click.group(
    cls=_CommandGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="langseam")
def langseam() -> None:
    """Find where mixed-language text switches language. For the window, run langseam-app."""


for _command in (
    track.track,
    mark.mark,
    check.check,
    split.split,
    languages.languages,
    teach.teach,
    forget.forget,
    reproduce.reproduce,
):
    langseam.add_command(_command)
