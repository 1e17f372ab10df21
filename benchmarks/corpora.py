"""Times `langseam mark` on corpora: a million posts, and each format at two sizes.

python -m benchmarks.corpora SETS [--posts N] [--turns N]

SETS is the folder of labelled sets. Its Spanish and English posts are repeated to make each size.
"""

import argparse
import csv
import json
import re
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

import xlsxwriter
from training.markdown_tables import heading, row
from training.metrics import read

import langseam
from benchmarks.command_line import run
from langseam_app.cli.commands import langseam as command


def write_table(path: Path, posts: list[str]) -> None:
    """Writes the `posts` to `path` as CSV or TSV, by its suffix."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",")
        writer.writerow(["id", "text"])
        writer.writerows(enumerate(posts))


def write_workbook(path: Path, posts: list[str]) -> None:
    """Writes the `posts` to `path` as an Excel workbook."""
    with xlsxwriter.Workbook(path, {"strings_to_urls": False, "strings_to_formulas": False}) as book:
        book.add_worksheet().write_column(0, 0, ["text", *posts])


def as_texts(posts: list[str]) -> dict[str, str]:
    """Returns the `posts` as the content of a file in each text-based corpus format, by file name."""
    words = [re.findall(r"[^\W\d_]+", post) or ["a"] for post in posts]
    turns = [("AB"[number % 2], " ".join(each)) for number, each in enumerate(words)]
    annotations = "".join(
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{number}" TIME_SLOT_REF1="t{number}">'
        f"<ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
        for number, (_, text) in enumerate(turns)
    )
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{each}" TIME_VALUE="{each}"/>' for each in range(len(turns)))
    intervals = "".join(f'{number}\n{number + 1}\n"{text}"\n' for number, (_, text) in enumerate(turns))
    blanks = "\t_" * 8
    return {
        "posts.jsonl": "".join(json.dumps({"text": post}) + "\n" for post in posts),
        "treebank.conllu": "".join(
            "".join(f"{number}\t{word}{blanks}\n" for number, word in enumerate(each, 1)) + "\n"
            for each in words
        ),
        "tokens.conll": "".join("\n".join(each) + "\n\n" for each in words),
        "talk.cha": "@Begin\n@Languages:\tspa\n" + "".join(f"*{who}:\t{text} .\n" for who, text in turns),
        "talk.eaf": f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>"
        f'<TIER TIER_ID="A">{annotations}</TIER></ANNOTATION_DOCUMENT>',
        "talk.TextGrid": f'"ooTextFile" "TextGrid" 0 1 1 "IntervalTier" "A" 0 1 {len(turns)}\n{intervals}',
        "whatsapp.txt": "".join(f"1/2/24, 9:05 PM - {who}: {text}\n" for who, text in turns),
        "telegram.json": json.dumps(
            {"messages": [{"type": "message", "from": a, "text": b} for a, b in turns]}
        ),
        "dialogue.txt": "".join(f"{who}: {text}\n" for who, text in turns),
    }


def time_large_table(folder: Path, sample: list[str], count: int) -> None:
    """Prints the cost of marking a CSV file in `folder` of `count` posts, repeated from `sample`."""
    heading("Posts in CSV", "`mark`, start-up included", "Peak memory", "`track_many`", "Speed beside it")
    sizes, costs = (count // 10, count), []
    for size in (10, *sizes):  # before this process grows: a child's peak memory includes its parent's
        write_table(folder / "posts.csv", [*islice(cycle(sample), size)])
        costs.append(run("mark", folder / "posts.csv", "-o", folder / "marked.csv"))
    langseam.track_many(sample[:10])
    for size, cost in zip(sizes, costs[1:], strict=True):  # the first run may have compiled
        posts, start = [*islice(cycle(sample), size)], time.perf_counter()
        langseam.track_many(posts)
        seconds = time.perf_counter() - start
        row(
            f"{size:,}", cost, f"{cost.megabytes:.0f} MB", f"{seconds:.2f} s", f"{seconds / cost.seconds:.2f}"
        )


def time_formats(folder: Path, sample: list[str], count: int) -> None:
    """Prints each format's time for `count` posts of `sample` and ten times as many, written in `folder`."""
    times: dict[str, list[float]] = {}
    for size in (10, count, 10 * count):  # the first only loads each format
        posts = [*islice(cycle(sample[:count]), size)]
        inputs = folder / str(size)
        inputs.mkdir()
        write_table(inputs / "posts.csv", posts)
        write_table(inputs / "posts.tsv", posts)
        write_workbook(inputs / "posts.xlsx", posts)
        for name, text in as_texts(posts).items():
            (inputs / name).write_text(text, encoding="utf-8")
        for path in sorted(inputs.iterdir()):
            times.setdefault(path.name, []).append(min(seconds_to_mark(path, folder) for _ in range(2)))
    heading("`mark`, after start-up", f"{count:,} rows or turns", f"{10 * count:,}", "Ratio")
    for name, (_, small, large) in times.items():
        row(f"`{name}`", f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f}")


def seconds_to_mark(path: Path, folder: Path) -> float:
    """Returns the processor time to mark `path` in this process, with the copy written under `folder`."""
    start = time.process_time()
    if command(["mark", str(path), "-o", f"{folder}/marked/"], standalone_mode=False):
        raise SystemExit(f"{path.name} was not marked")
    return time.process_time() - start


def main() -> None:
    """Runs the benchmark that the command line describes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--turns", type=int, default=2_000)
    arguments = parser.parse_args()
    documents = read(arguments.sets / "mixed" / "posts-es-en.jsonl.xz")
    sample = [line for document in documents for line in document["text"].splitlines() if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        time_large_table(Path(folder), sample, arguments.posts)
        time_formats(Path(folder), sample, arguments.turns)


if __name__ == "__main__":
    main()
