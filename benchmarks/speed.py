"""Measures the library's speed and memory, beside CLD2's in the same run.

    python -m benchmarks.speed SETS [--large]

SETS holds the labelled sets. Times are processor time. Each round runs in a new process, so that the tracker
has seen none of the text before. --large adds 100 MB for every tracker.
"""

import multiprocessing
import random
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from training.markdown_tables import heading, row
from training.metrics import read

import langseam
from benchmarks.peers import cld2_chunks, fit_for_cld2
from langseam.trackers.registry import TRACKERS

# Each group's sets, and whether they go through `track_many`.
GROUPS = {
    "Novels": (("real/novel-en-fr", "real/novels-es"), False),
    "Texts of a kilobyte, in 70 languages": (("spliced/paragraphs", "spliced/monolingual"), False),
    "One-language posts, through `track_many`": (("web/en", "web/fi", "web/it", "web/pt", "web/ru"), True),
    "Bilingual speech": (("real/speech-en-es", "real/speech-tr-de", "mixed/talk-cy-es"), False),
    "Mixed posts, through `track_many`": (
        ("mixed/posts-es-en", "mixed/posts-ga-en", "mixed/comments-ar-fr"),
        True,
    ),
    "Mixed posts, one call each": (("real/tweets-ga-en",), False),
}
ROUNDS = 9
WARM_UP = "The first call loads the profiles. Le premier appel charge les profils. " * 300


def texts_of(folder: Path, name: str) -> list[str]:
    """Returns the texts of the set `name` under `folder`, without the characters that CLD2 refuses."""
    return [fit_for_cld2(each["text"]) for each in read(next(folder.glob(f"**/{name}.jsonl.xz")))]


def seconds(function, texts: list[str]) -> float:
    """Returns the processor time of calling `function` on each of the `texts`."""
    began = time.process_time()
    for text in texts:
        function(text)
    return time.process_time() - began


def in_new_process(function, *arguments):
    """Returns `function(*arguments)`, computed in a newly spawned process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def one_round(groups: dict[str, list[str]], ours_first: bool) -> dict[str, list[float]]:
    """Returns langseam's and CLD2's time on each of the `groups` of texts. `ours_first` sets the order."""
    order, times = 1 if ours_first else -1, {}
    langseam.track_many([WARM_UP])
    cld2_chunks(WARM_UP)
    for group, texts in groups.items():
        ours = (langseam.track_many, [texts]) if GROUPS[group][1] else (langseam.track, texts)
        times[group] = [seconds(*each) for each in (ours, (cld2_chunks, texts))[::order]][::order]
    return times


def print_ratios(folder: Path) -> None:
    """Prints langseam's and CLD2's speed on each of GROUPS, from the sets in `folder`."""
    groups = {
        group: [text for name in names for text in texts_of(folder, name)]
        for group, (names, _) in GROUPS.items()
    }
    rounds = [in_new_process(one_round, groups, each % 2 == 0) for each in range(ROUNDS)]
    heading("Text", "langseam, MB/s", "CLD2, MB/s", "Ratio", "Lowest to highest")
    for group, texts in groups.items():
        megabytes = sum(len(text.encode()) for text in texts) / 1e6
        ours, theirs = zip(*(each[group] for each in rounds), strict=True)
        ratios = sorted(their / our for our, their in zip(ours, theirs, strict=True))
        speeds = (f"{megabytes / median(times):.1f}" for times in (ours, theirs))
        row(group, *speeds, f"{median(ratios):.2f}", f"{ratios[0]:.2f} to {ratios[-1]:.2f}")


def random_text(pieces: list[str], joint: str, size: int) -> str:
    """Returns about `size` bytes of `pieces`, drawn at random and joined by `joint`."""
    count = size * len(pieces) // len(joint.join(pieces).encode())
    return joint.join(random.Random(size).choices(pieces, k=count))


def print_growth(folder: Path) -> None:
    """Prints how each tracker's time grows with the length of hard texts made from the sets in `folder`."""
    words = " ".join(texts_of(folder, "monolingual")).split()
    kinds = {
        "70 languages": (texts_of(folder, "paragraphs"), "\n"),
        "No spaces": (words, ""),
        "A switch at every word": (words, " "),
        "Chinese": ([*filter(lambda letter: "一" <= letter <= "鿿" or letter == "。", "".join(words))], ""),
    }
    heading("Time for 2 MB over time for 0.2 MB", *kinds)
    for tracker in TRACKERS:
        track = partial(langseam.track, tracker=tracker)
        track(WARM_UP)
        ratios = []
        for pieces, joint in kinds.values():
            texts = [random_text(pieces, joint, 200_000 + each) for each in range(10)]
            whole = ["".join(texts)]
            seconds(track, texts[:2])  # so that neither size pays for filling the word cache
            ratios.append(median(10 * seconds(track, whole) / seconds(track, texts) for _ in range(3)))
        row(tracker, *(f"{ratio:.1f}" for ratio in ratios))


def time_sizes(folder: Path, tracker: str, large: bool) -> list[str]:
    """Returns the cells of a `tracker`'s row: its time at each size, and its peak memory.

    The texts come from the sets in `folder`, and `large` adds 100 MB.
    """
    track = cld2_chunks if tracker == "CLD2" else partial(langseam.track, tracker=tracker)
    track(WARM_UP)
    tweets, pages = texts_of(folder, "tweets-ga-en"), texts_of(folder, "same-script")
    cells = [f"{1e6 * seconds(track, texts) / len(texts):,.0f} µs" for texts in (tweets, pages)]
    pieces = texts_of(folder, "paragraphs") + texts_of(folder, "monolingual")
    for size in (10**7, 10**8)[: 1 + large]:
        text = random_text(pieces, "\n", size)
        cells.append(f"{seconds(track, [text]):.2f} s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return [*cells, f"{(peak - sys.getsizeof(text)) / 1e6:.0f} MB"]


def main(folder: Path, large: bool) -> None:
    """Prints all the tables for the sets in `folder`. `large` adds a column for 100 MB."""
    print_ratios(folder)
    heading("Tracker", "Tweet", "Page", "10 MB", *["100 MB"] * large, "Peak beyond the text")
    for tracker in (*TRACKERS, "CLD2"):
        row(tracker, *in_new_process(time_sizes, folder, tracker, large))
    print_growth(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--large" in sys.argv)
