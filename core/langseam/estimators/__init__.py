"""Estimators for streams of integers whose distribution changes over time. They know nothing of text.

Each has `feed`, which takes the next part of the stream and returns a row for each symbol. The rows are the
same however the stream is cut into parts.
"""

from langseam.estimators.base import Estimator
from langseam.estimators.bins import HistogramSDWE, equal_depth, equal_width
from langseam.estimators.cusum import CUSUM, CusumSteps, TwoSidedCUSUM
from langseam.estimators.mixture import MarkovMixture, MixtureSteps, MixtureWeights
from langseam.estimators.regimes import RegimeMixture, RegimeSteps
from langseam.estimators.sdwe import SDWE, BinomialSDWE, DirectScheme, VariableSDWE
from langseam.estimators.slwe import SLWE
from langseam.estimators.window import WindowMLE

__all__ = [
    "CUSUM",
    "SDWE",
    "SLWE",
    "BinomialSDWE",
    "CusumSteps",
    "DirectScheme",
    "Estimator",
    "HistogramSDWE",
    "MarkovMixture",
    "MixtureSteps",
    "MixtureWeights",
    "RegimeMixture",
    "RegimeSteps",
    "TwoSidedCUSUM",
    "VariableSDWE",
    "WindowMLE",
    "equal_depth",
    "equal_width",
]
