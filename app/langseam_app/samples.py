"""The sample texts that come with the application."""

from pathlib import Path
from typing import NamedTuple


class Sample(NamedTuple):
    """A sample file, and its name in the window's menu."""

    label: str
    path: Path


# A wheel holds them inside the package, and a checkout at its root.
_PACKAGED = Path(__file__).with_name("sample_texts")
_FOLDER = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "sample_texts"

SAMPLES = (
    Sample("English and Arabic news", _FOLDER / "english-arabic.txt"),
    Sample("English and Arabic, spaces removed", _FOLDER / "english-arabic-no-spaces.txt"),
    Sample("English, French and German", _FOLDER / "english-french-german.txt"),
    Sample("Spanish and English chat", _FOLDER / "spanish-english-chat.txt"),
    Sample("Chinese, Japanese and English", _FOLDER / "chinese-japanese-english.txt"),
    Sample("English with no switch", _FOLDER / "no-switch.txt"),
    Sample("A table of posts", _FOLDER / "posts.csv"),
    Sample("An interview, with its speakers", _FOLDER / "interview.cha"),
)


def is_sample(path: str) -> bool:
    """Whether `path` is that of one of the samples."""
    return any(Path(path) == sample.path for sample in SAMPLES)
