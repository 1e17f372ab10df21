import subprocess
import sys

import pytest

from langseam_app.desktop.session import background_compile
from langseam_app.desktop.session.preferences import Preferences


@pytest.fixture
def start(new_user, monkeypatch):
    """Gives a window whose warming runs a script in place of the compiler."""
    monkeypatch.setattr(background_compile, "LOOK_EVERY", 1)
    started = []

    def start(script=""):
        monkeypatch.setattr(background_compile, "COMMAND", (sys.executable, "-c", script))
        user = new_user()
        started.append(background_compile.Warming(user.session))
        return user, started[-1]

    yield start
    for each in started:
        each.stop()
        if each.process:
            each.process.wait()


def runs(user, warmer, text):
    """Whether it starts once a text has been analysed. If so, this waits for its end."""
    user.paste(text)
    user.qtbot.wait(50)
    user.qtbot.waitUntil(lambda: not warmer.process or warmer.process.stdin.closed, timeout=60_000)
    return warmer.process is not None


def test_it_waits_for_the_first_results_and_runs_until_it_has_once_succeeded(start, say):
    user, warmer = start("raise SystemExit(1)")
    user.open()
    user.qtbot.wait(50)
    assert warmer.process is None
    assert runs(user, warmer, say.english)
    assert runs(*start(), say.english)
    assert not runs(*start(), say.english)


def test_it_runs_again_when_the_kept_kernels_have_gone_or_the_library_is_another(start, say):
    assert runs(*start(), say.english)
    user, warmer = start()
    user.session.scheduler.main.compiling.emit()
    assert runs(user, warmer, say.english)
    Preferences().setValue("warmed", "another installation")
    assert runs(*start(), say.english)


def test_the_packaged_application_never_runs_it(start, say, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert not runs(*start(), say.english)


def test_the_real_process_ends_with_its_input(tmp_path, monkeypatch):
    monkeypatch.setenv("LANGSEAM_KERNELS", str(tmp_path))
    assert (
        subprocess.run(background_compile.COMMAND, input=b"", capture_output=True, timeout=120).stderr == b""
    )
    assert not any(tmp_path.iterdir())
