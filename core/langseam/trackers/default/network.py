"""Runs a small fitted network."""

import numpy as np
from numpy.typing import NDArray

from langseam.compiled import Struct, reordering

_WIDEST = 64


@reordering
def run_network(network: Struct, features: NDArray[np.float32]) -> NDArray[np.float32]:
    """The log-odds that `network` gives, a row for each row of `features`."""
    outputs = np.empty((len(features), network.last.shape[0]), np.float32)
    first, second = np.empty(_WIDEST, np.float32), np.empty(_WIDEST, np.float32)
    for row in range(len(features)):
        for unit in range(network.first.shape[0]):
            total = network.first_bias[unit]
            for each in range(network.first.shape[1]):
                total += network.first[unit, each] * features[row, each]
            first[unit] = max(total, np.float32(0))
        for unit in range(network.second.shape[0]):
            total = network.second_bias[unit]
            for each in range(network.second.shape[1]):
                total += network.second[unit, each] * first[each]
            second[unit] = max(total, np.float32(0))
        for unit in range(network.last.shape[0]):
            total = network.last_bias[unit]
            for each in range(network.last.shape[1]):
                total += network.last[unit, each] * second[each]
            for each in range(network.direct.shape[1]):
                total += network.direct[unit, each] * features[row, each]
            outputs[row, unit] = total
    return outputs
