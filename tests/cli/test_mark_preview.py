"""`mark`'s receipt, dry run, limits and standard output."""

from dataclasses import replace
from pathlib import Path

import pytest

from langseam import formats, track_file

ENGLISH = "The ferry left the harbour at dawn, and nobody on board had slept very well."
FRENCH = "Le bateau a quitté le port à l'aube, et personne n'avait bien dormi."
SPANISH = "Ayer fuimos a la casa de mi abuela y comimos arroz con pollo."
PAGE = f'<html lang="en"><p>{ENGLISH}</p><p>{FRENCH}</p><p>{ENGLISH}</p><p>{SPANISH}</p></html>'
TABLE = f'text\n"{FRENCH}"\n"{FRENCH} {SPANISH}"\n'


@pytest.fixture(autouse=True)
def files(run):
    Path("site").mkdir()
    for name, content in {"site/a.html": PAGE, "site/b.html": PAGE, "a.csv": TABLE}.items():
        Path(name).write_text(content, "utf-8")


@pytest.mark.parametrize(
    ("path", "output", "counts"),
    [("site", "out/", "4 marks: French 2, Spanish 2"), ("a.csv", "b.csv", "3 marks: French 2, Spanish 1")],
)
def test_a_dry_run_writes_nothing_and_foretells_the_receipt(run, path, output, counts):
    assert run("mark", path, "--dry-run").stdout == f"Would add {counts}\n"
    assert run("mark", path, "--dry-run", "-o", output).stdout and not Path(output).exists()
    assert run("mark", path, "-o", output).stdout == f"Added {counts}\n"
    assert run("mark", output, "--dry-run").stdout == "No mark would change\n"


def test_the_limits_keep_marks_out_of_the_copy(run):
    receipt = run("mark", "site/a.html", "-o", "a.html", "--only", "es").stdout
    assert receipt == "Added 1 mark: Spanish 1\nWithheld 1 change outside the limits: French 1\n"
    assert Path("a.html").read_text("utf-8") == PAGE.replace("<p>Ayer", '<p lang="es">Ayer')
    assert '"fr"' not in run("mark", "a.csv", "-o", "-", "--only", "es").stdout
    assert "from 0 to 1" in run("mark", "a.csv", "--dry-run", "--min-confidence", "80", status=2).stderr


def test_only_what_was_reviewed_can_be_marked(run):
    work = track_file("site/a.html")
    start = work.source.text.index(FRENCH)
    formats.export(
        replace(work, corrections=work.corrections.with_language(start, start + len(FRENCH), "oc")), "a.json"
    )
    assert run("mark", "a.json", "-o", "-", "--reviewed").stdout == PAGE.replace("<p>Le", '<p lang="oc">Le')


@pytest.mark.parametrize("path", ["a.csv", "site/a.html"])
def test_standard_output_gets_the_copy_alone(run, path):
    run("mark", path, "-o", "out/")
    printed = run("mark", path, "-o", "-")
    assert printed.stdout_bytes == Path("out", Path(path).name).read_bytes()
    assert "Added" in printed.stderr and not Path("-").exists()


def test_several_copies_or_none_are_a_usage_error(run):
    assert "folder" in run("mark", "site", "-o", "-", status=2).stderr
    assert "--dry-run" in run("mark", "a.csv", status=2).stderr
