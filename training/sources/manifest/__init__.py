"""Reads the manifest: `repositories.toml`, `train.toml` and `eval.toml`."""

import tomllib
from pathlib import Path
from typing import Any

SHIPPED = Path(__file__).parent


def load(folder: Path, name: str) -> dict[str, Any]:
    """Returns one file of the manifest in `folder`, with its shared `steps` and `labels` written out."""
    table = tomllib.loads((folder / f"{name}.toml").read_text(encoding="utf-8"))
    shared = {key: table.pop(key, {}) for key in ("steps", "labels")}

    def expanded(value: Any, key: str = "") -> Any:
        if key in shared:
            return [each for item in value for each in shared[key].get(str(item), [item])]
        if isinstance(value, dict):
            return {key: expanded(inner, key) for key, inner in value.items()}
        return [*map(expanded, value)] if isinstance(value, list) else value

    return expanded(table)
