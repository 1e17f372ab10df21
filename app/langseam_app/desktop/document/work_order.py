"""The order in which an analysis is computed: the part in view, then all spans, then the other curves."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import islice

from langseam_app.desktop.document.analysis import Analysis, Focus
from langseam_app.desktop.document.pieces import AnalysisPiece

REPORT_EVERY = 0.25  # seconds
# These trackers compute curves in kernels, which release the GIL. The others' curves are mostly Python, which
# a second thread only slows.
_THREADED_CURVES = ("histogram", "mixture")


class _CurveThreads:
    """Computes the curves of exact pieces in other threads: one while spans remain to decide, then two."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(2)
        self._jobs: dict[int, Future[AnalysisPiece]] = {}  # by the piece's start

    def advance(self, analysis: Analysis) -> Analysis:
        """Returns `analysis` with the curves that are ready, and starts on more.

        If the analysis is complete, there is nothing else to do, so it waits for the oldest job.
        """
        for place, (start, job) in enumerate([*self._jobs.items()]):
            if job.done() or (analysis.complete and place == 0):
                analysis = analysis.with_curves(self._jobs.pop(start).result())
        exact = analysis.pieces[: analysis.exact_count]
        waiting = (piece for piece in exact if not piece.has_curves and piece.start not in self._jobs)
        for piece in islice(waiting, max((4 if analysis.complete else 1) - len(self._jobs), 0)):
            self._jobs[piece.start] = self._pool.submit(analysis.compute_curves, piece, detailed=False)
        return analysis

    def close(self) -> None:
        """Drops the jobs that have not started, without waiting for the others."""
        self._pool.shutdown(wait=False, cancel_futures=True)


def _step(analysis: Analysis, focus: Focus, curve_threads: _CurveThreads) -> Analysis:
    """Does one chunk's work when nothing is urgent: the next exact spans, or else missing curves."""
    is_threaded = analysis.settings.tracker in _THREADED_CURVES
    if analysis.complete and is_threaded:
        return curve_threads.advance(analysis)
    if analysis.complete:
        return analysis.decide_chunk_at(analysis.curves_frontier, focus, with_curves=True)
    analysis = curve_threads.advance(analysis) if is_threaded else analysis
    return analysis.decide_chunk_at(analysis.frontier, focus, with_curves=False)


def refine(analysis: Analysis, current_focus: Callable[[], Focus]) -> Iterator[Analysis | None]:
    """Improves `analysis` a chunk at a time, urgent parts first, until it satisfies the focus.

    Args:
        analysis: The analysis to continue from.
        current_focus: Returns the current focus. It is called before each chunk, as the view may have moved.

    Yields:
        None after each chunk, so that the work can be cancelled, and the analysis whenever it is worth
        showing.
    """
    due, done = time.monotonic() + (REPORT_EVERY if analysis.pieces else 0), False
    with closing(_CurveThreads()) as curve_threads:
        while not done:
            focus = current_focus()
            analysis = (analysis.reparse_markup() if focus.whole else analysis).until(focus.stop)
            urgent, was_complete = analysis.urgent_offset(focus), analysis.complete
            if urgent is not None:
                analysis = analysis.decide_chunk_at(urgent, focus, with_curves=True)
            elif not analysis.satisfies(focus):
                analysis = _step(analysis, focus, curve_threads)
            yield None
            done = analysis.satisfies(focus)
            is_awaited = (analysis.complete and not was_complete) or (
                urgent is not None and analysis.urgent_offset(focus) is None
            )
            if done or is_awaited or time.monotonic() > due:
                _ = analysis.result  # cache it here, to spare the GUI thread
                yield analysis
                due = time.monotonic() + REPORT_EVERY
