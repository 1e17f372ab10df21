"""Tiny repositories and manifests for the gathering of sources."""

import subprocess

import pytest
from training.sources.__main__ import main


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    command = ["git", "-C", folder, *identity, "-c", "core.autocrlf=false", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")


@pytest.fixture
def commit(tmp_path):
    """Commits files to the repository maker/corpus of a host that is a folder, and returns the commit."""

    def add(files):
        folder = tmp_path / "host" / "maker" / "corpus"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        git(folder, "init")
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Add files")
        return git(folder, "rev-parse", "HEAD")

    return add


@pytest.fixture
def gather(tmp_path, commit):
    """Runs the command on a repository of these files, which the manifest calls "corpus". Returns OUT."""

    def run(files, *options, train="", sets=""):
        repositories = (
            f"host = '{(tmp_path / 'host').as_uri()}'\n"
            f"repositories.corpus = {{ path = 'maker/corpus', commit = '{commit(files)}' }}"
        )
        for name, text in {"repositories": repositories, "train": train, "eval": sets}.items():
            (tmp_path / f"{name}.toml").write_text(text, "utf-8")
        main([str(tmp_path / "clones"), str(tmp_path / "out"), "--manifest", str(tmp_path), *options])
        return tmp_path / "out"

    return run
