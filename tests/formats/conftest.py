import shutil
import subprocess

import numpy as np
import pytest

from langseam import track
from langseam.corrections import Corrections
from langseam.formats import Source, Work, read
from langseam.result import NO_SWITCH, ROW, Result
from langseam.settings import Settings


@pytest.fixture
def read_bytes(tmp_path):
    def read_bytes(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read(tmp_path / name, **options)

    return read_bytes


@pytest.fixture(scope="session")
def languages_of():
    return lambda source: [span.language for span in track(source.text).spans]


@pytest.fixture(scope="session")
def work_of():
    """A Work whose spans are the given (language, text) pairs, so that no tracker is involved."""

    def work_of(stretches, source=None):
        text = "".join(stretch for _, stretch in stretches)
        corrections, start = Corrections(), 0
        for language, stretch in stretches:
            corrections = corrections.with_language(start, start := start + len(stretch), language)
        guess = Result(np.array([(0, 1, 1, 0, NO_SWITCH, 0.5, 0, 0)][: len(text)], ROW), ("und",), len(text))
        return Work(source or Source(text, name="sample.txt"), Settings.of(), guess, corrections)

    return work_of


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
