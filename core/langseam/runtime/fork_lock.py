"""A lock that makes a fork wait for any import or compilation in another thread.

Otherwise the child would inherit a half-finished load and its held locks, and hang.
"""

import logging  # noqa: F401 (it takes a lock before a fork too, and the hook registered last runs first)
import os
import sys
from threading import RLock

# Held while modules or profiles load. Threads that start together therefore load once.
loading = RLock()


def _finish_loading() -> None:
    loading.acquire()
    if compiler := sys.modules.get("numba.core.compiler_lock"):
        compiler.global_compiler_lock.acquire()


def _resume() -> None:
    compiler = sys.modules.get("numba.core.compiler_lock")
    if compiler and compiler.global_compiler_lock.is_locked():
        compiler.global_compiler_lock.release()
    loading.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_finish_loading, after_in_parent=_resume, after_in_child=_resume)
