"""The code and the commands in the README, the manual and the docstrings run as they are written."""

import doctest
import importlib
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from langseam_app.cli.commands import langseam

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MODULES_WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT / "core").with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(ROOT.glob("core/langseam/**/*.py"))
    if re.search(r"^ *>>> ", path.read_text("utf-8"), re.MULTILINE)
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith("langseam ")]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_texts", tmp_path / "sample_texts")
    shutil.copytree(ROOT / "docs/study", tmp_path / "docs/study")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, code in enumerate(blocks(page, "python"), 1)
    ],
)
def test_each_block_of_python_runs_alone(code):
    exec(code, {"__name__": "__main__"})


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page_run_in_order(page, monkeypatch):
    # Forking is unsafe once the window's tests have started threads.
    monkeypatch.setattr("langseam.runtime.processes.cores", lambda: 1)
    for line in commands(page):
        outcome = CliRunner().invoke(langseam, shlex.split(line, comments=True)[1:], catch_exceptions=False)
        assert outcome.exit_code == 0, f"{line}\n{outcome.output}"


@pytest.mark.parametrize("module", MODULES_WITH_EXAMPLES)
def test_the_examples_in_docstrings_give_what_they_show(module):
    results = doctest.testmod(importlib.import_module(module), optionflags=doctest.NORMALIZE_WHITESPACE)
    assert results.attempted
    assert not results.failed
