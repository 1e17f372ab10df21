"""Times `langseam reproduce`, and the redrawing of the Lab after a change.

python -m benchmarks.lab
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication
from training.markdown_tables import heading, row

from langseam.experiments import EXPERIMENTS
from langseam.experiments.reproduce import reproduce
from langseam_app.desktop.lab import LabWindow


def milliseconds(lab: LabWindow, change: Callable[[], object]) -> float:
    """Returns the time from calling `change` until the `lab` has painted its new picture."""
    loop = QEventLoop()
    lab.redrawn.connect(loop.quit, Qt.ConnectionType.SingleShotConnection)
    start = time.perf_counter()
    change()
    loop.exec()
    lab.repaint()
    return 1e3 * (time.perf_counter() - start)


def main() -> None:
    """Prints the redrawing times of each experiment, and then the time of `reproduce`."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    lab = LabWindow()
    milliseconds(lab, lab.show)
    heading("Lab experiment", "Median of 7 changes, ms", "Slowest, ms")
    for index, name in enumerate(EXPERIMENTS):
        if index:
            milliseconds(lab, lambda index=index: lab.figures.setCurrentRow(index))
        times = [milliseconds(lab, lab.controls["seed"].box.stepUp) for _ in range(7)]
        row(name, f"{statistics.median(times):.0f}", f"{max(times):.0f}")
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        reproduce(Path(folder))
        print(f"\n`reproduce`: {time.perf_counter() - start:.1f} s")
    application.quit()


if __name__ == "__main__":
    main()
