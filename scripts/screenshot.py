"""Makes the manual's pictures of the window, and the README's animation of Play. With no display:

xvfb-run -a -s "-screen 0 2880x1920x24" python scripts/screenshot.py
"""

import os
import shutil
import tempfile
import time
from pathlib import Path

from PIL import Image  # it comes with Matplotlib
from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.window import Window
from langseam_app.samples import SAMPLES

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SIZE = 1100, 740
PLAYED = range(240, 1000, 4)  # the offset that each frame has played to; they pass three switches
FRAME = 60  # milliseconds


def grab_when_idle(window: Window) -> Image.Image:
    """Waits until the background jobs of the `window` have finished, and returns a picture of it."""
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not any(each.busy for each in (window.session.scheduler, *window.findChildren(Worker))):
            break
        time.sleep(0.002)
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    return Image.frombytes(
        "RGB", image.size().toTuple(), image.constBits(), "raw", "RGB", image.bytesPerLine()
    )


def grab_when_settled(window: Window) -> Image.Image:
    """Returns a picture of the `window` after several rounds of waiting and painting.

    One round is too few: painting the inspector starts another job, and the table repaints a moment late.
    """
    for _ in range(5):
        grab_when_idle(window)
        time.sleep(0.1)
    return grab_when_idle(window)


def show_review(window: Window, folder: Path) -> None:
    """Copies the samples to `folder`, and opens it in `window` with a question answered."""
    shutil.copytree(SAMPLES[0].path.parent, folder)
    window.begin(str(folder))
    grab_when_settled(window)
    window.report.hide()
    window.step_in(window.queue.doubts, 0)
    grab_when_settled(window)
    window.queue.table.go_to(0)
    window.queue.answers.confirm()


def main() -> None:
    """Writes window.png, review.png and play.gif to the manual's images."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(LANGSEAM_HOME=home)
        QApplication([])
        window = Window()
        window.choose_theme("light")
        window.resize(1360, 860)
        window.show()
        window.begin(str(SAMPLES[2].path))
        window.plot_pane.tabs.setCurrentIndex(2)
        grab_when_idle(window)
        window.session.select(window.session.document.text.index("wollte wissen"))
        window.text.view.clearFocus()
        grab_when_settled(window).save(IMAGES / "window.png", optimize=True)

        show_review(window, Path(home, "samples"))
        grab_when_settled(window).save(IMAGES / "review.png", optimize=True)
        window.session.undo()

        window.resize(*SIZE)
        window.begin(str(SAMPLES[0].path))
        grab_when_settled(window)
        window.plot.set_view(0, 1100)
        window.plot.setFocus()
        window.session.play_to(PLAYED[0])
        grab_when_settled(window)
        frames = []
        for stop in PLAYED:
            window.session.play_to(stop)
            frames.append(grab_when_idle(window))
        # One palette for all frames lets each store only what has changed.
        palette = frames[-1].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
        durations = [FRAME] * len(rest) + [2000]
        first.save(IMAGES / "play.gif", save_all=True, append_images=rest, duration=durations, loop=0)
        window.close()


if __name__ == "__main__":
    main()
