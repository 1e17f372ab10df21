"""Packs the installed langseam with PyInstaller. `scripts/build-application` runs this."""

import compileall
import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from py_compile import PycInvalidationMode

import licences
import processors

HERE = Path(__file__).parent
BUILD, DIST = HERE.parent / "build", HERE.parent / "dist"
FOLDER = DIST / "langseam"
CONTENTS = FOLDER / "contents"


def run_module(*arguments: object, **environment: str) -> None:
    """Runs `python -m` with the `arguments`, and with the variables of `environment` added."""
    subprocess.run([sys.executable, "-m", *map(str, arguments)], env=os.environ | environment, check=True)


def main() -> None:
    """Builds the application's folder, compiles its kernels, adds the licences, and archives it in dist/."""
    places = "--workpath", BUILD, "--distpath", DIST
    run_module("PyInstaller", "--noconfirm", "--clean", "--log-level=WARN", *places, HERE / "langseam.spec")
    # Unpacking an archive may change the files' times, so the bytecode must not be checked against them.
    for package in ("langseam", "langseam_app"):
        compileall.compile_dir(
            CONTENTS / package, quiet=1, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH
        )
    for kind in processors.runnable_kinds():  # only those, because compiling a kernel also runs it
        processors.kernels_of(CONTENTS, kind).mkdir(parents=True)
        print(f"Compiling the kernels for {kind}", flush=True)
        run_module("langseam.warming", **processors.environment(CONTENTS, kind))

    libraries = (BUILD / "langseam" / "libraries.txt").read_text().splitlines()
    licences.gather(HERE.parent, FOLDER / "licences", libraries)
    shutil.copy(CONTENTS / "langseam_app" / "desktop" / "icon.svg", FOLDER / "langseam.svg")
    if sys.platform == "linux":
        for name in ("langseam.desktop", "add-to-menu"):
            shutil.copy(HERE / name, FOLDER)
    name = f"langseam-{version('langseam')}-{sys.platform}-{platform.machine()}"
    print(
        shutil.make_archive(
            str(DIST / name), "zip" if sys.platform == "win32" else "gztar", DIST, FOLDER.name
        )
    )


main()
