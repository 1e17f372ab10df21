"""Tracks a file with all that its reader found: its records, paragraphs and markup, or its saved result."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from langseam.formats.reading import read
from langseam.formats.source import Source, Work
from langseam.formats.tracked_text import TrackFunction, run_engine
from langseam.settings import BY_FORMAT, Settings

_READING_OPTIONS = ("encoding", "format", "max_bytes", "column", "sheet", "tier", "labels", "by")


def track_file(
    path: str | Path,
    tracker: str | None = None,
    languages: Iterable[str] | None = None,
    *,
    prefer: Iterable[str] | None = None,
    marks: str | None = None,
    **options: Any,
) -> Work:
    """Read a file and find its languages, exactly as the command line and the window do.

    Args:
        path: A file in any format that `langseam.formats.read` takes.
        tracker: As for `track`.
        languages: As for `track`.
        prefer: As for `track`. By default, the main language that the file declares.
        marks: What to do with the labels that people gave to the file's words: "keep" them and guess the
            rest, use "only" them, or "ignore" them. The default is "keep" for transcripts and token files,
            and "ignore" for the rest.
        options: Those of `read`, such as `column` or `encoding`, and the tracker's parameters.

    Returns:
        The work. Its `source` has the text and says what was left out, and its `result` has the spans and
        switches. Saved work keeps its own result, unless a setting is given.

    >>> work = track_file("sample_texts/posts.csv", column="text")
    >>> [work.source.place(switch.offset)["row"] for switch in work.result.switches]
    [2, 5, 7]
    """
    reading = {name: options.pop(name) for name in _READING_OPTIONS if name in options}
    given = {"tracker": tracker, "languages": languages, "prefer": prefer, "marks": marks, **options}
    source = read(path, **reading)
    return track_source(source, {name: value for name, value in given.items() if value is not None})


def track_source(source: Source, given: Mapping[str, Any], track_text: TrackFunction = run_engine) -> Work:
    """The work on a file that has been read.

    Args:
        source: What a reader gave.
        given: The settings that the user gave, by name. Saved work supplies the others, and its corrections.
        track_text: Runs the tracker. A caller may wrap it, to show progress.
    """
    saved = source.saved
    if saved is None:
        return _tracked(source, Settings.of(**{"marks": BY_FORMAT, **given}), track_text)
    if not given:
        return Work(source, *saved)
    work = _tracked(source, _updated(saved.settings, given), track_text)
    result = saved.corrections.overlay(work.result, source.text)
    return replace(
        work, result=result, corrections=saved.corrections, legend=saved.legend, learns=saved.learns
    )


def _tracked(source: Source, settings: Settings, track_text: TrackFunction) -> Work:
    """The source's notes gain any messages about its labels."""
    result = source.run_tracker(settings, track_text)
    if messages := source.label_overlay(settings).messages(result):
        source = replace(source, notes=(*source.notes, *messages))
    return Work(source, settings, result)


def _updated(saved: Settings, given: Mapping[str, Any]) -> Settings:
    """Another tracker starts from its own defaults, since its parameters mean other things."""
    kept: dict[str, Any] = (
        dict(saved.parameters) if given.get("tracker", saved.tracker) == saved.tracker else {}
    )
    kept |= {name: getattr(saved, name) for name in ("tracker", "languages", "prefer", "marks")}
    return Settings.of(**{**kept, **given})
