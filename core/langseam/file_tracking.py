"""Tracks a file with all that its reader found: its records, paragraphs and markup, or its saved result."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from langseam.formats.reading import read
from langseam.formats.saved.provenance import is_unchanged
from langseam.formats.source import Source, Work
from langseam.formats.tracked_text import TrackFunction, run_engine
from langseam.ranges import NO_RANGES
from langseam.settings import BY_FORMAT, LearntFile, Paths, Settings

_READING_OPTIONS = ("encoding", "format", "max_bytes", "column", "sheet", "tier", "labels")


def track_file(
    path: str | Path,
    tracker: str | None = None,
    languages: Iterable[str] | None = None,
    *,
    prefer: Iterable[str] | None = None,
    marks: str | None = None,
    learn_from: Paths | None = None,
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
        learn_from: As for `track_many`.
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
    given = {name: value for name, value in given.items() if value is not None}
    source, files = read(path, **reading), tuple[LearntFile, ...]()
    if learn_from is not None:
        from langseam.review.learning_from import learn_from_files  # late, as in `_tracked`

        files = learn_from_files(
            replace(_settings_for(source, given), learn_from=()), learn_from, reading
        ).learn_from
    return track_source(source, given, files)


def track_source(
    source: Source,
    given: Mapping[str, Any],
    learn_from: tuple[LearntFile, ...] = (),
    track_text: TrackFunction = run_engine,
) -> Work:
    """The work on a file that has been read.

    Args:
        source: What a reader gave.
        given: The settings that the user gave, by name. Saved work supplies the others, and its corrections.
        learn_from: The files to learn from, in place of any that saved work learnt from.
        track_text: Runs the tracker. A caller may wrap it, to show progress.
    """
    saved = source.saved
    if saved and not (given or learn_from):
        return Work(source, *saved)
    settings = _settings_for(source, given)
    learn_from = learn_from or tuple(filter(is_unchanged, settings.learn_from))
    hashes = {each.sha256 for each in learn_from}
    notes = [
        f"it no longer learns from {each.name}" for each in settings.learn_from if each.sha256 not in hashes
    ]
    work = _tracked(source, replace(settings, learn_from=learn_from), track_text)
    notes += source.label_overlay(work.settings).messages(work.result)
    if notes:
        work = replace(work, source=replace(source, notes=(*source.notes, *notes)))
    if not saved:
        return work
    result = saved.corrections.overlay(work.result, source.text)
    return replace(
        work, result=result, corrections=saved.corrections, legend=saved.legend, learns=saved.learns
    )


def _tracked(source: Source, settings: Settings, track_text: TrackFunction) -> Work:
    if not settings.learn_from:
        return Work(source, settings, source.run_tracker(settings, track_text))
    from langseam.review.learning_from import track_learning  # late, since saved work needs no Numba

    saved = source.saved
    result, learnt = track_learning(
        source, settings, saved.corrections if saved and saved.learns else NO_RANGES
    )
    return Work(source, settings, result, learnt=learnt.inside(saved.corrections, False) if saved else learnt)


def _settings_for(source: Source, given: Mapping[str, Any]) -> Settings:
    if source.saved:
        return _updated(source.saved.settings, given)
    return Settings.of(**{"marks": BY_FORMAT, **given})


def _updated(saved: Settings, given: Mapping[str, Any]) -> Settings:
    """Another tracker starts from its own defaults, since its parameters mean other things."""
    kept: dict[str, Any] = (
        dict(saved.parameters) if given.get("tracker", saved.tracker) == saved.tracker else {}
    )
    kept |= {name: getattr(saved, name) for name in ("tracker", "languages", "prefer", "marks")}
    return replace(Settings.of(**{**kept, **given}), learn_from=saved.learn_from)
