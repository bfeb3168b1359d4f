"""Reads the user's values where they lie.

A column is described by its address, stride and width, so one compiled kernel serves NumPy arrays of either order,
float32, and the separate buffers of a data frame, with no copy and no second compilation. Whoever makes a `LAYOUT`
array keeps the buffers alive while it is in use.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

from sapwood.arrays import Array, Record
from sapwood.kernels.runtime import compiled_as, inlined

LAYOUT = np.dtype(
    [
        ("address", np.int64),  # Of the column's first value.
        ("stride", np.int64),  # Bytes from one row's value to the next.
        ("width", np.int64),  # Bytes in a value: 8 for float64, 4 for float32.
    ]
)
_PREFETCH_DISTANCE = 24
"""Rows."""


def _loader(type_name: str) -> Callable[[], Callable[..., Any]]:
    def implementation() -> Callable[..., Any]:
        from numba import types
        from numba.extending import intrinsic

        value_type = getattr(types, type_name)

        @intrinsic
        def load(_: Any, address: Any) -> Any:
            def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
                pointer = builder.inttoptr(arguments[0], context.get_value_type(value_type).as_pointer())
                return builder.load(pointer, align=1)

            return value_type(types.int64), generate

        return lambda address: np.float64(load(address))

    return implementation


@compiled_as(_loader("float64"))
def _float64_at(address: int) -> float:
    return ctypes.c_double.from_address(int(address)).value


@compiled_as(_loader("float32"))
def _float32_at(address: int) -> float:
    return ctypes.c_float.from_address(int(address)).value


@compiled_as(lambda: lambda index: np.uint64(index))
def at(index: Any) -> Any:
    """Mark an index as not negative, which spares the compiled code its wraparound test. Use it only inside `[]`."""
    return index


@compiled_as(lambda: lambda number: np.int64(number))
def wide(number: Any) -> int:
    """Return an integer as an int64. Numba would compile a step again for a literal or a narrower type."""
    return int(number)


def _prefetcher() -> Callable[..., Any]:
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic

    @intrinsic
    def hint(_: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            pointer = builder.inttoptr(arguments[0], ir.IntType(8).as_pointer())
            number = ir.IntType(32)
            signature = ir.FunctionType(ir.VoidType(), [pointer.type, number, number, number])
            function = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], signature)
            builder.call(function, [pointer, number(0), number(3), number(1)])  # To read, to keep, as data.
            return context.get_dummy_value()

        return types.void(types.int64), generate

    return lambda address: hint(address)


@compiled_as(_prefetcher)
def prefetch(address: int) -> None:
    """Start loading memory that will be read soon. Any address is safe."""


@compiled_as(lambda: lambda array, row: np.int64(array.ctypes.data) + np.int64(row) * array.strides[0])
def address_of(array: Array, row: int) -> int:
    """Return where a row of an array begins, for `prefetch`."""
    return 0


@inlined
def row_ahead(rows: Array, place: int) -> int:
    """Return the row that a loop now at `place` will reach by the time a prefetch has arrived."""
    return wide(rows[at(min(place + _PREFETCH_DISTANCE, rows.size - 1))])


@inlined
def locate(layout: Record) -> tuple[int, int, int]:
    """Copy a `LAYOUT` record for `read`. A loop would fetch the record's own fields again after every store."""
    return layout["address"], layout["stride"], layout["width"]


@inlined
def read(location: tuple[int, int, int], row: int) -> float:
    """Return a row's value in one column."""
    address, stride, width = location
    if width == 8:
        return _float64_at(address + row * stride)
    return _float32_at(address + row * stride)
