"""Standard input as it arrives, with its pauses, up to its end or a signal."""

import signal
import sys
import time
from collections.abc import Iterator
from queue import Empty, Queue
from threading import Thread

from langseam.runtime.cleanup import exit_now
from langseam_app.cli.inputs import standard_input

WAITING = ""

_PAUSE = 0.05  # seconds that new text waits for more before what is known of it is shown
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Arrivals:
    """The pieces of standard input. WAITING comes again and again while no more is there.

    A bad byte or Ctrl-C ends the input, and is raised as the block ends, once the rest has been written.
    """

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._queue: Queue[str | Exception | None] = Queue(maxsize=4)
        self._error: Exception | None = None
        self._signal = 0

    def __enter__(self) -> "Arrivals":
        self._handlers = [signal.signal(number, self._note) for number in _SIGNALS]
        Thread(target=self._forward, daemon=True).start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for number, handler in zip(_SIGNALS, self._handlers, strict=True):
            signal.signal(number, handler)
        if self._error and not failure:
            raise self._error
        if self._signal:
            sys.exit(128 + self._signal)

    def __iter__(self) -> Iterator[str]:
        unshown_since = None
        while not self._signal:
            try:
                piece = self._queue.get(timeout=_PAUSE)
            except Empty:
                piece = WAITING
            if not isinstance(piece, str):
                self._error = piece
                return
            if piece:
                yield piece
                unshown_since = unshown_since or time.monotonic()
            due = not unshown_since or time.monotonic() >= unshown_since + _PAUSE
            if due and self._queue.empty():
                unshown_since = None
                yield WAITING

    def _note(self, number: int, _frame: object) -> None:
        if self._signal:  # asked twice, so the output may be blocked
            exit_now(128 + number)
        self._signal = number

    def _forward(self) -> None:
        try:
            for piece in filter(None, standard_input(self._encoding)):
                self._queue.put(piece)
            self._queue.put(None)
        except Exception as error:
            self._queue.put(error)
