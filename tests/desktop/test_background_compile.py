"""When the window starts the process that compiles the remaining kernels, and how that process ends."""

import subprocess
import sys

import pytest

from langseam_app.desktop.session import background_compile
from langseam_app.desktop.session.preferences import Preferences


@pytest.fixture
def start(new_user, monkeypatch):
    """A function that opens a window whose background compiler runs a given script in place of compiling."""
    monkeypatch.setattr(background_compile, "POLL_EVERY", 1)
    started = []

    def start(script=""):
        monkeypatch.setattr(background_compile, "COMMAND", (sys.executable, "-c", script))
        user = new_user()
        started.append(background_compile.BackgroundCompiler(user.session))
        return user, started[-1]

    yield start
    for each in started:
        each.stop()
        if each.process:
            each.process.wait()


def runs(user, compiler, text):
    """Whether the process starts once `text` has been analysed. If so, this waits for its end."""
    user.paste(text)
    user.qtbot.wait(50)
    user.qtbot.waitUntil(lambda: not compiler.process or compiler.process.stdin.closed, timeout=60_000)
    return compiler.process is not None


def test_the_compiler_waits_for_the_first_results_and_runs_until_it_has_once_succeeded(start, say):
    user, compiler = start("raise SystemExit(1)")
    user.open()
    user.qtbot.wait(50)
    assert compiler.process is None
    assert runs(user, compiler, say.english)
    assert runs(*start(), say.english)
    assert not runs(*start(), say.english)


def test_the_compiler_runs_again_when_the_cache_has_gone_or_the_library_has_changed(start, say):
    assert runs(*start(), say.english)
    user, compiler = start()
    user.session.scheduler.main.compiling.emit()
    assert runs(user, compiler, say.english)
    Preferences().setValue("warmed", "another installation")
    assert runs(*start(), say.english)


def test_the_packaged_application_never_runs_the_compiler(start, say, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert not runs(*start(), say.english)


def test_the_real_process_ends_with_its_input(tmp_path, monkeypatch):
    monkeypatch.setenv("LANGSEAM_KERNELS", str(tmp_path))
    assert (
        subprocess.run(background_compile.COMMAND, input=b"", capture_output=True, timeout=120).stderr == b""
    )
    assert not any(tmp_path.iterdir())
