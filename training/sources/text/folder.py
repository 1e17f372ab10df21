"""Writes the training folder: each kind of source in turn, and then `coverage.tsv`."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from ..clones import Clones
from ..output import read_counts, read_lines
from . import informal, names, romanising, standard, supplements
from .cleaning import size
from .languages import Languages, main_script
from .steps import all_rows


def gather(clones: Clones, manifest: dict[str, Any], out: Path) -> None:
    """Writes the folder `out`. `manifest` is the `train` table of the whole manifest."""
    languages = Languages(all_rows(clones, manifest["languages"]))
    standard.gather(clones, manifest, languages, out)
    for source, parts in manifest["supplements"].items():
        supplements.gather(clones, source, parts, languages.scripts, out)
    supplements.gather_cldr(languages.scripts, out)
    for source, parts in manifest["posts"].items():
        informal.gather_posts(clones, source, parts, out)
    for source, part in manifest["translated_words"].items():
        informal.gather_translated_words(clones, source, part, out)
    for language, entry in manifest["romanised"].items():
        romanising.gather(clones, language, entry, out)
    names.gather(clones, manifest["ranked"], out)
    _write_coverage(out, languages)


def _write_coverage(out: Path, languages: Languages) -> None:
    by_tag = defaultdict(list)
    for path in out.glob("*/*.t??.xz"):
        by_tag[path.name.partition(".")[0]].append(path)
    rows = ["tag\tname\tscript\ttext_kB\tcounted_words\tsources\n"]
    for tag, paths in sorted(by_tag.items()):
        lines = [line for path in paths if ".txt" in path.suffixes for line in read_lines(path)]
        words = {word for path in paths if ".tsv" in path.suffixes for word in read_counts(path)}
        script = languages.scripts.get(tag) or main_script(" ".join(lines))
        sources = " ".join(sorted({path.parent.name for path in paths}))
        rows.append(
            f"{tag}\t{languages.name(tag)}\t{script}\t{round(size(lines) / 1000)}\t{len(words)}\t{sources}\n"
        )
    (out / "coverage.tsv").write_bytes("".join(rows).encode())
