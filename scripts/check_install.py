"""Checks an installed langseam. Run it with that environment's Python, from outside the checkout."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from langseam.formats import EXPORTERS
from langseam_app.samples import SAMPLES


def langseam(*arguments: object) -> bytes:
    """Runs the installed `langseam` command with the `arguments`, and returns its output."""
    command = [Path(sys.executable).with_name("langseam"), *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300).stdout


def check_command_line(folder: Path) -> None:
    """Exports a sample to `folder` in every format, and checks that some of the exports read back."""
    paths = [SAMPLES[0].path]
    for extension in {each.extensions[0] for each in EXPORTERS.values()}:
        langseam("track", SAMPLES[0].path, "-o", folder / f"sample{extension}")
    paths += [folder / f"sample{extension}" for extension in (".docx", ".html", ".json")]
    for line in langseam("track", *paths, "--format", "jsonl").splitlines():
        found = {span["language"] for span in json.loads(line)["spans"]}
        assert {"en", "ar"} <= found, found


def check_window() -> None:
    """Starts the window as its command does, and exits after five seconds: with 0 if it shows the sample."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from langseam_app.desktop import main

    def shows_sample() -> bool:
        return any(SAMPLES[0].path.name in each.windowTitle() for each in QApplication.topLevelWidgets())

    run = QApplication.exec

    def run_briefly(*_: object) -> int:
        QTimer.singleShot(5000, lambda: QApplication.exit(0 if shows_sample() else 1))
        return run()

    QApplication.exec = run_briefly
    sys.argv = ["langseam-app", str(SAMPLES[0].path)]
    main()


if __name__ == "__main__":
    assert all(sample.path.is_file() and sample.path.is_relative_to(sys.prefix) for sample in SAMPLES)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LANGSEAM_HOME"] = scratch
        check_command_line(Path(scratch))
        check_window()
