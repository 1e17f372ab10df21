"""Declares a NumPy struct as a class, so that kernels can name its type and mypy can check its fields.

In a kernel, a struct's fields are attributes, and the struct is passed as a single pointer. The class is
never instantiated: it only annotates arguments, and `dtype_of` turns it into the layout.

>>> class Run(KernelStruct):
...     start: Int32
...     costs: Annotated[Array, np.uint8, 2, "languages"]
>>> dtype_of(Run, languages=3)
dtype([('start', '<i4'), ('costs', 'u1', (2, 3))])
"""

from typing import Annotated, Any, get_args

import numpy as np
from numpy.typing import NDArray

# The type of a field that is an array: `Annotated[Array, item type, *shape]`.
Array = NDArray[Any]

Bool = Annotated[bool, np.bool_]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Int64 = Annotated[int, np.int64]
UInt8 = Annotated[int, np.uint8]
UInt64 = Annotated[np.uint64, np.uint64]  # Numba turns a mix of this and `int` into a float
Float32 = Annotated[float, np.float32]
Float64 = Annotated[float, np.float64]


class KernelStruct:
    """The base of a class whose annotations are the fields of a NumPy struct, in order."""


def dtype_of(struct: type[KernelStruct], *, align: bool = False, **values: Any) -> np.dtype[np.void]:
    """The NumPy layout of a struct class.

    Args:
        struct: The class. Each annotation is `Annotated[type for mypy, NumPy type, *shape]`.
        align: Whether to pad the fields as a C compiler would.
        values: What each string stands for, where an annotation has one for its NumPy type or a dimension.
    """
    fields = []
    for name, annotation in struct.__annotations__.items():
        item, *shape = (values[each] if isinstance(each, str) else each for each in get_args(annotation)[1:])
        fields.append((name, item, tuple(shape)))
    return np.dtype(fields, align=align)
