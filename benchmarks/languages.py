"""Measures each language's accuracy on the lines that were kept back from its profile's training.

python -m benchmarks.languages TRAINING_FOLDER
"""

import sys
from collections import Counter
from pathlib import Path

from training.markdown_tables import heading, row

import langseam
from langseam.profiles.building.corpus import read_material


def main(folder: Path) -> None:
    """Prints a row for each language, from the training text in `folder`."""
    heading("Tag", "Language", "Lines", "Right, %", "Most often taken for")
    for tag, name, *_ in langseam.languages():
        lines = [
            line
            for lines in read_material(folder, tag).kept_back.values()
            for line in lines
            if len(line) > 20
        ]
        letters = Counter()
        for line in lines:
            for span in langseam.track(line).spans:
                letters[span.language] += sum(map(str.isalpha, line[span.start : span.end]))
        total, right = letters.total(), letters.pop(tag, 0)
        rivals = [
            f"{rival} {100 * count / total:.0f}%"
            for rival, count in letters.most_common(2)
            if count > total / 50
        ]
        row(
            tag,
            name,
            len(lines),
            f"{100 * right / total:.1f}" if total else "not measured",
            ", ".join(rivals),
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
