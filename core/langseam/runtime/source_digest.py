"""Digests of the library's source, which tell whether a compiled kernel is still valid."""

import ast
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


@cache
def _content(path: Path) -> bytes:
    """Read once, so that an edit during a long compilation cannot pass for the code that was loaded."""
    return path.read_bytes()


@cache
def _digest_of_library() -> bytes:
    return sha256(b"".join(map(_content, sorted(_PACKAGE.rglob("*.py"))))).digest()


@cache
def digest_of_files(path: Path) -> str:
    """A digest of the file at `path` and all of the library's, comments included. Nothing is parsed."""
    return sha256(_digest_of_library() + _content(path)).hexdigest()


@cache
def digest_of_code(path: Path) -> str:
    """A digest of the code in the module at `path`, and in the library's modules that it imports.

    Comments, docstrings and layout do not count.
    """
    found, waiting = {path}, [path]
    while waiting:
        imported = _parsed(waiting.pop())[1] - found
        found |= imported
        waiting += imported
    return sha256("".join(sorted(_parsed(each)[0] for each in found)).encode()).hexdigest()


@cache
def _parsed(path: Path) -> tuple[str, frozenset[Path]]:
    """The digest of a module's own code, and the files of the library that it imports."""
    tree = ast.parse(_content(path))
    imported = set()
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
        imported |= {file for name in _imported_names(node) if (file := _file_of(name))}
    return sha256(ast.dump(tree).encode()).hexdigest(), frozenset(imported)


def _imported_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):  # the library has no relative imports
        for alias in node.names:
            submodule = f"{node.module}.{alias.name}"
            yield submodule if _file_of(submodule) else node.module or ""


@cache
def _file_of(module: str) -> Path | None:
    package, *parts = module.split(".")
    if package != _PACKAGE.name:
        return None
    files = (_PACKAGE.joinpath(*parts, "__init__.py"), _PACKAGE.joinpath(*parts).with_suffix(".py"))
    return next((file for file in files if file.is_file()), None)
