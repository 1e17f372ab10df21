"""What a saved result depends on besides its text and settings, and how that differs on opening it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from langseam.formats.origin import Origin, hash_of
from langseam.profiles import taught
from langseam.settings import LearntFile

if TYPE_CHECKING:
    from langseam.formats.source import Source


class Installation(NamedTuple):
    """The version of langseam, and the hash of each taught language's file, by tag."""

    version: str
    taught: dict[str, str]

    @classmethod
    def current(cls) -> "Installation":
        """Returns the one that is running."""
        return cls(_version(), {path.stem.rstrip("_"): hash_of(path) or "" for path in taught.files()})


@cache
def _version() -> str:
    from importlib.metadata import version  # late, since it is slow to load

    return version("langseam")


def is_unchanged(file: LearntFile) -> bool:
    """Returns whether `file` is still there, as it was when it was learnt from."""
    return hash_of(file.path) == file.sha256


def with_provenance_checked(source: "Source") -> "Source":
    """Looks for the files that `source` learnt from. It is saved work, just read from its `path`.

    Returns the source with their paths, and with a note on each thing that differs from when it was saved.
    """
    assert source.saved
    settings, files, notes = source.saved.settings, [], [*_differences(source.made_with)]
    for file in settings.learn_from:
        origin = Origin.of_saved(file.name, file.sha256, source.path)
        found = origin.find()
        files.append(replace(file, path=found or next(iter(origin.places), Path(source.path).absolute())))
        if not found:
            notes.append(
                f"it learnt from {file.name}, which has since moved or changed: "
                "what was learnt stays until the text or a setting changes"
            )
    saved = source.saved._replace(settings=replace(settings, learn_from=tuple(files)))
    return replace(source, saved=saved, notes=(*source.notes, *notes))


def _differences(then: Installation | None) -> Iterator[str]:
    if then is None:
        return
    now, outcome = (
        Installation.current(),
        "its languages are as they were saved, and may change if it is tracked again",
    )
    if then.version != now.version:
        yield f"langseam {then.version} made this work, and this is {now.version}: {outcome}"
    both = then.taught.keys() & now.taught.keys()
    changes = {
        "missing": then.taught.keys() - both,
        "new": now.taught.keys() - both,
        "changed": {tag for tag in both if then.taught[tag] != now.taught[tag]},
    }
    if listed := "; ".join(
        f"{change}: {', '.join(sorted(tags))}" for change, tags in changes.items() if tags
    ):
        yield f"this work was made with other taught languages ({listed}): {outcome}"
