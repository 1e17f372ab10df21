"""Reads files from git repositories at pinned commits, and fetches the commits that are missing."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import regex


class SourceError(Exception):
    """A source cannot be read as the manifest describes it."""


@dataclass(frozen=True, eq=False)
class Clones:
    """A folder of clones, bare or not, each at OWNER/NAME."""

    folder: Path
    host: str
    repositories: dict[str, dict[str, str]]  # each one's `path` and `commit`, by its name in the manifest

    def files(self, name: str, pattern: str) -> Iterator[tuple[regex.Match, bytes]]:
        """Yields the match and content of each file whose whole path fits `pattern`, in git's order."""
        path, commit = self.repositories[name]["path"], self.repositories[name]["commit"]
        git = self._git_command(path, commit)
        listing = _run(*git, "ls-tree", "-r", "-z", "--name-only", commit).decode().split("\0")
        matches = [match for file in listing if file and (match := regex.fullmatch(pattern, file))]
        if not matches:
            raise SourceError(f"{path} has no file that matches {pattern}")
        for match in matches:
            yield match, _run(*git, "cat-file", "blob", f"{commit}:{match[0]}")

    def texts(self, name: str, pattern: str) -> Iterator[tuple[regex.Match, str]]:
        """Yields the same as `files`, decoded as UTF-8."""
        return ((match, content.decode(errors="replace")) for match, content in self.files(name, pattern))

    def _git_command(self, path: str, commit: str) -> list[str]:
        """Returns the command that runs git in the clone of `path`, once that holds `commit`."""
        clone = self.folder / path
        if not clone.exists():
            _run("git", "init", "--bare", str(clone))
        git = ["git", f"--git-dir={clone / '.git' if (clone / '.git').exists() else clone}"]
        if subprocess.run([*git, "cat-file", "-e", commit], capture_output=True).returncode:
            # The history can be gigabytes, so it is left out, unless that would cut short a user's own clone.
            depth = [] if _run(*git, "branch") else ["--depth=1"]
            _run(*git, "fetch", *depth, f"{self.host}/{path}", f"{commit}:refs/pinned/{commit}")
        return git


def _run(*command: str) -> bytes:
    done = subprocess.run(command, capture_output=True)
    if done.returncode:
        raise SourceError(f"{' '.join(command)} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
