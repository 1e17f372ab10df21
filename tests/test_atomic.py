import errno
import os
import stat

import pytest

from langseam.errors import FileError
from langseam.runtime.safe_write import atomic_write


@pytest.mark.parametrize(
    ("trouble", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left on device"), FileError)],
)
def test_a_failed_write_leaves_the_earlier_file_whole(tmp_path, trouble, raised):
    (tmp_path / "a").write_text("earlier")
    with pytest.raises(raised), atomic_write(tmp_path / "a") as file:
        file.write(b"half")
        raise trouble
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "earlier"}


@pytest.mark.posix
def test_permissions_and_links_are_kept(tmp_path):
    (tmp_path / "a").touch(0o640)
    (tmp_path / "link").symlink_to("a")
    for name, private in (("link", False), ("secret", True)):
        with atomic_write(tmp_path / name, private=private) as file:
            file.write(b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "a").read_text() == "new"
    assert [stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("a", "secret")] == [0o640, 0o600]


@pytest.mark.posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with atomic_write(tmp_path / "pipe") as file:
        file.write(b"text")
    assert os.read(reader, 9) == b"text"
    os.close(reader)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileError, match="its folder does not exist"), atomic_write(tmp_path / "no" / "a"):
        pass
