"""Runs a small fitted network."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from langseam.compiled import Struct, kernel

_WIDEST = 64
_CHAINS = 4  # sums that the processor can work on at once


def _layer(_: object, matrix: Any, bias: Any, inputs: Any, outputs: Any, rectified: Any) -> Any:
    """Numba keeps a loop's sums in memory. Written as vectors, they stay in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        rows, width = matrix.shape
        vector, index = ir.VectorType(ir.FloatType(), width), ir.IntType(32)
        weights, biases, given, found = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args[:4], arguments, strict=False)
        )

        def at(array: Any, place: int) -> Any:
            return builder.bitcast(builder.gep(array, [index(place)]), vector.as_pointer())

        sums = [builder.load(at(biases, 0), align=4), *[vector([0.0] * width)] * (_CHAINS - 1)]
        for row in range(rows):
            value = builder.insert_element(sums[-1], builder.load(builder.gep(given, [index(row)])), index(0))
            spread = builder.shuffle_vector(value, value, ir.VectorType(index, width)([0] * width))
            product = builder.fmul(
                spread, builder.load(at(weights, row * width), align=4), flags=["contract"]
            )
            sums[row % _CHAINS] = builder.fadd(sums[row % _CHAINS], product, flags=["contract"])
        total = builder.fadd(builder.fadd(sums[0], sums[1]), builder.fadd(sums[2], sums[3]))
        if rectified.literal_value:
            zero = vector([0.0] * width)
            total = builder.select(builder.fcmp_ordered(">", total, zero), total, zero)
        builder.store(total, at(found, 0), align=4)

    return types.void(matrix, bias, inputs, outputs, rectified), generate


# In a kernel: outputs = bias + inputs @ matrix, perhaps rectified. The matrix is a record's field.
layer: Callable[..., None] = intrinsic(prefer_literal=True)(_layer)


@kernel
def run_network(network: Struct, features: NDArray[np.float32]) -> NDArray[np.float32]:
    """The log-odds that `network` gives, a row for each row of `features`."""
    outputs = np.empty((len(features), network.last.shape[1]), np.float32)
    first, second, direct = (
        np.empty(_WIDEST, np.float32),
        np.empty(_WIDEST, np.float32),
        np.empty(2, np.float32),
    )
    for row in range(len(features)):
        layer(network.first, network.first_bias, features[row], first, True)
        layer(network.second, network.second_bias, first, second, True)
        layer(network.direct, network.last_bias, features[row], direct, False)
        layer(network.last, direct, second, outputs[row], False)
    return outputs
