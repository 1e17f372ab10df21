"""Text that arrives while the window is open, from a growing file or from the clipboard."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

import langseam
from langseam_app.desktop.document.tail import Tail


def add(path, content):
    with path.open("ab") as file:
        file.write(content)


@given(st.text().filter(lambda text: "\ufeff" not in text), st.sampled_from(["utf-8", "utf-16"]), st.data())
def test_a_tail_gives_the_text_wherever_the_writes_stop(tmp_path_factory, text, encoding, data):
    path, content = tmp_path_factory.mktemp("tail") / "log", text.encode(encoding)
    tail, read = Tail(str(path), encoding), ""
    while content:
        size = data.draw(st.integers(1, len(content)))
        add(path, content[:size])
        content, read = content[size:], read + tail.read()
    tail.close()
    assert read == text


def test_a_tail_goes_on_through_every_kind_of_rotation(tmp_path):
    path, other = tmp_path / "log", tmp_path / "log.1"
    path.write_text("one ")
    tail = Tail(str(path), "utf-8")
    assert tail.read() == "one "
    path.rename(other)
    add(other, b"two ")
    assert tail.read() == "two "
    path.write_text("three, and longer ")
    assert tail.read() == "three, and longer "
    path.write_text("four: emptied, then filled past the old end ")
    assert tail.read() == "four: emptied, then filled past the old end "
    other.write_text(path.read_text() + "five")  # as an editor saves
    other.replace(path)
    assert (tail.read(), tail.read()) == ("five", "")
    tail.close()


@pytest.fixture
def log(user, say):
    user.open_text(say.english, "log.txt")
    return user.folder / "log.txt"


def test_a_followed_file_is_tracked_as_it_grows(user, say, log):
    user.select("the harbour")
    user.window.correcting.set_language("cy")
    add(log, say.french.encode())
    user.choose("Follow the File")
    add(log, say.arabic.encode()[:7])
    user.qtbot.waitUntil(lambda: user.text == say.english + say.french + say.arabic[:3])
    user.choose("Follow the File")
    add(log, say.arabic.encode()[7:])
    log.rename(log.with_suffix(".1"))
    log.write_text(say.german, "utf-8")
    user.choose("Follow the File")
    user.qtbot.waitUntil(lambda: user.text == say.english + say.french + say.arabic + say.german)
    user.wait()
    assert user.view.toPlainText() == user.text and user.session.cursor == len(user.text)
    assert [tag for _, tag in user.stretches] == ["en", "cy", "en", "fr", "ar", "de"] and not user.notice

    user.press("Ctrl+Z")
    assert user.offsets == [switch.offset for switch in langseam.track(user.text).switches]
    assert user.text.endswith(say.german) and not user.window.isWindowModified()


def test_following_moves_the_views_on_unless_the_user_has_scrolled_back(user, say, log):
    user.choose("Follow the File")
    for watched in (True, False):
        length = len(user.text) + 200 * len(say.french)
        add(log, say.french.encode() * 200)
        user.qtbot.waitUntil(lambda length=length: len(user.text) == length)
        user.wait()
        assert (user.view.top_offset > length - 3000) == watched and user.window.plot.view[1] == length
        user.view.scroll_to(0)
        user.wait()


def test_a_changed_file_offers_reload(user, say, log):
    log.write_text(say.french, "utf-8")
    user.qtbot.waitUntil(lambda: "log.txt has changed" in user.notice)
    assert user.text == say.english
    user.click(user.window.notice.button)
    user.qtbot.wait(600)
    assert (user.text, user.notice) == (say.french, "")


@pytest.mark.parametrize("before", ["", "déjà vu: "])
def test_a_file_that_ends_inside_a_character_can_be_followed(user, say, before):
    path, content = user.folder / "log.txt", (before + say.english + say.arabic).encode()
    cut = len((before + say.english).encode()) + 1
    path.write_bytes(content[:cut])
    user.open(path)
    if user.notice:
        user.click(user.window.notice.button)
    else:
        user.choose("Follow the File")
    add(path, content[cut:])
    user.qtbot.waitUntil(lambda: user.text == content.decode())


def test_a_file_in_another_format_is_followed_as_plain_text(user, say):
    user.open_text(f"text\n{say.french}\n", "posts.tsv")
    user.choose("Follow the File")
    add(user.folder / "posts.tsv", say.german.encode())
    user.qtbot.waitUntil(lambda: user.text == f"text\n{say.french}\n{say.german}")


def test_saving_is_not_taken_for_a_change_by_someone_else(user, say, log):
    user.write("Save", "work.json")
    user.paste(say.french)
    user.press("Ctrl+S")
    user.qtbot.wait(600)
    assert not user.notice


def test_what_is_copied_is_appended_only_when_asked_and_never_a_password(user, say):
    clipboard = QApplication.clipboard()
    clipboard.setText(say.german)
    user.choose("Append What Is Copied")
    secret = QMimeData()
    secret.setText("hunter2")
    secret.setData("x-kde-passwordManagerHint", b"secret")
    clipboard.setText(say.english)
    clipboard.setMimeData(secret)
    clipboard.setText(say.french)
    user.select("harbour")
    user.choose("Copy")
    user.choose("Append What Is Copied")
    clipboard.setText(say.arabic)
    clipboard.clear()
    assert user.text == f"{say.english}\n{say.french}"
