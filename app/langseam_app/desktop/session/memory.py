"""Keeps memory at hand for pasting and editing a long text.

Each keystroke copies the text. In a virtual machine, a copy into pages that are new to the process can take
twenty times as long as one into pages that it has used before. Only glibc can be told to keep those.
"""

import ctypes
import mmap
import platform
import sys

import numpy as np

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h
_BLOCK = 22 << 20  # bytes: large, so that scattered gaps do not count, but below the threshold for mmap
_FOR_PASTING, _MOST = 3 * _BLOCK, 11 * _BLOCK
_COPIES = 6  # views and cancelled jobs hold on to earlier texts for a moment
_kept = False


def keep_freed_memory() -> None:
    """Call it before any thread starts."""
    global _kept
    if _kept := platform.libc_ver()[0] == "glibc":
        for option, value in (
            (_M_TRIM_THRESHOLD, 2 * _MOST),
            (_M_MMAP_THRESHOLD, 32 << 20),
            (_M_ARENA_MAX, 1),
        ):
            ctypes.CDLL(None).mallopt(option, value)


def make_room_to_edit(text: str) -> None:
    """Touch and free the pages that edits will need. It does not hold the GIL, and is quick a second time."""
    if _kept:
        size = min(_COPIES * sys.getsizeof(text), _MOST) if text else _FOR_PASTING
        for block in [np.empty(_BLOCK, np.uint8) for _ in range(size // _BLOCK)]:
            block[:: mmap.PAGESIZE] = 0
