"""The papers' experiments. `EXPERIMENTS[name].run()` gives curves and measures; `drawing` plots them."""

from langseam.experiments.registry import EXPERIMENTS, Experiment

__all__ = ["EXPERIMENTS", "Experiment"]
