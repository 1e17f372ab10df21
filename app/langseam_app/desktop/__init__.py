"""The desktop application.

`document` holds the text and what a tracker has found in it, without Qt. `jobs` runs work off the GUI thread.
`session` joins the two, and signals each change to the views, which have a folder for each feature (`text`,
`plot`, `review`, `files` and so on). `workbench` lays the views out, and `window` adds the menus and toolbar.
"""

import argparse
import gc
import os
import signal
import sys


def main() -> None:
    """Runs `langseam-app`: opens a window on the paths given on the command line."""
    parser = argparse.ArgumentParser("langseam-app", description="Show where a text switches language.")
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a file or saved work, or files and folders to open as one collection",
    )
    paths = parser.parse_args().paths
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        sys.exit("langseam-app: there is no display to open a window on. `langseam track FILE` needs none.")

    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from langseam_app.desktop.session.background_compile import BackgroundCompiler
    from langseam_app.desktop.widgets.icons import application_icon
    from langseam_app.desktop.window import Window

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # unsaved work comes back as after a crash
    application = QApplication(sys.argv[:1])
    application.setApplicationName("langseam")
    application.setDesktopFileName("langseam")
    application.setWindowIcon(application_icon())
    favour_the_gui_thread()
    window = Window()
    window.show()
    application.aboutToQuit.connect(BackgroundCompiler(window.session).stop)
    QTimer.singleShot(0, lambda: window.begin(*paths))
    sys.exit(application.exec())


def switch_interval() -> float:
    """Returns the seconds that a thread waits before it demands the GIL, for `sys.setswitchinterval`.

    A repaint releases the GIL hundreds of times, and by default waits 5 ms each time to get it back. On
    Windows the wait is in whole milliseconds, so a shorter one would spin.
    """
    return 0.001 if sys.platform == "win32" else 0.0002


def favour_the_gui_thread() -> None:
    """Tunes thread switching and garbage collection, so that neither holds up the event loop."""
    sys.setswitchinterval(switch_interval())
    gc.set_threshold(20_000, 10, 100)  # with Numba loaded, a full collection takes a fifth of a second
