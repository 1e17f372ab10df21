"""The decorators that compile functions with Numba, and a few primitives for compiled code.

A kernel is a compiled function that Python calls, and is cached on disk. An inner function is compiled code
that only kernels call.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, event
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.extending import intrinsic
from numpy.typing import NDArray

from langseam.runtime.kernel_cache import KernelFiles
from langseam.runtime.parallel_compile import Job, compile_together
from langseam.runtime.user_folder import KERNELS_VARIABLE

Function = TypeVar("Function", bound=Callable[..., Any])
# Given the types of a kernel's arguments, lists the kernels that it calls, each with its argument types.
Callees = Callable[[tuple[Any, ...]], list[Job]]
_CACHE_LINE = 64
# In a kernel, converts a number to int64. Numba compiles a callee anew for each type of argument.
as_int = cast(Callable[[Any], int], np.int64)

# Numba names compiled code by a counter, and code with one name shares one table of constants. Cached kernels
# come from many processes, so each counts from its own start. Otherwise a kernel could get another's table.
FunctionIdentity._unique_ids = count(int.from_bytes(os.urandom(6)))


class _ChosenFolder:
    """A Numba cache locator for the folder that the user names, which need not exist or be writable."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._line, self._py_file = function.__code__.co_firstlineno, file

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_ChosenFolder | None":
        return cls(function, file) if os.environ.get(KERNELS_VARIABLE) else None

    def get_cache_path(self) -> str:
        return str(Path(os.environ[KERNELS_VARIABLE]).absolute())

    def get_disambiguator(self) -> str:
        return str(self._line)

    def get_source_stamp(self) -> None:
        """Numba calls this. It does nothing, since `KernelFiles` checks the source itself."""

    def ensure_cache_path(self) -> None:
        """Numba calls this. It does nothing, since `KernelFiles` makes the folder."""


class _CacheImpl(CompileResultCacheImpl):  # type: ignore[misc]
    """Numba's way of storing a kernel, with LANGSEAM_KERNELS as its first choice of folder."""

    _locator_classes = (_ChosenFolder, *CompileResultCacheImpl._locator_classes)


class _Cache(FunctionCache):  # type: ignore[misc]
    """Caches a kernel in `KernelFiles`, and compiles its callees in parallel if it is not cached.

    Numba's own cache would miss a change in another file whose code the kernel calls.
    """

    _impl_class = _CacheImpl

    def __init__(self, function: Callable[..., Any], callees: Callees | None) -> None:
        super().__init__(function)
        self._callees = callees
        self._cache_file = KernelFiles(self.cache_path, function)

    def load_overload(self, signature: tuple[Any, ...], context: object) -> object:
        kept = super().load_overload(signature, context)
        if kept is None and self._callees:
            compile_together(self._callees(signature))
        return kept

    def save_overload(self, *compiled: object) -> None:
        with suppress(OSError):  # Numba first tries a write to its own folder, and the disk may be full
            super().save_overload(*compiled)


def _kept(dispatcher: Any, callees: Callees | None = None) -> Any:
    with suppress(RuntimeError):  # no folder can be written to, so every process compiles
        dispatcher._cache = _Cache(dispatcher.py_func, callees)
    return dispatcher


def kernel(function: Function, callees: Callees | None = None) -> Function:
    """Compile `function` on its first call, and cache it on disk. It releases the GIL while it runs.

    `callees` lists other kernels that it calls, which are then compiled in parallel before it.
    """
    return cast(
        Function, _kept(njit(nogil=True, no_cfunc_wrapper=True, error_model="numpy")(function), callees)
    )


def kernel_calling(callees: Callees) -> Callable[[Function], Function]:
    """Return the decorator `kernel` with these `callees`."""
    return partial(kernel, callees=callees)


def lean_kernel(function: Function) -> Function:
    """Like `kernel`, for a `function` that allocates no arrays. It runs without reference counting."""
    return cast(
        Function, _kept(njit(nogil=True, no_cfunc_wrapper=True, error_model="numpy", _nrt=False)(function))
    )


def inner(function: Function) -> Function:
    """Compile a `function` that only kernels call, and that allocates no arrays.

    It has no wrapper for Python and no reference counting, so it compiles and runs faster.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, njit(error_model="numpy", **options)(function))


def inlined(function: Function) -> Function:
    """Inline a `function` that only calls others into each of its callers.

    Compiling it separately would optimise all of its callees once more.
    """
    return cast(Function, njit(inline="always")(function))


def allocating_inner(function: Function) -> Function:
    """Like `inner`, for a `function` that allocates arrays."""
    return cast(Function, njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function))


def _prefetch(_: object, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: object, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        word = ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], signature)
        builder.call(function, [address, word(0), word(3), word(1)])  # to read; into all caches; data

    return types.void(array, index), generate


# In a kernel, starts loading an entry of an array into the processor's cache. Any index is safe.
prefetch: Callable[[NDArray[Any], Any], None] = intrinsic(_prefetch)


def _capped_sum(_: object, first: Any, second: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: object, arguments: Any) -> Any:
        width = ir.IntType(first.bitwidth)
        signature = ir.FunctionType(width, [width, width])
        return builder.call(builder.module.declare_intrinsic("llvm.uadd.sat", [width], signature), arguments)

    return first(first, first), generate


# In a kernel, saturating addition of unsigned numbers, in the type of the first. It can be vectorised.
capped_sum: Callable[[Any, Any], Any] = intrinsic(_capped_sum)


@allocating_inner
def scratch_bytes(size: int) -> NDArray[np.uint8]:
    """Allocate `size` uninitialised bytes that start on a cache line.

    A loop that rewrites vectors runs at half the speed if they straddle two cache lines.
    """
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -as_int(memory.ctypes.data) % _CACHE_LINE
    return memory[start : start + size]


def new_record(layout: np.dtype[np.void]) -> NDArray[np.void]:
    """Return an array of one zeroed struct of this `layout`, which starts on a cache line.

    The system gives it memory only as its pages are used, so large unused fields cost nothing.
    """
    memory = np.zeros(layout.itemsize + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][: layout.itemsize].view(layout)


@contextmanager
def announce_compiling(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if a kernel has to be compiled within the block."""

    class Listener(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, _: object) -> None:
            if not self.announced:
                self.announced = True
                announce()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
