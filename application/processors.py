"""The kinds of processor that the application's kernels are compiled for."""

import platform
from pathlib import Path

# LLVM's names, the best first, each with the features that it needs beyond those that NumPy requires.
_X86 = {
    "x86-64-v4": ("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"),
    "x86-64-v3": ("avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"),
    "x86-64": (),
}
KINDS = _X86 if platform.machine().lower() in ("x86_64", "amd64") else {"generic": ()}


def runnable_kinds() -> list[str]:
    """Returns the kinds whose code this machine's processor can run, the best first."""
    from llvmlite.binding import get_host_cpu_features

    features = get_host_cpu_features()
    return [kind for kind, needed in KINDS.items() if all(map(features.get, needed))]


def kernels_of(contents: Path, kind: str) -> Path:
    """Returns the folder of the kernels for a `kind`, within the application's `contents` folder."""
    return contents / "kernels" / kind


def best_kind(contents: Path) -> str:
    """Returns the best kind that this machine can run and that has kernels in the `contents` folder.

    The application has kernels only for the kinds that the machine which built it could run.
    """
    return next(kind for kind in runnable_kinds() if kernels_of(contents, kind).is_dir())


def environment(contents: Path, kind: str) -> dict[str, str]:
    """Returns the environment variables that make Numba target `kind` and keep its kernels in `contents`."""
    folder = str(kernels_of(contents, kind))
    return {"NUMBA_CPU_NAME": kind, "NUMBA_CPU_FEATURES": "", "LANGSEAM_KERNELS": folder}
