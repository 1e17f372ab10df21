"""The shipped manifest is complete, and agrees with the credits."""

import re
from pathlib import Path

from training.sources import manifest
from training.sources.text.steps import STEPS

REPOSITORIES = manifest.load(manifest.SHIPPED, "repositories")["repositories"]
TRAIN, SETS = (manifest.load(manifest.SHIPPED, name) for name in ("train", "eval"))


def parts(value):
    if isinstance(value, dict) and "repository" in value:
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from parts(inner)


def repositories(part):
    keys = [pair.partition("=")[0] for pair in part.get("each", "=").split()]
    return {part["repository"].replace("$each", key) for key in keys}


def test_each_repository_is_used_pinned_and_licensed():
    assert {name for part in parts([TRAIN, SETS]) for name in repositories(part)} == {*REPOSITORIES}
    assert all(
        re.fullmatch("[0-9a-f]{40}", each["commit"]) and each["licence"] for each in REPOSITORIES.values()
    )


def test_each_step_exists():
    steps = [step for part in parts(TRAIN) for step in part.get("steps", [])]
    assert {step if isinstance(step, str) else step[0] for step in steps} <= {*STEPS}


def test_a_set_made_from_a_test_file_says_so():
    assert all(("-test" in entry.get("files", "")) == ("is_test_part" in entry) for entry in SETS.values())


def test_the_credits_give_each_source_the_licence_that_the_manifest_does():
    credits = (Path(__file__).parents[2] / "docs" / "credits.md").read_text("utf-8")
    licences = dict(re.findall(r"(?m)^\| `([\w-]+)` \|.*\|(.*)\|$", credits))
    sources = TRAIN["prose"] | TRAIN["lists"] | TRAIN["posts"] | TRAIN["supplements"]
    sources |= {source: [part] for source, part in TRAIN["translated_words"].items()}
    assert {*licences} == {*sources, "romanised", "cldr"}
    for source, own in sources.items():
        for name in (name for part in own for name in repositories(part)):
            assert REPOSITORIES[name]["licence"] in licences[source]
