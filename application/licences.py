"""Collects the licences of everything that the standalone application contains."""

import shutil
import subprocess
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

_LICENCE_NAMES = ("licen", "copying", "notice", "authors")
_DEBIAN = Path("/usr/share")


def _copy_package_licences(folder: Path) -> None:
    lines = []
    for package in sorted(distributions(), key=lambda each: each.name.lower()):
        about = package.metadata
        terms = about.get("License-Expression") or (about.get("License") or "see its files").splitlines()[0]
        lines.append(f"{package.name} {package.version}: {terms}\n")
        for file in package.files or ():
            if file.parts[0].endswith(".dist-info") and any(
                mark in str(file).lower() for mark in _LICENCE_NAMES
            ):
                _copy(Path(str(file.locate())), folder.joinpath(package.name, *file.parts[1:]))
    (folder / "packages.txt").write_text("".join(lines), "utf-8")


def _copy_system_licences(folder: Path, libraries: list[str]) -> None:
    """Copies the Debian copyright files of the system libraries, and Debian's common licences.

    Those files refer to the common licences, and so do Qt's wheels, for the LGPL.
    """
    shutil.copytree(_DEBIAN / "common-licenses", folder / "common")
    patterns = [f"*/{Path(each).name}" for each in libraries if each.startswith(("/lib", "/usr/lib"))]
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True, check=False)
    for name in {line.partition(":")[0] for line in owners.stdout.splitlines()}:
        if (terms := _DEBIAN / "doc" / name / "copyright").exists():
            _copy(terms, folder / "system" / f"{name}.txt")


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def gather(root: Path, folder: Path, libraries: list[str]) -> None:
    """Copies the licences of langseam, its profiles, Python, the packages and the system libraries.

    Args:
        root: The repository.
        folder: Where the licences go.
        libraries: The original paths of the shared libraries that were packed.
    """
    _copy(root / "LICENSE", folder / "langseam.txt")
    _copy(root / "docs" / "credits.md", folder / "profiles.md")
    for terms in Path(sysconfig.get_path("stdlib")).glob("LICENSE*"):
        _copy(terms, folder / "python.txt")
    _copy_package_licences(folder)
    if shutil.which("dpkg"):
        _copy_system_licences(folder, libraries)
    else:
        print(f"Before you pass this on, add the LGPL and the system libraries' licences to {folder}.")
