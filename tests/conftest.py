import os
import shutil
import subprocess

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
