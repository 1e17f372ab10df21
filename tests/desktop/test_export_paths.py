"""The window opens files by their absolute paths, which must not reach what it writes."""

import csv

import pytest

MIXED = "The meeting starts at nine and everyone should come. La réunion commence à neuf heures précises."


@pytest.mark.parametrize("label", ["CSV of switches…", "CSV of the summary…", "CSV of curves…"])
def test_the_source_column_is_relative_to_the_export(user, label):
    user.open_text(MIXED, "notes.txt")
    (user.folder / "shared").mkdir()
    with user.write(label, "shared/out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["source"] for row in csv.DictReader(file)} == {"../notes.txt"}
