import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("HF_HUB_OFFLINE", "1")

# The first example pays for compilation, so there is no deadline.
settings.register_profile("seeded", deadline=None, derandomize=True, max_examples=50, database=None)
settings.load_profile("seeded")

collect_ignore = [] if os.name == "posix" else ["cli/test_process.py"]  # it uses terminals and signals


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("it needs POSIX")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has a user folder of its own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LANGSEAM_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """Converts files, and gives the folder that holds the outcome."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    profile = tmp_path_factory.mktemp("libreoffice").as_uri()

    def convert(target, *paths, options=()):
        folder = tmp_path_factory.mktemp("converted")
        command = ["soffice", f"-env:UserInstallation={profile}", "--headless", *options]
        command += ["--convert-to", target, "--outdir", folder, *paths]
        subprocess.run(command, check=True, capture_output=True, timeout=180)
        return folder

    return convert


@pytest.fixture(scope="session")
def faults():
    """The folder of small, model-written files that each show one kind of fault."""
    return Path(__file__).parent / "fixtures" / "faults"


@pytest.fixture(scope="session")
def assert_accounted_for():
    """Checks that each of a file's words, which must all differ, is read once or is counted as left out."""

    def check(source, words):
        read = Counter(re.findall(r"\w+", source.prose))
        assert not [word for word in words if read[word] > 1]
        missing = [word for word in words if not read[word]]
        assert len(missing) <= sum(each.words for each in source.left_out), missing
        for each in source.left_out:
            assert each.place and any(each.remedy in message for message in source.messages)

    return check
