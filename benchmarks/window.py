"""Times the real window, in wall-clock time. With no display, run it under `xvfb-run -a`.

    python -m benchmarks.window long SETS       start-up, and four kinds of 10 MB text
    python -m benchmarks.window holds SETS      the event loop, while 10 MB is pasted, opened and saved
    python -m benchmarks.window many SETS       1,000 files and 200,000 rows: opening, review and saving
    python -m benchmarks.window trackers SETS   each tracker on a tweet, a page and 10 MB
    python -m benchmarks.window frames SETS     frames a second during Play, with each tab's inspector
    python -m benchmarks.window play MINUTES    plays the samples in a loop: Qt's warnings, and memory

SETS is the folder of labelled sets. Their documents are shuffled and repeated to fill 10 MB.
"""

import argparse
import csv
import itertools
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import openpyxl
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from training.markdown_tables import heading, row
from training.metrics import read

import langseam
from langseam import formats
from langseam.settings import Settings
from langseam.trackers.registry import TRACKERS
from langseam_app.desktop import favour_the_gui_thread
from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.session.document_state import PAPER_TRACKERS
from langseam_app.desktop.session.scheduler import TYPING_PAUSE
from langseam_app.desktop.window import Window
from langseam_app.file_version import version_of
from langseam_app.samples import SAMPLES

PROSE = ("real/novel-en-fr", "real/novels-es", "real/parliament-ca-es", "real/speech-en-es")
DENSE = ("real/speech-tr-de",)
READING = 300  # milliseconds between a question and its answer
PASTED = " Le bateau a quitté le port à l'aube. "
# Starts the application as users do, but exits at its first paint, or at its first result if given a file.
START_UP = """
import os, sys
from langseam_app.desktop import main
from langseam_app.desktop.text.view import TextView
paint, waits = TextView.paintEvent, len(sys.argv) > 1
def painted(view, event):
    paint(view, event)
    if not waits or view.window().queue.table.model().rowCount():
        os._exit(0)
TextView.paintEvent = painted
main()
"""


