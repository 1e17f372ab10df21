"""Reads and tracks an input with the options of the command line."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from langseam.boundaries import Boundaries
from langseam.file_tracking import track_source
from langseam.formats.detection import kind_of
from langseam.formats.registry import FIELDS, READERS
from langseam.formats.source import Work
from langseam.result import Result
from langseam.settings import Settings
from langseam_app.cli.input.files import STDIN, Input, load
from langseam_app.cli.options import READING_OPTIONS, reading_arguments
from langseam_app.cli.terminal import ProgressBar, announcing_compilation, say

_TEXTS_AT_ONCE = 2000


class Pipeline:
    """Reads and tracks each input of a run.

    Args:
        options: The command's tracker settings and reading options, with None for each that was not given.
        orders_languages: Whether `languages` is there to give their order, as for `--scheme`. Saved work is
            then not tracked again for it, which would drop what was learnt.
    """

    def __init__(self, options: dict[str, Any], *, orders_languages: bool = False) -> None:
        self._orders_languages = orders_languages
        self.reading = reading_arguments(options)
        self._given_settings = {
            name: value
            for name, value in options.items()
            if value is not None and name not in (*READING_OPTIONS, "learn_from")
        }
        self._has_marks_option = "marks" in options
        self.settings = Settings.of(**self._given_settings)
        if paths := options.get("learn_from"):
            from langseam.review.learning_from import learn_from_files  # late, since it loads Numba

            with announcing_compilation():
                self.settings = learn_from_files(self.settings, paths, self.reading, say)
        self.learnt_paths = [str(each.path) for each in self.settings.learn_from]

    def kind_of(self, path: str) -> str:
        """Returns the format in which `path` will be read, as a key of `READERS`."""
        return self.reading.get("format") or ("text" if path == STDIN else kind_of(path))

    def fields(self, inputs: Iterable[Input]) -> Iterator[str]:
        """Yields the fields that any of `inputs` may have, for a header written before they are read."""
        kinds = {self.kind_of(each.path) for each in inputs}
        # Saved work may have come from any format.
        yield from (
            name for name in FIELDS if "json" in kinds or any(name in READERS[kind].fields for kind in kinds)
        )

    def track(self, path: str, *, show_progress: bool = False) -> Work:
        """Reads and tracks one input.

        Args:
            path: A file, or `STDIN`.
            show_progress: Whether to show a progress bar, and to say when kernels are being compiled.
        """
        source, given = load(path, **self.reading), self._given_settings
        if not (self._has_marks_option or source.saved):
            given = given | {"marks": "ignore"}  # `check` and `mark` would only track again without them
        if self._orders_languages and source.saved and given.keys() == {"languages"}:
            given = {}
        return track_source(source, given, self.settings.learn_from, partial(_track_text, show_progress))

    def results(self, texts: Iterable[str], jobs: int | None) -> Iterator[Result]:
        """Returns an iterator over the result for each of `texts`, using a second core unless `jobs` is 1."""
        from langseam.collection import results
        from langseam_app.cli.overlapping import run_overlapped

        remaining = iter(texts)
        batches = iter(lambda: [*islice(remaining, _TEXTS_AT_ONCE)], [])
        return run_overlapped(lambda taken: results(chain.from_iterable(taken), self.settings), batches, jobs)

    def warm_up(self) -> None:
        """Compiles or loads the kernels now, so that workers which start later need not each compile them."""
        _track_text(True, self.settings, "A few words in English. Quelques mots en français.", None)


def _track_text(show_progress: bool, settings: Settings, text: str, boundaries: Boundaries | None) -> Result:
    from langseam.engine import chunks, join  # late, since converting saved work needs no Numba

    if not show_progress:
        return join([*chunks(text, settings, boundaries=boundaries)])
    finished = []
    with announcing_compilation(), ProgressBar() as progress:
        for chunk in chunks(text, settings, boundaries=boundaries):
            # Only the next chunk needs the tracker's state, so keeping it would waste memory.
            finished.append(
                chunk._replace(start=chunk.start._replace(state=None), end=chunk.end._replace(state=None))
            )
            progress.show(chunk.end.offset / (len(text) or 1))
    return join(finished)
