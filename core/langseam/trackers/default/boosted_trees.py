"""Evaluates gradient-boosted trees (Friedman, 2001) on 64 rows of features at a time.

Every feature is quantised to a byte, its *level*. A *block* is a record that holds 64 rows: it has a field
for each feature, and each row is one SIMD lane of that field.
"""

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import (
    Array,
    KernelStruct,
)
from langseam.weights import FORKS, LEAF_STEPS

LANES = 64
Blocks = NDArray[np.void]
LOG_LEVELS_PER_NAT = 8 / math.log(2)


# The types of a block's fields: a single feature, and a feature that is given for two or four things.
Feature = Annotated[Array, np.uint8, LANES]
TwoFeatures = Annotated[Array, np.uint8, 2, LANES]
FourFeatures = Annotated[Array, np.uint8, 4, LANES]


def feature_names(block: np.dtype[np.void]) -> tuple[str, ...]:
    """Returns the names of a `block` type's features, in the order in which the trees number them.

    A field that holds several features gives `name[0]`, `name[1]` and so on.
    """
    names: list[str] = []
    for name in block.names or ():
        count = block[name].itemsize // LANES
        names += [name] if count == 1 else [f"{name}[{index}]" for index in range(count)]
    return tuple(names)


def as_blocks(block: np.dtype[np.void], columns: Mapping[str, NDArray[Any]]) -> Blocks:
    """Returns blocks of the type `block`, from `columns` of each field's levels, with rows last."""
    count = next(iter(columns.values())).shape[-1]
    levels = np.zeros((block.itemsize // LANES, count + -count % LANES), np.uint8)
    first = 0
    for name in block.names or ():
        last = first + block[name].itemsize // LANES
        levels[first:last, :count], first = np.minimum(np.maximum(columns[name], 0), 255), last
    by_block = levels.reshape(len(levels), levels.shape[1] // LANES, LANES).swapaxes(0, 1)
    return np.ascontiguousarray(by_block).ravel().view(block)


def sigmoid(log_odds: NDArray[np.float32]) -> NDArray[np.float32]:
    """Returns the probabilities that have these `log_odds`."""
    return np.asarray(1 / (1 + np.exp(-log_odds)))


@inner
def clip_level(number: int) -> int:
    """Returns `number`, clipped to the range of a byte."""
    return min(max(number, 0), 255)


@inner
def log_level(number: float | np.float32) -> int:
    """Returns about 128 + 8 log2(`number`), unclipped. It reads the logarithm off the float's bits."""
    return as_int(np.float32(number).view(np.int32) >> 20) - 8 * 127 + 128


def _add_trees(_: object, forest: Any, block: Any, sums: Any) -> Any:
    """Generates the LLVM code of `add_trees`, which evaluates every node and selects among the leaves.

    Numba would not vectorise this, because it cannot tell that the features and the sums do not overlap.
    """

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

            def broadcast(value: Any) -> Any:
                first = builder.insert_element(lanes(None), value, index(0))
                return builder.shuffle_vector(first, first, ir.VectorType(index, LANES)([0] * LANES))

            def value_of(node: int) -> Any:
                if node >= FORKS:
                    return broadcast(entry("leaves", node - FORKS))
                start = builder.mul(builder.zext(entry("features", node), index), index(LANES))
                feature = builder.load(
                    builder.bitcast(builder.gep(features, [start]), lanes.as_pointer()), align=1
                )
                is_above = builder.icmp_unsigned(">", feature, broadcast(entry("thresholds", node)))
                return builder.select(is_above, value_of(2 * node + 2), value_of(2 * node + 1))

            builder.store(builder.add(builder.load(total), builder.sext(value_of(0), wide)), total)
        found = context.make_array(sums)(context, builder, arguments[2]).data
        builder.store(builder.load(total), builder.bitcast(found, wide.as_pointer()), align=2)

    return types.void(forest, block, sums), generate


# In a kernel, `add_trees(forest, block, sums)` sets `sums` to each lane's sum of leaves.
add_trees: Callable[[KernelStruct, KernelStruct, NDArray[np.int16]], None] = intrinsic(_add_trees)


@kernel
def run_forests(forests: NDArray[np.void], blocks: Blocks) -> NDArray[np.float32]:
    """Returns the log-odds that each forest gives to each row, indexed by forest and row.

    The last block's unused lanes are included, and their values mean nothing.

    Args:
        forests: A record for each forest, with the fields of `weights.Forest`.
        blocks: The rows of features.
    """
    odds, sums = np.empty((len(forests), LANES * len(blocks)), np.float32), np.empty(LANES, np.int16)
    for number in range(len(forests)):
        for block in range(len(blocks)):
            add_trees(forests[number], blocks[block], sums)
            for lane in range(LANES):
                odds[number, np.uint64(LANES * block + lane)] = sums[lane] * np.float32(1 / LEAF_STEPS)
    return odds
