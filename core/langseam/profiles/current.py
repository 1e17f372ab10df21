"""The profiles in force: the shipped ones, and any taught ones merged in."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from langseam import weights
from langseam.errors import LangseamError
from langseam.profiles import bundle, taught
from langseam.profiles.building.counting import count_text
from langseam.profiles.building.profile_builder import Budget, Counted, train, vocabulary
from langseam.profiles.hash_table import pack, unpack
from langseam.profiles.model import Model, lay_out
from langseam.profiles.store import SHIPPED, Profile
from langseam.runtime.fork_lock import loading
from langseam.runtime.safe_write import atomic_write
from langseam.runtime.user_folder import home

_TAUGHT_BUDGET = Budget(50_000, (0, 20_000, 12_000, 20_000))
_TAUGHT_WRITERS = 30_000_000  # whoever teaches a language expects to meet it


def with_taught(base: bundle.Bundle, languages: list[taught.Taught]) -> bundle.Bundle:
    trained = []
    for tag, name, script, texts in languages:
        counts = count_text("\n".join(texts), base.alphabet)
        described = Profile(tag, name, script, _TAUGHT_WRITERS, {}, taught=True)
        sources = [Counted(counts, sum(counts.values()))]
        known = vocabulary(tag, sources, base.header.scripts.index(script), base.alphabet)
        trained.append(train(described, known, _TAUGHT_BUDGET, {}))
    profiles, added = bundle.all_postings(base.header.profiles, trained)
    table = pack(np.concatenate([unpack(base.table), added]))
    return base._replace(header=base.header._replace(profiles=profiles), table=table)


def _merged(files: list[Path], versions: object) -> bundle.Bundle:
    """Merging takes seconds, so its result is kept. It can always be made again from the taught text."""
    kept = home() / "cache" / f"profiles-{hashlib.sha256(repr(versions).encode()).hexdigest()[:16]}.bin"
    with suppress(OSError, ValueError, EOFError):
        return bundle.load(kept)
    merged = with_taught(bundle.load(SHIPPED), [taught.read(path) for path in files])
    with suppress(OSError, LangseamError):
        clear_merged()
        kept.parent.mkdir(exist_ok=True)
        with atomic_write(kept, private=True) as file:
            bundle.save(merged, file)
    return merged


def clear_merged() -> None:
    for path in (home() / "cache").glob("profiles-*.bin"):
        path.unlink(missing_ok=True)


@lru_cache(maxsize=2)
def _model(versions: tuple[tuple[Path, int, int], ...]) -> Model:
    files = [path for path, _, _ in versions[1:]]
    return lay_out(_merged(files, versions) if files else bundle.load(SHIPPED), weights.shipped().scoring)


def current_model() -> Model:
    statuses = {path: path.stat() for path in (SHIPPED, *taught.files())}
    with loading:
        return _model(tuple((path, status.st_size, status.st_mtime_ns) for path, status in statuses.items()))
