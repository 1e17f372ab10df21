"""From one input to its Work."""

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
from langseam_app.cli.inputs import STDIN, Input, load
from langseam_app.cli.options import READING, reading_choices
from langseam_app.cli.terminal import ProgressBar, announcing_compilation

_TEXTS_AT_ONCE = 2000


class Pipeline:
    """Reads and tracks each input, with the user's options."""

    def __init__(self, options: dict[str, Any]) -> None:
        """`options` holds the settings and how to read, with None for each that the user did not give."""
        self.reading = reading_choices(options)
        self._chosen = {
            name: value for name, value in options.items() if value is not None and name not in READING
        }
        self.settings = Settings.of(**self._chosen)

    def kind_of(self, path: str) -> str:
        """The key in READERS of the reader that the input is for."""
        return self.reading.get("format") or ("text" if path == STDIN else kind_of(path))

    def fields(self, inputs: Iterable[Input]) -> Iterator[str]:
        """Those that any of the inputs may have. A header is written before they are read."""
        kinds = {self.kind_of(each.path) for each in inputs}
        # Saved work may have come from any format.
        yield from (
            name for name in FIELDS if "json" in kinds or any(name in READERS[kind].fields for kind in kinds)
        )

    def of(self, path: str, *, watched: bool = False) -> Work:
        """`watched` shows progress, and says when there is compiling to wait for."""
        return track_source(load(path, **self.reading), self._chosen, partial(_track, watched))

    def results(self, texts: Iterable[str], jobs: int | None) -> Iterator[Result]:
        from langseam.collection import results
        from langseam_app.cli.overlapping import overlapped

        remaining = iter(texts)
        batches = iter(lambda: [*islice(remaining, _TEXTS_AT_ONCE)], [])
        return overlapped(lambda taken: results(chain.from_iterable(taken), self.settings), batches, jobs)

    def warm_up(self) -> None:
        """Compile and load once, for every worker that is started afterwards."""
        _track(True, self.settings, "A few words in English. Quelques mots en français.", None)


def _track(watched: bool, settings: Settings, text: str, boundaries: Boundaries | None) -> Result:
    from langseam.engine import chunks, join  # late, since converting saved work needs no Numba

    if not watched:
        return join([*chunks(text, settings, boundaries=boundaries)])
    decided = []
    with announcing_compilation(), ProgressBar() as progress:
        for chunk in chunks(text, settings, boundaries=boundaries):
            decided.append(
                chunk._replace(start=chunk.start._replace(state=None), end=chunk.end._replace(state=None))
            )
            progress.show(chunk.end.offset / (len(text) or 1))
    return join(decided)
