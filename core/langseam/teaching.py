"""Teaches a language from sample text, and forgets it again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock

from langseam.engine import release_trackers, track
from langseam.errors import LangseamError, SettingsError
from langseam.profiles import bundle, taught
from langseam.profiles.building.counting import count_text
from langseam.profiles.building.profile_builder import script_ids
from langseam.profiles.current import clear_merged, current_model
from langseam.profiles.names import language_name, shipped
from langseam.profiles.store import SHIPPED
from langseam.profiles.tags import ANY_TAG
from langseam.result import NO_LANGUAGE, UNKNOWN
from langseam.runtime.safe_write import atomic_write
from langseam.runtime.user_folder import home
from langseam.text.alphabet import LATIN

MOST_LANGUAGES = 30
MOST_CHARACTERS = 20_000_000  # of text for one language
_FEWEST_LETTERS, _AMPLE_LETTERS = 50, 8_000
_COMPARED = 50_000  # characters of a sample that are compared with the known languages
_DEVICE_NAMES = {"aux", "con", "nul", "prn"}  # no file can have these names on Windows


def _normalise_tag(tag: str) -> str:
    """Checks the tag's shape, so that it is safe as a file name, and returns it in its usual capitals."""
    if not ANY_TAG.fullmatch(tag) or tag.lower() in (UNKNOWN, NO_LANGUAGE):
        raise SettingsError(
            f"{tag!r} is not a language tag: use one like gd, sr-Latn, or qaa to qtz for private use"
        )
    language, *rest = tag.lower().split("-")
    return "-".join([language, *({4: part.title(), 2: part.upper()}.get(len(part), part) for part in rest)])


def _path(tag: str) -> Path:
    return taught.folder() / (f"{tag}_.json" if tag in _DEVICE_NAMES else f"{tag}.json")


def _main_script(text: str, known: bundle.Bundle) -> tuple[str, int]:
    """Returns the script of most of the text's letters, and the number of letters in that script."""
    counts = count_text(text, known.alphabet)
    sizes = [count * len(word) for word, count in counts.items()]
    letters = np.bincount(script_ids([*counts], known.alphabet), sizes, len(known.header.scripts))
    letters[:LATIN] = 0
    return known.header.scripts[letters.argmax()], int(letters.max())


def _warn_if_similar(tag: str, text: str) -> list[str]:
    """Returns a warning if nearly all of the sample is already detected as one other language."""
    sample = text[:_COMPARED]
    sizes: Counter[str] = Counter()
    for span in track(sample).spans:
        sizes[span.language] += round((span.end - span.start) * span.confidence)
    other, size = sizes.most_common(1)[0]
    if other in (tag, UNKNOWN, NO_LANGUAGE) or size < 0.9 * len(sample):
        return []
    return [
        f"The sample reads much like {language_name(other)} ({other}), so the two may be hard to tell apart."
    ]


@contextmanager
def _teaching_lock() -> Iterator[None]:
    """Waits for any other process or thread that is teaching, or one's text would replace the other's."""
    with ExitStack() as held:
        try:
            home().mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(home() / "languages.lock"))
            taught.folder().mkdir(exist_ok=True)
        except OSError as error:
            raise LangseamError(f"{taught.folder()}: cannot make this folder: {error.strerror}") from error
        yield


def _note_change() -> None:
    taught.note_change()
    release_trackers()


def teach(tag: str, texts: Sequence[str], name: str | None = None) -> list[str]:
    """Adds sample text to a language, new or shipped, and returns any warnings in plain words.

    The text is stored in the user's folder, and takes effect at once. A malformed tag raises `SettingsError`.
    A sample that is too small, too large or in the wrong script raises `LangseamError`.

    Args:
        tag: The language's BCP 47 tag. The tags qaa to qtz are free for a language that has none.
        texts: The samples. They are added to any that were taught before.
        name: The name to show. By default it is the language's present name, or else the tag.
    """
    tag = _normalise_tag(tag)
    added = [texts] if isinstance(texts, str) else [*texts]
    with _teaching_lock():
        return _teach(tag, added, name)


def _teach(tag: str, added: list[str], name: str | None) -> list[str]:
    earlier = taught.read(_path(tag)) if _path(tag).exists() else None
    known = earlier or shipped().get(tag)
    if not earlier and len(taught.files()) >= MOST_LANGUAGES:
        raise LangseamError(f"at most {MOST_LANGUAGES} languages can be taught: forget one first")
    kept = list(dict.fromkeys([*(earlier.texts if earlier else ()), *added]))
    if sum(map(len, kept)) > MOST_CHARACTERS:
        raise LangseamError(f"a language can be taught from at most {MOST_CHARACTERS:,} characters")
    base = bundle.load(SHIPPED)
    script, letters = _main_script("\n".join(added), base)
    if letters < (1 if known else _FEWEST_LETTERS):
        raise LangseamError(
            f"the sample has {letters} letters: a new language needs at least {_FEWEST_LETTERS}"
        )
    if known and known.script != script:
        raise LangseamError(
            f"{known.name} ({tag}) is in the script {known.script}, but the sample is in {script}: "
            f"teach it as {tag.partition('-')[0]}-{script}"
        )

    warnings = _warn_if_similar(tag, "\n".join(added))
    if tag not in shipped() and (total := _main_script("\n".join(kept), base)[1]) < _AMPLE_LETTERS:
        warnings.insert(0, f"The sample is small ({total:,} letters). About 20,000 give dependable results.")
    with atomic_write(_path(tag), private=True) as file:
        file.write(taught.encode(taught.Taught(tag, name or (known.name if known else tag), script, kept)))
    _note_change()
    current_model()  # train now, so that the next use is quick
    return warnings


def forget(tag: str) -> None:
    """Removes the taught language `tag`, or the text that was added to a shipped one.

    It raises `LangseamError` if nothing was taught under that tag.
    """
    tag = _normalise_tag(tag)
    try:
        with _teaching_lock():
            _path(tag).unlink()
            clear_merged()
    except FileNotFoundError:
        reason = (
            "it ships with langseam, and no text was added to it"
            if tag in shipped()
            else "it was never taught"
        )
        raise LangseamError(f"cannot forget {tag}: {reason}") from None
    except OSError as error:
        raise LangseamError(f"cannot forget {tag}: {error.strerror}") from error
    finally:
        _note_change()
