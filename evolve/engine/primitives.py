"""What kernels need and Numba lacks: atomic steps, arrays with no allocator, and one SIMD sum.

A kernel cuts its arrays from a *room*: a block of memory that belongs to its thread. The room's
first cell counts the cells in use, so setting that back frees all that was cut since.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

USED = 0  # the cell of a room, or of the graph, that counts the cells in use
CELL = 8  # bytes
LINE = 8  # cells in a line of the processor's cache, at whose start every array of a room begins
BLOCK = 8  # rows that `weigh_block` scores at once

Primitive = Callable[..., Any]

# In a kernel `int` keeps a number's type, and unsigned numbers mix badly with signed ones.
as_int = cast("Callable[[Any], int]", np.int64)


def _primitive(definition: Primitive) -> Primitive:
    """A definition takes Numba's types, and returns a signature and a function that emits code."""
    compiled: Primitive = extending.intrinsic(definition)
    return compiled


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [place])


def _atomic(operation: str) -> Primitive:
    def step(_: Any, array: Any, place: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            address = _address(context, builder, array, *arguments[:2])
            return builder.atomic_rmw(operation, address, arguments[2], "acq_rel")

        return array.dtype(array, types.int64, array.dtype), emit

    return _primitive(step)


# Each takes an array, a place and a value, and returns what was at that place before.
add_atomically = _atomic("add")
swap_atomically = _atomic("xchg")


def _array_at(context: Any, builder: Any, signature: Any, address: Any, shape: Any) -> Any:
    """Emit an array of the signature's result, whose last arguments are a shape and a dtype."""
    kind = signature.return_type
    lengths = cgutils.unpack_tuple(builder, shape) if kind.ndim > 1 else [shape]
    item = context.get_data_type(kind.dtype)
    strides = [context.get_constant(types.intp, context.get_abi_sizeof(item))]
    for length in reversed(lengths[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(kind)(context, builder)
    data = builder.bitcast(address, item.as_pointer())
    return populate_array(array, data, lengths, strides, strides[-1], meminfo=None)


def _types_for(shape: Any, dtype: Any) -> tuple[Any, Any]:
    """Return the type of an array, and that of its shape with every length as 64 bits."""
    if isinstance(shape, types.Integer):
        return types.Array(dtype.dtype, 1, "C"), types.intp
    return types.Array(dtype.dtype, len(shape), "C"), types.UniTuple(types.intp, len(shape))


@_primitive
def view(_: Any, cells: Any, first: Any, shape: Any, dtype: Any) -> Any:
    """Return the memory from cells[first] on, as an array of any shape and dtype."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, cells, *arguments[:2])
        return _array_at(context, builder, signature, address, arguments[2])._getvalue()

    array, lengths = _types_for(shape, dtype)
    return array(cells, types.int64, lengths, dtype), emit


def _cutter(*, zeroed: bool) -> Primitive:
    def cut(_: Any, room: Any, shape: Any, dtype: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            cells = context.make_array(room)(context, builder, arguments[0])
            used = builder.load(cells.data)
            address = builder.gep(cells.data, [used])
            array = _array_at(context, builder, signature, address, arguments[1])
            size = builder.mul(array.nitems, array.itemsize)
            lines = builder.add(builder.udiv(size, size.type(LINE * CELL)), size.type(1))
            end = builder.add(used, builder.mul(lines, size.type(LINE)))
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", end, cells.nitems)):
                context.call_conv.return_user_exc(builder, MemoryError, ("a kernel has no room",))
            builder.store(end, cells.data)
            if zeroed:
                cgutils.memset(builder, array.data, size, 0)
            return array._getvalue()

        array, lengths = _types_for(shape, dtype)
        return array(room, lengths, dtype), emit

    return _primitive(cut)


# Each takes a room, a shape and a dtype, and is otherwise as NumPy's.
empty = _cutter(zeroed=False)
zeros = _cutter(zeroed=True)


@_primitive
def dtype_for(_: Any, optional: Any, without: Any, with_it: Any) -> Any:
    """Return one dtype if something `optional` is None, and else another."""
    chosen = without if optional == types.none else with_it
    return chosen(optional, without, with_it), lambda context, *_: context.get_dummy_value()


@_primitive
def weigh_block(_: Any, block: Any, columns: Any, weights: Any, scores: Any) -> Any:
    """Write scores[row] as the sum of block[c, row] * weights[columns[c]], and return the highest.

    There are BLOCK rows. Numba would keep the sums in memory, and test each short loop's length;
    here they stay in one register. Terms are added in order, so every processor rounds alike.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, places, factors, out = (
            context.make_array(kind)(context, builder, argument)
            for kind, argument in zip(signature.args, arguments, strict=True)
        )
        floats = ir.VectorType(ir.DoubleType(), BLOCK)
        stored = ir.VectorType(context.get_data_type(block.dtype), BLOCK)
        by_column = builder.bitcast(values.data, stored.as_pointer())
        sums = cgutils.alloca_once_value(builder, floats(None))
        everywhere = ir.VectorType(ir.IntType(32), BLOCK)(None)
        with cgutils.for_range(builder, places.nitems) as loop:
            column = builder.load(builder.gep(by_column, [loop.index]), align=1)
            if isinstance(block.dtype, types.Integer):
                column = builder.sitofp(column, floats)
            place = builder.load(builder.gep(places.data, [loop.index]))
            weight = builder.load(builder.gep(factors.data, [builder.zext(place, loop.index.type)]))
            in_first = builder.insert_element(floats(None), weight, ir.IntType(32)(0))
            term = builder.fmul(column, builder.shuffle_vector(in_first, in_first, everywhere))
            builder.store(builder.fadd(builder.load(sums), term), sums)
        builder.store(builder.load(sums), builder.bitcast(out.data, floats.as_pointer()), align=1)
        highest = builder.module.declare_intrinsic(
            f"llvm.vector.reduce.fmax.v{BLOCK}f64", fnty=ir.FunctionType(floats.element, [floats])
        )
        return builder.call(highest, [builder.load(sums)], fastmath=("nnan",))

    return types.float64(block, columns, weights, scores), emit