class Bench:
    """A real window to time, with `folder` for its files. A 1 ms timer measures stalls of the event loop."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.window = Window()
        self.session = self.window.session
        self.window.resize(1360, 860)
        self.window.show()
        self.window.activateWindow()
        self._workers = self.window.findChildren(Worker)
        self.longest_hold = 0.0
        self._beat = time.perf_counter()
        self.pulse = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.pulse.timeout.connect(self._note_beat)
        self.pulse.start()

    def _note_beat(self) -> None:
        now = time.perf_counter()
        self.longest_hold, self._beat = max(self.longest_hold, now - self._beat), now

    def timed(self, act: Callable[[], object], done: Callable[[], object] = lambda: True) -> float:
        """Returns the seconds from calling `act` until `done` returns true and the window is painted."""
        start = self._beat = time.perf_counter()
        act()
        while not done():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the main event loop would
        return time.perf_counter() - start

    def idle(self) -> bool:
        """Whether all background work has ended."""
        return not self.session.scheduler.busy and not any(each.busy for each in self._workers)

    def rest(self) -> float:
        """Returns the seconds until all background work has ended."""
        return self.timed(lambda: None, self.idle)

    def draw(self) -> float:
        """Returns the seconds until the main tracker has all its curves."""
        return self.timed(lambda: None, lambda: self.session.scheduler.main.analysis.has_all_curves)

    def pause(self, milliseconds: int) -> None:
        """Runs the event loop for this many `milliseconds`."""
        end = time.perf_counter() + milliseconds / 1000
        self.timed(lambda: None, lambda: time.perf_counter() > end)

    def hold(self, act: Callable[[], object]) -> float:
        """Returns the event loop's longest stall in seconds, from `act` until the main tracker is done."""
        path = str(self.folder / "saved.json")
        self.session.document.mark_saved(path, self.session.document.revision, version_of(path))
        self.longest_hold = 0
        self.timed(
            act, lambda: not self.window.job_queue.activity and self.session.scheduler.main.analysis.complete
        )
        self._note_beat()
        return self.longest_hold

    def open(self, text: str) -> tuple[float, float]:
        """Opens `text` from a file. Returns the seconds to the main tracker's first results, and to all."""
        session, path, earlier = self.session, self.folder / "text.txt", self.session.document
        path.write_text(text, "utf-8")
        earlier.mark_saved("", earlier.revision)
        first = self.timed(
            lambda: self.window.files.open(str(path)),
            lambda: session.document is not earlier and session.scheduler.main.analysis.pieces,
        )
        return first, first + self.timed(lambda: None, lambda: session.scheduler.main.analysis.complete)

    def frames_a_second(self, moves: Iterable[Callable[[], object]]) -> float:
        """Times each of `moves` as a frame, and returns the rate that nine frames in ten keep up."""
        return 1 / statistics.quantiles([self.timed(move) for move in moves], n=10)[-1]

    def pan_and_zoom(self) -> float:
        """Returns the frame rate while the plot zooms in and pans."""
        length = len(self.session.document.text)
        widths = [length * 0.8**step for step in range(45)]
        views = [((length - width) / 2, width) for width in widths]
        views += [(length / 9 + step * width / 30, width) for width in widths[3::10] for step in range(15)]
        return self.frames_a_second(
            partial(self.window.plot.set_view, start, start + width) for start, width in views
        )

    def scroll_table(self) -> float:
        """Returns the frame rate while the queue scrolls from top to bottom."""
        bar = self.window.queue.table.verticalScrollBar()
        return self.frames_a_second(partial(bar.setValue, bar.maximum() * step // 50) for step in range(50))

    def slowest_edit(self, edit: Callable[[QWidget], object]) -> float:
        """Returns the most seconds until an edit is plotted. `edit` makes one in the text view it is given.

        Edits are made in pairs all over the text. The first of a pair interrupts the background work that
        follows the pair before.
        """
        session, times = self.session, []
        length = len(session.document.text)
        for part, reach in (
            (0.02, length),
            (0.9, length),
            (0.5, length),
            (0.5, 2000),
            (0.99, 2000),
            (0.3, 2000),
        ):
            place = int(part * length)
            self.timed(partial(self.window.plot.set_view, place - reach, place + reach))
            self.timed(partial(session.select, place))
            self.pause(TYPING_PAUSE + 50)
            for _ in range(2):
                times.append(
                    self.timed(
                        partial(edit, self.window.text.view),
                        lambda: not any(piece.edited for piece in session.scheduler.main.analysis.pieces),
                    )
                )
        return max(times)

    def open_questions(self) -> None:
        """Opens the queue at the words in doubt, as F7 does."""
        self.window.step_in(self.window.queue.doubts, 0)

    def answer(self, differs: bool) -> tuple[float, float]:
        """Answers the current row, with another language if it `differs`, and otherwise with its own.

        Returns the seconds to the answer's effect, and until the questions have been ranked again.
        """
        session, queue = self.session, self.window.queue
        self.pause(READING)
        rows, item = queue.table.rows, queue.table.item
        assert item is not None
        tag = rows.other(item) if differs and rows.other(item) else rows.language(item)
        effect = self.timed(partial(queue.answers.give, tag), lambda: session.learning.changed)
        return effect, effect + self.timed(lambda: None, lambda: not queue.is_behind)

    def cancel(self) -> float:
        """Returns the seconds from Cancel until the trackers' threads have really stopped."""
        session = self.session
        self.timed(session.track_again, lambda: session.scheduler.main.analysis.pieces)
        return self.timed(
            lambda: (
                self.window.status.cancel(),
                session.scheduler.main.worker.wait(),
                session.scheduler.paper.worker.wait(),
            )
        )


def sample_text(sets: Path, names: Iterable[str], size: int) -> str:
    """Returns about `size` bytes of UTF-8, drawn at random from the sets with these `names` in `sets`."""
    texts = [document["text"] for name in names for document in read(sets / f"{name}.jsonl.xz")]
    rng, parts, total = random.Random(size), [], 0
    while total < size:
        parts.append(rng.choice(texts).encode() + b"\n")
        total += len(parts[-1])
    return b"".join(parts)[:size].decode(errors="ignore")


def print_table(columns: dict[str, dict[str, str]]) -> None:
    """Prints a Markdown table from `columns`, which maps each heading to that column's cells by row name."""
    heading("", *columns)
    for name in next(iter(columns.values())):
        row(name, *(column[name] for column in columns.values()))


def ms(seconds: float) -> str:
    """Formats `seconds` as whole milliseconds."""
    return f"{seconds * 1000:,.0f} ms"


def start_up(*arguments: str) -> float:
    """Returns the seconds that a new process, given `arguments`, takes to paint. See START_UP."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", START_UP, *arguments], check=True)
    return time.perf_counter() - start


def time_long_texts(bench: Bench, sets: Path) -> None:
    """Runs the mode `long` on `bench`, with texts from the folder `sets`."""
    prose = sample_text(sets, PROSE, 10**7)
    texts = {
        "Prose": prose,
        "Prose on one line": prose.replace("\n", " "),
        "70 languages": sample_text(sets, ["spliced/paragraphs"], 10**7),
        "Dense switching": sample_text(sets, DENSE, 10**7),
    }
    bench.open(SAMPLES[0].path.read_text("utf-8"))
    bench.rest()
    print(
        f"The window shows in {start_up():.2f} s, "
        f"and a sample's switches in {start_up(str(SAMPLES[0].path)):.2f} s."
    )
    QApplication.clipboard().setText(PASTED)
    columns = {}
    for name, text in texts.items():
        bench.longest_hold = 0
        first, whole = bench.open(text)
        drawn = whole + bench.draw()
        columns[name] = {
            "Switches": f"{len(bench.session.findings.offsets):,}",
            "First results": f"{first:.2f} s",
            "All results": f"{whole:.2f} s",
            "And all curves": f"{drawn:.2f} s",
            "And the papers' model": f"{drawn + bench.rest():.2f} s",
            "Panning and zooming, frames a second": f"{bench.pan_and_zoom():.0f}",
            "Scrolling the table, frames a second": f"{bench.scroll_table():.0f}",
            "Slowest keystroke, until plotted": ms(
                bench.slowest_edit(lambda view: QTest.keyClick(view, "e"))
            ),
            "Slowest paste, until plotted": ms(bench.slowest_edit(lambda view: view.paste())),
            "Cancel": ms(bench.cancel()),
            "Longest hold of the event loop": ms(bench.longest_hold),
        }
    print_table(columns)


def time_stalls(bench: Bench, sets: Path) -> None:
    """Runs the mode `holds` on `bench`, with texts from the folder `sets`."""
    window, columns = bench.window, {}
    bench.open(SAMPLES[0].path.read_text("utf-8"))
    for name, names in (("Prose", PROSE), ("Dense switching", DENSE)):
        QApplication.clipboard().setText(sample_text(sets, names, 10**7))
        bench.hold(window.files.new)
        bench.pause(500)
        column = {"Pasting": bench.hold(window.text.view.paste)}
        *_, work = bench.session.state.work()
        column["Saving"] = bench.hold(window.files.save)
        for kind, label in (("json", "saved work"), ("docx", "a Word file"), ("html", "a web page")):
            path = bench.folder / f"text.{kind}"
            formats.export(work, path)
            column[f"Opening {label}"] = bench.hold(partial(window.files.open, str(path)))
        columns[name] = {job: ms(seconds) for job, seconds in column.items()}
    print_table(columns)


def write_collections(folder: Path, sets: Path) -> dict[str, Path]:
    """Writes into `folder` four collections of about 10 MB from `sets`, and returns their paths by name."""
    prose, dense = sample_text(sets, PROSE, 10**7), sample_text(sets, DENSE, 10**7)
    paths = {"1,000 text files": folder / "texts", "1,000 Word files": folder / "documents"}
    for path in paths.values():
        path.mkdir()
    for number, start in enumerate(range(0, len(prose), size := len(prose) // 1000 + 1)):
        text = prose[start : start + size]
        (folder / f"texts/{number:04}.txt").write_text(text, "utf-8")
        work = formats.Work(formats.Source(text), Settings.of(), langseam.track(text))
        formats.export(work, folder / f"documents/{number:04}.docx")
    words = dense.split()
    edges = [len(words) * number // 200_000 for number in range(200_001)]
    texts = (" ".join(words[first:last]) for first, last in itertools.pairwise(edges))
    rows, book = [("id", "text"), *enumerate(texts)], openpyxl.Workbook(write_only=True)
    with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    sheet = book.create_sheet()
    for cells in rows:
        sheet.append(cells)
    book.save(folder / "rows.xlsx")
    return paths | {"200,000 rows of CSV": folder / "rows.csv", "200,000 rows of XLSX": folder / "rows.xlsx"}


def time_collections(bench: Bench, sets: Path) -> None:
    """Runs the mode `many` on `bench`, with texts from `sets`. One answer in three differs from the guess."""
    window, session, columns = bench.window, bench.session, {}
    bench.open(SAMPLES[0].path.read_text("utf-8"))
    bench.timed(bench.open_questions, bench.idle)
    for name, path in write_collections(bench.folder, sets).items():
        bench.hold(window.files.new)
        bench.longest_hold = 0
        first = bench.timed(partial(window.files.open, str(path)), lambda: len(session.findings.offsets))
        whole = first + bench.timed(
            lambda: None, lambda: session.findings.is_complete and not window.job_queue.activity
        )
        ready = whole + bench.timed(bench.open_questions, lambda: window.queue.doubts.rows)
        bench.rest()
        column = {
            "Switches": f"{len(session.findings.offsets):,}",
            "First results": f"{first:.2f} s",
            "All results": f"{whole:.2f} s",
            "First question": f"{ready:.2f} s",
            "Longest hold of the event loop, opening": ms(bench.longest_hold),
        }
        bench.longest_hold = 0
        effects, questions = zip(*map(bench.answer, (False, False, True) * 20), strict=True)
        column |= {
            "An answer's effect, median of 60": ms(statistics.median(effects)),
            "The slowest": ms(max(effects)),
            "The questions ranked again, median": ms(statistics.median(questions)),
            "Longest hold, answering": ms(bench.longest_hold),
        }
        bench.longest_hold = 0
        window.queue.show_list(window.queue.phrases)
        for panel in (window.queue, window.contents, window.summary):
            bench.timed(partial(window.show_panel, panel))
            bench.pause(200)
            bench.rest()
        column["Longest hold, with the phrases, Contents and Summary"] = ms(bench.longest_hold)
        column["Longest hold, saving"] = ms(bench.hold(window.files.save))
        column["Longest hold, reopening"] = ms(
            bench.hold(partial(window.files.open, session.document.saved_path))
        )
        columns[name] = column
    print_table(columns)


def time_trackers(bench: Bench, sets: Path) -> None:
    """Runs the mode `trackers` on `bench`, with texts from the folder `sets`."""
    columns = {}
    bench.session.choose_paper_tracker(None)
    tweet, page, long = (sample_text(sets, PROSE, size) for size in (140, 3000, 10**7))
    for name, info in TRACKERS.items():
        bench.open(SAMPLES[0].path.read_text("utf-8"))
        bench.timed(partial(bench.session.choose_tracker, name), bench.idle)
        column = {"A tweet": ms(bench.open(tweet)[1]), "A page": ms(bench.open(page)[1])}
        bench.longest_hold = 0
        first, whole = bench.open(long)
        columns[info.label] = column | {
            "10 MB, first results": f"{first:.2f} s",
            "10 MB, all results": f"{whole:.2f} s",
            "10 MB, and all curves": f"{whole + bench.draw():.2f} s",
            "10 MB, slowest keystroke": ms(bench.slowest_edit(lambda view: QTest.keyClick(view, "e"))),
            "10 MB, Cancel": ms(bench.cancel()),
            "10 MB, longest hold of the event loop": ms(bench.longest_hold),
        }
    print_table(columns)


def time_frames(bench: Bench, sets: Path) -> None:
    """Runs the mode `frames` on `bench`, with texts from `sets`. A paint counts only if Play has advanced."""
    window, session, columns = bench.window, bench.session, {}
    painted: dict[int, float] = {}

    class Counter(QObject):
        def eventFilter(self, _: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint and session.playing:
                painted.setdefault(session.now, time.perf_counter())
            return False

    window.plot.installEventFilter(counter := Counter())
    window.playback.speed = 300
    bench.pulse.setInterval(100)
    texts = {
        "A sample": (SAMPLES[2].path.read_text("utf-8"), 0),
        "A long text": (sample_text(sets, PROSE, 10**5), 16_500),
    }
    for name, (text, start) in texts.items():  # the second passes the point at which a chunk is longest
        bench.open(text)
        columns[name] = {}
        for tracker in PAPER_TRACKERS:
            bench.timed(partial(session.choose_paper_tracker, tracker), bench.idle)
            window.playback.play_from(start)
            bench.pause(1000)
            painted.clear()
            busy = time.process_time()
            bench.pause(5000)
            busy = (time.process_time() - busy) / len(painted)
            bench.timed(window.playback.stop, bench.idle)
            gaps = [later - earlier for earlier, later in itertools.pairwise(painted.values())]
            columns[name][TRACKERS[tracker].label] = (
                f"{1 / statistics.mean(gaps):.0f}, longest {ms(max(gaps))}, CPU {ms(busy)}"
            )
    window.plot.removeEventFilter(counter)
    print_table(columns)


def peak_megabytes() -> float:
    """Returns the peak resident memory of this process."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def play(bench: Bench, minutes: float) -> None:
    """Runs the mode `play` on `bench` for this many `minutes`.

    Memory is counted from the end of the first round, which loads every font and tracker.
    """
    problems: list[object] = []
    qInstallMessageHandler(lambda _kind, _context, message: problems.append(message))
    sys.excepthook = lambda _kind, error, _trace: problems.append(error)
    session, playback = bench.session, bench.window.playback
    session.failed.connect(problems.append)
    playback.speed = 1000
    papers = itertools.cycle(PAPER_TRACKERS)
    peaks, end = [], time.monotonic() + 60 * minutes
    while time.monotonic() < end:
        for sample in SAMPLES:
            bench.open(sample.path.read_text("utf-8"))
            session.choose_paper_tracker(next(papers))
            bench.timed(playback.toggle, lambda: not playback.running)
        peaks.append(peak_megabytes())
    figures = {
        "Texts played": f"{len(peaks) * len(SAMPLES)}",
        "Qt warnings and errors": f"{len(problems)}",
        "Peak memory after the first round": f"{peaks[0]:.1f} MB",
        "Half way": f"{peaks[len(peaks) // 2]:.1f} MB",
        "At the end": f"{peaks[-1]:.1f} MB",
    }
    print_table({f"{minutes:g} minutes of Play": figures})
    print(*problems[:10], sep="\n")


def main() -> None:
    """Runs the mode named on the command line, with a temporary folder for the user's data."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    modes = parser.add_subparsers(required=True)
    for name, run, kind in (
        ("long", time_long_texts, Path),
        ("holds", time_stalls, Path),
        ("many", time_collections, Path),
        ("trackers", time_trackers, Path),
        ("frames", time_frames, Path),
        ("play", play, float),
    ):
        mode = modes.add_parser(name)
        mode.add_argument("argument", type=kind)
        mode.set_defaults(run=run)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LANGSEAM_HOME"] = folder
        QApplication([])
        favour_the_gui_thread()
        bench = Bench(Path(folder))
        options.run(bench, options.argument)
        bench.session.document.mark_saved("", bench.session.document.revision)
        bench.window.close()


if __name__ == "__main__":
    main()
