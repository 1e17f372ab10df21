"""Gathers the licences of all that the application holds."""

import shutil
import subprocess
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

_MARKS = ("licen", "copying", "notice", "authors")
_DEBIAN = Path("/usr/share")


def _of_packages(folder: Path) -> None:
    lines = []
    for package in sorted(distributions(), key=lambda each: each.name.lower()):
        about = package.metadata
        terms = about.get("License-Expression") or (about.get("License") or "see its files").splitlines()[0]
        lines.append(f"{package.name} {package.version}: {terms}\n")
        for file in package.files or ():
            if file.parts[0].endswith(".dist-info") and any(mark in str(file).lower() for mark in _MARKS):
                _copy(Path(str(file.locate())), folder.joinpath(package.name, *file.parts[1:]))
    (folder / "packages.txt").write_text("".join(lines), "utf-8")


def _of_system(folder: Path, libraries: list[str]) -> None:
    """Debian's files cite its common licences. Qt's wheels cite the LGPL, which is among them."""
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
    """`libraries` are the paths that the packed ones came from."""
    _copy(root / "LICENSE", folder / "langseam.txt")
    _copy(root / "docs" / "credits.md", folder / "profiles.md")
    for terms in Path(sysconfig.get_path("stdlib")).glob("LICENSE*"):
        _copy(terms, folder / "python.txt")
    _of_packages(folder)
    if shutil.which("dpkg"):
        _of_system(folder, libraries)
    else:
        print(f"Before you pass this on, add the LGPL and the system libraries' licences to {folder}.")
