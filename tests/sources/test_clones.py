"""Files are read at the pinned commit, from any kind of clone."""

import shutil
import subprocess

import pytest
from training.sources.clones import Clones, SourceError


def read(tmp_path, commit, pattern=r".*\.txt"):
    repositories = {"corpus": {"path": "maker/corpus", "commit": commit}}
    clones = Clones(tmp_path / "clones", (tmp_path / "host").as_uri(), repositories)
    return {match[0]: text for match, text in clones.texts("corpus", pattern)}


def clone(tmp_path, *options):
    source, target = (tmp_path / folder / "maker" / "corpus" for folder in ("host", "clones"))
    subprocess.run(["git", "clone", "-q", *options, source, target], check=True)
    return target


def test_a_missing_clone_is_fetched_at_the_pinned_commit_and_only_once(tmp_path, commit):
    pinned = commit({"née 1.txt": "old", "other.md": "no"})
    commit({"née 1.txt": "new"})
    assert read(tmp_path, pinned) == {"née 1.txt": "old"}
    shutil.move(tmp_path / "host", tmp_path / "gone")
    assert read(tmp_path, pinned) == {"née 1.txt": "old"}


@pytest.mark.parametrize("options", [[], ["--bare"]])
def test_a_users_clone_gets_a_later_commit_and_keeps_its_history(tmp_path, commit, options):
    commit({"a.txt": "first"})
    folder = clone(tmp_path, *options)
    assert read(tmp_path, commit({"a.txt": "second"})) == {"a.txt": "second"}
    assert not [*folder.rglob("shallow")]


def test_changes_in_a_work_tree_are_not_read(tmp_path, commit):
    pinned = commit({"a.txt": "committed"})
    (clone(tmp_path) / "a.txt").write_text("edited")
    assert read(tmp_path, pinned) == {"a.txt": "committed"}


def test_a_missing_commit_or_file_is_an_error_that_names_the_repository(tmp_path, commit):
    pinned = commit({"a.txt": "text"})
    with pytest.raises(SourceError, match="maker/corpus"):
        read(tmp_path, "1" * 40)
    with pytest.raises(SourceError, match="maker/corpus has no file"):
        read(tmp_path, pinned, r"b\.txt")
