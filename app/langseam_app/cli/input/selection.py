"""Chooses which files in the named folders a run processes, and reports those that it passes over."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from langseam.errors import FileError
from langseam.formats import READERS
from langseam.runtime.safe_write import same_file
from langseam_app.cli.input.files import Input, expand_folders
from langseam_app.cli.terminal import say
from langseam_app.counts import describe_passed_over
from langseam_app.earlier_outputs import (
    EARLIER_OUTPUT,
    ONLY_EARLIER_OUTPUTS,
    is_combined_output,
    recorded_outputs,
)

_UNFOLLOWED = "neither a file nor a real folder"
_NO_PLACE = "in a format that has no language marks"
_UNMARKED = "with no language marks"
_METADATA = "given as --metadata"
# What is wrong with a folder if all of its files are passed over, by the reason.
_NONE_LEFT = {
    EARLIER_OUTPUT: ONLY_EARLIER_OUTPUTS,
    _NO_PLACE: "no file in this folder is in a format that has language marks",
    _METADATA: "this folder holds only the table given as --metadata",
}


class Selection:
    """The inputs of one run. A file found in a folder may be passed over, but one named by the user never is.

    Args:
        named: The files and folders on the command line.
        also_read: Other files that the run reads, and so must not replace.
    """

    def __init__(self, named: Sequence[str], also_read: Sequence[str] = ()) -> None:
        self._first, self._named = named[0], set(named)
        self._passed_over: dict[str, list[str]] = defaultdict(list)
        self.inputs = expand_folders(named, lambda path: self._passed_over[_UNFOLLOWED].append(path))
        # A folder counts as several even if it holds one file, so that an output keeps its shape.
        self.is_several = len(named) > 1 or self.inputs[0].path != named[0]
        if earlier := recorded_outputs([each.path for each in self.inputs], named):
            self._pass_over(EARLIER_OUTPUT, lambda path: path in earlier)
        self._also_read = expand_folders(also_read, say)
        self.found = [*self.inputs, *self._also_read]  # the user's files, which no output may replace

    def pass_over_output(self, output: str | None) -> None:
        """Removes the run's `output` file from the inputs, if it looks like the output of an earlier run."""
        if output and is_combined_output(output):
            self._pass_over(EARLIER_OUTPUT, lambda path: same_file(path, output))
            self.found = [*self.inputs, *self._also_read]

    def pass_over_metadata(self, tables: Sequence[str]) -> None:
        """Removes the `tables` of speakers or files from the inputs, if they lie in an input folder."""
        self._pass_over(_METADATA, lambda path: any(same_file(path, table) for table in tables))

    def keep_marked_formats(self, kind_of: Callable[[str], str]) -> None:
        """Passes over the files whose format cannot hold language marks, such as a site's style sheets.

        Args:
            kind_of: Gives the format of a path, as a key of `READERS`.
        """
        self._pass_over(_NO_PLACE, lambda path: not READERS[kind_of(path)].marker)

    def note_unmarked(self, inputs: Iterable[Input]) -> None:
        """Adds `inputs`, which turned out to have no language marks, to the report."""
        for each in inputs:
            self._passed_over[_UNMARKED].append(each.path)

    def report(self) -> None:
        """Prints one message that counts the files passed over, by reason, if there are any."""
        if self._passed_over:
            say(f"passed over {describe_passed_over(self._passed_over)}")

    def _pass_over(self, reason: str, applies: Callable[[str], bool]) -> None:
        """Removes the inputs for whose path `applies` is true. Raises `FileError` if none is left."""
        kept = []
        for each in self.inputs:
            if each.path not in self._named and applies(each.path):
                self._passed_over[reason].append(each.path)
            else:
                kept.append(each)
        if not kept:
            raise FileError(f"{self._first}: {_NONE_LEFT[reason]}")
        self.inputs = kept
