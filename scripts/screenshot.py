"""Takes the README's picture of the window. With no display, run it under Xvfb:

xvfb-run -a -s "-screen 0 2880x1920x24" python scripts/screenshot.py
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from langseam_app.desktop.window import Window
from langseam_app.samples import SAMPLES

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "window.png"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(LANGSEAM_HOME=home, QT_SCALE_FACTOR="1.5")
        QApplication([])
        window = Window()
        window.choose_theme("light")
        window.resize(1280, 870)
        window.show()
        window.begin(str(SAMPLES[0].path))
        while window.chores.doing or window.session.scheduler.busy:
            QApplication.processEvents()
        window.text.view.clearFocus()
        QTest.qWait(300)
        PICTURE.parent.mkdir(parents=True, exist_ok=True)
        window.grab().save(str(PICTURE))


if __name__ == "__main__":
    main()
