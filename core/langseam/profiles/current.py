"""Loads the profiles that tracking uses: the shipped ones, merged with any taught ones."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from langseam import weights
from langseam.errors import LangseamError
from langseam.profiles import bundle, taught
from langseam.profiles.building.counting import count_text
from langseam.profiles.building.profile_builder import Budget, Counted, build_vocabulary, train
from langseam.profiles.hash_table import pack, unpack
from langseam.profiles.model import Model, lay_out
from langseam.profiles.store import SHIPPED, Profile
from langseam.runtime.fork_lock import loading
from langseam.runtime.safe_write import atomic_write
from langseam.runtime.user_folder import home

_TAUGHT_BUDGET = Budget(50_000, (0, 20_000, 12_000, 20_000))
_TAUGHT_WRITERS = 30_000_000  # whoever teaches a language expects to meet it


def with_taught(base: bundle.Bundle, languages: list[taught.Taught]) -> bundle.Bundle:
    """Trains a profile for each of the taught `languages`, and returns `base` with those added."""
    trained = []
    for tag, name, script, texts in languages:
        counts = count_text("\n".join(texts), base.alphabet)
        described = Profile(tag, name, script, _TAUGHT_WRITERS, {}, taught=True)
        sources = [Counted(counts, sum(counts.values()))]
        known = build_vocabulary(tag, sources, base.header.scripts.index(script), base.alphabet)
        trained.append(train(described, known, _TAUGHT_BUDGET, {}))
    profiles, added = bundle.all_postings(base.header.profiles, trained)
    table = pack(np.concatenate([unpack(base.table), added]))
    return base._replace(header=base.header._replace(profiles=profiles), table=table)


def _load_merged(files: list[Path], versions: object) -> bundle.Bundle:
    """Returns the shipped profiles merged with the taught `files`.

    Merging takes seconds, so the result is cached on disk under a hash of `versions`. It can always be made
    again from the taught text.
    """
    cached = home() / "cache" / f"profiles-{hashlib.sha256(repr(versions).encode()).hexdigest()[:16]}.bin"
    with suppress(OSError, ValueError, EOFError):
        return bundle.load(cached)
    merged = with_taught(bundle.load(SHIPPED), [taught.read(path) for path in files])
    with suppress(OSError, LangseamError):
        clear_merged()
        cached.parent.mkdir(exist_ok=True)
        with atomic_write(cached, private=True) as file:
            bundle.save(merged, file)
    return merged


def clear_merged() -> None:
    """Deletes the cached files of merged profiles."""
    for path in (home() / "cache").glob("profiles-*.bin"):
        path.unlink(missing_ok=True)


@lru_cache(maxsize=2)
def _load_model(versions: tuple[tuple[Path, int, int], ...]) -> Model:
    """`versions` holds the path, size and time of the shipped file, and then of each taught file."""
    files = [path for path, _, _ in versions[1:]]
    return lay_out(
        _load_merged(files, versions) if files else bundle.load(SHIPPED), weights.shipped().scoring
    )


def current_model() -> Model:
    """Returns the model of the shipped and taught languages. It is loaded again if their files change."""
    statuses = {path: path.stat() for path in (SHIPPED, *taught.files())}
    with loading:
        return _load_model(
            tuple((path, status.st_size, status.st_mtime_ns) for path, status in statuses.items())
        )
