"""Sets the path by which an output names the files that its text came from."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from langseam.formats.origin import Origin
from langseam.formats.saved.relative_paths import home_folder, relative_path
from langseam.formats.source import Source, Work


def with_relative_names(work: Work, output: str | Path) -> Work:
    """Returns `work` with each file named by its path from `output`, so that it can be shared."""
    return replace(_rename_learnt_files(work, output), source=source_with_relative_names(work.source, output))


def source_with_relative_names(source: Source, output: str | Path) -> Source:
    """Returns `source` with each file named by its path from `output`.

    A collection is called by its folder's name alone.
    """
    renamed = _rename_files(source, lambda file, _: relative_path(file, output))
    if not source.files:
        return renamed
    is_home = Path(source.name).is_absolute() and Path(source.name).resolve() == home_folder()
    return replace(renamed, name="home" if is_home else PureWindowsPath(source.name).name)


def with_absolute_names(work: Work) -> Work:
    """Returns `work` with absolute paths, for a private copy that must find its files from anywhere."""
    return replace(
        _rename_learnt_files(work, None), source=_rename_files(work.source, lambda file, _: str(file))
    )


def with_findable_names(work: Work, output: str | Path) -> Work:
    """Returns `work` with its names unchanged, except any that would not be found from `output`."""

    def name_of(file: Path, name: str) -> str:
        return name if Origin.leads_to(file, name, output) else relative_path(file, output)

    return replace(_rename_learnt_files(work, output), source=_rename_files(work.source, name_of))


def _rename_learnt_files(work: Work, output: str | Path | None) -> Work:
    """Names each file that was learnt from by its path from `output`, or else by its absolute path."""
    files = (
        replace(each, name=relative_path(each.path, output) if output else str(each.path))
        for each in work.settings.learn_from
    )
    return replace(work, settings=replace(work.settings, learn_from=tuple(files)))


def _rename_files(source: Source, name_of: Callable[[Path, str], str]) -> Source:
    if source.files:
        files = (each._replace(source=_rename_files(each.source, name_of)) for each in source.files)
        return replace(source, files=tuple(files))
    file = source.origin.places[0] if source.origin.places else Path(source.name)
    return replace(source, name=name_of(file, source.name)) if file.is_absolute() else source
