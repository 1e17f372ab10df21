"""The papers' experiments. `EXPERIMENTS[name].run()` gives curves and measurements; `drawing` plots them."""

from langseam.experiments.registry import EXPERIMENTS, Experiment

__all__ = ["EXPERIMENTS", "Experiment"]
