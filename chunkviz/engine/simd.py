"""The innermost loops, written as vector code.

The compiler vectorises a loop only when it is long, and a row often has 20 columns or so. These loops
take 64 columns at a time, then 16, 4 and 1. They add in a fixed order, so a row gets the same answer
in fit and in predict. Nothing here is needed to understand the algorithms.

All arrays must be C-contiguous; `points` is a float32 matrix and the others are float32 vectors.
"""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_LANES = (64, 16, 4, 1)
_INT = ir.IntType(32)


def _address(context: Any, builder: Any, kind: Any, value: Any, row: Any = None) -> tuple[Any, Any]:
    """Where a vector, or a row of a matrix, begins, and its length."""
    if kind.layout != "C":
        raise TypeError("Vector loops need C-contiguous arrays.")
    array = context.make_array(kind)(context, builder, value)
    width = builder.extract_value(array.shape, kind.ndim - 1)
    return (array.data if row is None else builder.gep(array.data, [builder.mul(row, width)])), width


def _tiers(builder: Any, width: Any) -> Iterator[tuple[int, Any]]:
    """For each lane count, the loop over the columns that wider tiers left."""
    done = width.type(0)
    for lanes in _LANES:
        stop = builder.and_(width, width.type(-lanes))
        yield lanes, cgutils.for_range_slice(builder, done, stop, width.type(lanes))
        done = stop


def _slot(builder: Any, address: Any, column: Any, lanes: int) -> Any:
    vector = ir.VectorType(address.type.pointee, lanes)
    return builder.bitcast(builder.gep(address, [column]), vector.as_pointer())


def _fold(builder: Any, vector: Any, lanes: int) -> Any:
    """Add a vector's halves until it has `lanes` lanes."""
    while (count := vector.type.count // 2) >= lanes:
        picks = (ir.VectorType(_INT, count)(list(range(at, at + count))) for at in (0, count))
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, pick) for pick in picks))
    return vector


def _sum_over_columns(term: Callable[..., Any]) -> Callable[..., Any]:
    """Code for f(points, row, *vectors): the sum of `term` over the columns."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        row, width = _address(context, builder, signature.args[0], values[0], values[1])
        others = zip(signature.args[2:], values[2:], strict=True)
        addresses = [row, *(_address(context, builder, *other)[0] for other in others)]
        total = ir.VectorType(row.type.pointee, _LANES[0])(None)
        for lanes, loop in _tiers(builder, width):
            running = cgutils.alloca_once_value(builder, _fold(builder, total, lanes))
            with loop as (column, _):
                loaded = [builder.load(_slot(builder, at, column, lanes), align=1) for at in addresses]
                builder.store(builder.fadd(builder.load(running), term(builder, *loaded)), running)
            total = builder.load(running)
        return builder.extract_element(total, _INT(0))

    return generate


def _update(builder: Any, first: Any, second: Any, width: Any, change: Callable[[Any, Any], Any]) -> None:
    """Replace two runs of numbers by what `change` makes of them; None leaves one alone."""
    for lanes, loop in _tiers(builder, width):
        with loop as (column, _):
            slots = [_slot(builder, at, column, lanes) for at in (first, second)]
            for slot, new in zip(slots, change(*(builder.load(s, align=1) for s in slots)), strict=True):
                if new is not None:
                    builder.store(new, slot, align=1)


@intrinsic
def squared_distance(_: Any, points: Any, row: Any, target: Any) -> Any:
    """sum((points[row] - target) ** 2)"""

    def term(builder: Any, a: Any, b: Any) -> Any:
        gap = builder.fsub(a, b)
        return builder.fmul(gap, gap)

    return points.dtype(points, types.intp, target), _sum_over_columns(term)


@intrinsic
def along(_: Any, points: Any, row: Any, origin: Any, direction: Any) -> Any:
    """sum((points[row] - origin) * direction)"""

    def term(builder: Any, a: Any, origin: Any, direction: Any) -> Any:
        return builder.fmul(builder.fsub(a, origin), direction)

    return points.dtype(points, types.intp, origin, direction), _sum_over_columns(term)


@intrinsic
def add_row(_: Any, sums: Any, slot: Any, points: Any, row: Any) -> Any:
    """sums[slot] += points[row], with float64 sums."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        target, width = _address(context, builder, sums, values[0], values[1])
        source, _ = _address(context, builder, points, values[2], values[3])
        _update(
            builder, target, source, width, lambda a, b: (builder.fadd(a, builder.fpext(b, a.type)), None)
        )

    return types.void(sums, types.intp, points, types.intp), generate


@intrinsic
def swap_rows(_: Any, points: Any, first: Any, second: Any) -> Any:
    """Exchange two rows."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        one, width = _address(context, builder, points, values[0], values[1])
        other, _ = _address(context, builder, points, values[0], values[2])
        _update(builder, one, other, width, lambda a, b: (b, a))

    return types.void(points, types.intp, types.intp), generate


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Ask for matrix[row, column] to be brought into the cache. Any dtype; never faults."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        start, _ = _address(context, builder, matrix, values[0], values[1])
        address = builder.bitcast(builder.gep(start, [values[2]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(matrix, types.intp, types.intp), generate
