"""Runs gradient-boosted trees (Friedman, 2001) on rows of features, 64 rows at a time.

A feature is a byte. A block is a record with a field for each feature, which has a lane for each row.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from langseam.runtime.jit import Struct, as_int, inner, kernel
from langseam.weights import FORKS, LEAF_STEPS

LANES = 64
Blocks = NDArray[np.void]
MAGNITUDES_A_NAT = 8 / math.log(2)


def block_of(*features: str | tuple[str, int]) -> np.dtype[np.void]:
    """From the features' names. One that stands several times comes with that number."""
    shapes = ((each, LANES) if isinstance(each, str) else (each[0], (each[1], LANES)) for each in features)
    return np.dtype([(name, np.uint8, shape) for name, shape in shapes])


@inner
def level(number: int) -> int:
    return min(max(number, 0), 255)


@inner
def magnitude(number: float | np.float32) -> int:
    """128 and about eight steps for each doubling. A float's bits grow as its logarithm does."""
    return as_int(np.float32(number).view(np.int32) >> 20) - 8 * 127 + 128


def _add_trees(_: object, forest: Any, block: Any, sums: Any) -> Any:
    """Numba cannot tell that the features and sums do not overlap, so the vectors are written out here."""

    def generate(context: Any, builder: Any, _: object, arguments: Any) -> None:
        byte, index = ir.IntType(8), ir.IntType(32)
        lanes, wide = ir.VectorType(byte, LANES), ir.VectorType(ir.IntType(16), LANES)
        trees, features = (builder.bitcast(each, byte.as_pointer()) for each in arguments[:2])
        total = cgutils.alloca_once_value(builder, wide([0] * LANES))

        with cgutils.for_range(builder, index(forest.typeof("leaves").shape[0])) as loop:

            def entry(field: str, place: int) -> Any:
                start = builder.mul(loop.index, index(forest.typeof(field).shape[1]))
                return builder.load(
                    builder.gep(trees, [builder.add(start, index(forest.offset(field) + place))])
                )

            def spread(value: Any) -> Any:
                first = builder.insert_element(lanes(None), value, index(0))
                return builder.shuffle_vector(first, first, ir.VectorType(index, LANES)([0] * LANES))

            def value_of(node: int) -> Any:
                if node >= FORKS:
                    return spread(entry("leaves", node - FORKS))
                start = builder.mul(builder.zext(entry("features", node), index), index(LANES))
                feature = builder.load(
                    builder.bitcast(builder.gep(features, [start]), lanes.as_pointer()), align=1
                )
                is_above = builder.icmp_unsigned(">", feature, spread(entry("thresholds", node)))
                return builder.select(is_above, value_of(2 * node + 2), value_of(2 * node + 1))

            builder.store(builder.add(builder.load(total), builder.sext(value_of(0), wide)), total)
        found = context.make_array(sums)(context, builder, arguments[2]).data
        builder.store(builder.load(total), builder.bitcast(found, wide.as_pointer()), align=2)

    return types.void(forest, block, sums), generate


# In a kernel, fills an array of 16-bit numbers with each lane's sum of leaves.
add_trees: Callable[[Struct, Struct, NDArray[np.int16]], None] = intrinsic(_add_trees)


@kernel
def run_forests(forests: NDArray[np.void], blocks: Blocks) -> NDArray[np.float32]:
    """The log-odds that each forest gives to each row, the last block's spare lanes included."""
    odds, sums = np.empty((len(forests), LANES * len(blocks)), np.float32), np.empty(LANES, np.int16)
    for number in range(len(forests)):
        for block in range(len(blocks)):
            add_trees(forests[number], blocks[block], sums)
            for lane in range(LANES):
                odds[number, np.uint64(LANES * block + lane)] = sums[lane] * np.float32(1 / LEAF_STEPS)
    return odds
