"""Gathers the training text into OUT/train, and the labelled sets into OUT/eval."""

import argparse
import sys
from pathlib import Path

from . import manifest
from .clones import Clones, SourceError
from .labelled import sets
from .text import folder


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.sources", description=__doc__)
    parser.add_argument(
        "clones", type=Path, help="holds each repository as OWNER/NAME, and receives those that are missing"
    )
    parser.add_argument("out", type=Path, help="the folder to write to")
    parser.add_argument(
        "--only",
        nargs="+",
        default=["train", "eval"],
        metavar="PATH",
        help="such as train, eval/mixed or eval/web/en",
    )
    parser.add_argument("--test-parts", action="store_true", help="also the sets made from a test file")
    parser.add_argument("--manifest", type=Path, default=manifest.SHIPPED, help="a folder of TOML files")
    options = parser.parse_args(arguments)

    clones = Clones(options.clones, **manifest.load(options.manifest, "repositories"))
    entries = manifest.load(options.manifest, "eval")
    paths = [Path("train"), *(Path("eval", name) for name in entries)]
    if unknown := [only for only in options.only if not any(path.is_relative_to(only) for path in paths)]:
        parser.error(f"the manifest has no {unknown[0]}")
    chosen = [path for path in paths if any(map(path.is_relative_to, options.only))]
    if paths[0] in chosen and any((options.out / "train").glob("*")):  # old files would be trained on
        parser.error(f"{options.out / 'train'} is not empty: remove it first")
    try:
        for path in chosen:
            name = path.as_posix().removeprefix("eval/")
            if entries.get(name, {}).get("is_test_part") and not options.test_parts:
                print(f"{path}: left out without --test-parts", file=sys.stderr)
                continue
            print(path, file=sys.stderr)
            if name == "train":
                folder.gather(clones, manifest.load(options.manifest, "train"), options.out / "train")
            else:
                sets.gather(clones, name, entries[name], options.out / "eval")
    except (SourceError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
