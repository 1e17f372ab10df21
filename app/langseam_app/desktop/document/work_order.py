"""The order in which an analysis is worked on: what is in view, then all results, then their curves."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import islice

from langseam_app.desktop.document.analysis import Analysis, Focus
from langseam_app.desktop.document.pieces import AnalysisPiece

REPORT_EVERY = 0.25  # seconds
# These spend their time in kernels. The others' curves are mostly Python, which a second thread only slows.
_DRAWN_ALONGSIDE = ("histogram", "mixture")


class _CurveDrawers:
    """Draw the curves of decided pieces on other cores: one while results are still to come, and then two."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(2)
        self._in_hand: dict[int, Future[AnalysisPiece]] = {}  # by start

    def advance(self, analysis: Analysis) -> Analysis:
        """With the curves that are ready. Once there is nothing else to do, it waits for the next."""
        for place, (start, job) in enumerate([*self._in_hand.items()]):
            if job.done() or (analysis.complete and place == 0):
                analysis = analysis.with_curves(self._in_hand.pop(start).result())
        exact = analysis.pieces[: analysis.exact]
        waiting = (piece for piece in exact if not piece.drawn and piece.start not in self._in_hand)
        for piece in islice(waiting, max((4 if analysis.complete else 1) - len(self._in_hand), 0)):
            self._in_hand[piece.start] = self._pool.submit(analysis.drawn_piece, piece, detailed=False)
        return analysis

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def _step(analysis: Analysis, focus: Focus, drawers: _CurveDrawers) -> Analysis:
    """One chunk further, where none is urgent."""
    is_helped = analysis.settings.tracker in _DRAWN_ALONGSIDE
    if analysis.complete and is_helped:
        return drawers.advance(analysis)
    if analysis.complete:
        return analysis.decided_at(analysis.undrawn, focus, drawn=True)
    analysis = drawers.advance(analysis) if is_helped else analysis
    return analysis.decided_at(analysis.frontier, focus, drawn=False)


def refine(analysis: Analysis, wanted: Callable[[], Focus]) -> Iterator[Analysis | None]:
    """Work until nothing more is wanted, urgent parts first.

    Each chunk yields None, as a place to cancel, and then the analysis if it is worth showing.
    """
    due, done = time.monotonic() + REPORT_EVERY * bool(analysis.pieces), False
    with closing(_CurveDrawers()) as drawers:
        while not done:
            focus = wanted()
            analysis = (analysis.outlined() if focus.whole else analysis).until(focus.stop)
            urgent, was_complete = analysis.urgent(focus), analysis.complete
            if urgent is not None:
                analysis = analysis.decided_at(urgent, focus, drawn=True)
            elif not analysis.satisfies(focus):
                analysis = _step(analysis, focus, drawers)
            yield None
            done = analysis.satisfies(focus)
            is_awaited = analysis.complete > was_complete or (
                urgent is not None and analysis.urgent(focus) is None
            )
            if done or is_awaited or time.monotonic() > due:
                _ = analysis.result  # joined here, and not in the thread that shows it
                yield analysis
                due = time.monotonic() + REPORT_EVERY
