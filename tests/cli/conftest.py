"""Fixtures that run the `langseam` command within the test's process."""

import csv
import io

import pytest
from click.testing import CliRunner

from langseam_app.cli.commands import langseam as command


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Returns a function that runs a command in the test's own folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)
    # Forking is unsafe once the window's tests have started threads. test_process.py covers the workers.
    monkeypatch.setattr("langseam.runtime.processes.cores", lambda: 1)

    def run(*arguments, status=0):
        outcome = CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False)
        assert outcome.exit_code == status, outcome.output
        return outcome

    return run


@pytest.fixture
def rows(run):
    """Returns a function that runs a command with `--format csv`, and returns its rows as dicts."""

    def rows(*arguments, status=0):
        content = run(*arguments, "--format", "csv", status=status).stdout_bytes
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))

    return rows
