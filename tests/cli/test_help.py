"""`--help` groups the options, and shows only the parameters that apply."""

import re

import pytest

from langseam.trackers.registry import TRACKERS
from langseam_app.cli.commands import langseam

PARAMETERS = {parameter.name for info in TRACKERS.values() for parameter in info.parameters}


def listed(outcome):
    return {
        name.replace("-", "_")
        for name in re.findall(r"^  (?:-\w, )?--([\w-]+)", outcome.stdout, re.MULTILINE)
    }


@pytest.mark.parametrize("command", langseam.commands)
def test_every_option_but_the_papers_parameters_is_listed(run, command):
    options = {
        name for each in langseam.commands[command].params for name in each.opts if name.startswith("--")
    }
    expected = {name[2:].replace("-", "_") for name in options} | {"help"}
    assert listed(run(command, "--help")) == expected - {"memory", "retention", "resolution", "estimator"}


@pytest.mark.parametrize("tracker", TRACKERS)
def test_a_named_tracker_shows_its_own_parameters_and_no_others(run, tracker):
    own = {parameter.name for parameter in TRACKERS[tracker].parameters}
    assert listed(run("track", "-t", tracker, "--help")) & PARAMETERS == own
    assert listed(run("mark", "--help", f"--tracker={tracker}")) & PARAMETERS == own


def test_a_shared_parameter_has_the_range_of_the_named_tracker(run):
    assert "[2 to 200; default 6]" in " ".join(run("track", "-t", "bits", "-h").stdout.split())
    assert "[20 to 600; default 200]" in " ".join(run("track", "-t", "histogram", "-h").stdout.split())
