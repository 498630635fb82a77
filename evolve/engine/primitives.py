"""What kernels need and Numba lacks: atomic steps, arrays with no allocator, and one SIMD sum.

A kernel cuts its arrays from a *room*: a block of memory that belongs to its thread. The room's
first chunk counts the chunks in use, so setting that back frees all that was cut since.
"""

import mmap
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

from evolve.engine.compiling import inner

USED = 0  # the chunk of a room, or of the graph, that counts the chunks in use
CHUNK = 8  # bytes
LINE = 8  # chunks in a line of the processor's cache, at whose start every array of a room begins
BLOCK = 8  # rows that `weigh_block` scores at once

Primitive = Callable[..., Any]

# In a kernel `int` keeps a number's type, and unsigned numbers mix badly with signed ones.
as_int = cast("Callable[[Any], int]", np.int64)


def small_pages(length: int, dtype: DTypeLike) -> NDArray[Any]:
    """Return zeros. NumPy would ask for huge pages, of which a few writes take megabytes."""
    memory = mmap.mmap(-1, length * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(memory, dtype)


def from_a_line(array: Any) -> Any:
    """Return an array without any items before the start of a line."""
    return array[-array.ctypes.data % (LINE * CHUNK) // array.itemsize :]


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


@_primitive
def prefetch(_: Any, array: Any, place: Any) -> Any:
    """Begin to bring an item into the processor's cache, without waiting for it."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *arguments), cgutils.voidptr_t)
        to_read_and_keep = [cgutils.int32_t(number) for number in (0, 3, 1)]
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", fnty=kind)
        builder.call(hint, [address, *to_read_and_keep])

    return types.void(array, types.int64), emit


@_primitive
def copy(_: Any, source: Any, target: Any) -> Any:
    """Copy to the start of `target`. Numba's own slice assignment would want to allocate."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        items = context.make_array(source)(context, builder, arguments[0])
        start = context.make_array(target)(context, builder, arguments[1]).data
        cgutils.raw_memcpy(builder, start, items.data, items.nitems, items.itemsize)

    is_plain = source.dtype == target.dtype and source.layout == target.layout == "C"
    return (types.void(source, target), emit) if is_plain else None


def _array_at(context: Any, builder: Any, signature: Any, address: Any, shape: Any) -> Any:
    """Emit an array of the signature's result, whose last arguments are a shape and a dtype."""
    from numba.np.arrayobj import populate_array  # slow to import, and only compiling needs it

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
def view(_: Any, chunks: Any, first: Any, shape: Any, dtype: Any) -> Any:
    """Return the memory from chunks[first] on, as an array of any shape and dtype."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, chunks, *arguments[:2])
        return _array_at(context, builder, signature, address, arguments[2])._getvalue()

    array, lengths = _types_for(shape, dtype)
    return array(chunks, types.int64, lengths, dtype), emit


def _cutter(*, zeroed: bool) -> Primitive:
    def cut(_: Any, room: Any, shape: Any, dtype: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            chunks = context.make_array(room)(context, builder, arguments[0])
            used = builder.load(chunks.data)
            address = builder.gep(chunks.data, [used])
            array = _array_at(context, builder, signature, address, arguments[1])
            size = builder.mul(array.nitems, array.itemsize)
            lines = builder.add(builder.udiv(size, size.type(LINE * CHUNK)), size.type(1))
            end = builder.add(used, builder.mul(lines, size.type(LINE)))
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", end, chunks.nitems)):
                context.call_conv.return_user_exc(builder, MemoryError, ("a kernel has no room",))
            builder.store(end, chunks.data)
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
    """Write scores[row] as the sum of block[c, row] * weights[columns[c]], for BLOCK rows.

    If `columns` is None, the terms are weights[block[c, row]]. Return the highest sum, and the
    first row that has it. Numba would keep the sums in memory; here they stay in one register.
    Terms are added in order, so every processor rounds alike.
    """
    floats = ir.VectorType(ir.DoubleType(), BLOCK)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def item(argument: int, place: Any) -> Any:
            wide = builder.zext(place, cgutils.intp_t)
            return _address(context, builder, signature.args[argument], arguments[argument], wide)

        def as_vector(address: Any) -> Any:
            return builder.bitcast(address, ir.VectorType(address.type.pointee, BLOCK).as_pointer())

        def vector_of(numbers: list[Any]) -> Any:
            vector = floats(None)
            for row, number in enumerate(numbers):
                vector = builder.insert_element(vector, number, cgutils.int32_t(row))
            return vector

        def term_from(first: Any, column: Any) -> Any:
            if columns == types.none:
                rows = [item(0, builder.add(first, first.type(row))) for row in range(BLOCK)]
                return vector_of([builder.load(item(2, builder.load(row))) for row in rows])
            values = builder.load(as_vector(item(0, first)), align=1)
            if isinstance(block.dtype, types.Integer):
                values = builder.sitofp(values, floats)
            weight = builder.load(item(2, builder.load(item(1, column))))
            return builder.fmul(values, vector_of([weight] * BLOCK))

        sums = cgutils.alloca_once_value(builder, floats(None))
        count = builder.extract_value(
            context.make_array(block)(context, builder, arguments[0]).shape, 0
        )
        with cgutils.for_range(builder, count) as loop:
            term = term_from(builder.mul(loop.index, count.type(BLOCK)), loop.index)
            builder.store(builder.fadd(builder.load(sums), term), sums)
        totals = builder.load(sums)
        builder.store(totals, as_vector(item(3, count.type(0))), align=1)
        maximum = builder.module.declare_intrinsic(
            f"llvm.vector.reduce.fmax.v{BLOCK}f64", fnty=ir.FunctionType(floats.element, [floats])
        )
        highest = builder.call(maximum, [totals], fastmath=("nnan",))
        flags = builder.fcmp_ordered("==", totals, vector_of([highest] * BLOCK))
        first = builder.cttz(builder.bitcast(flags, ir.IntType(BLOCK)), cgutils.true_bit)
        return context.make_tuple(builder, signature.return_type, [highest, first])

    return types.Tuple([types.float64, types.uint8])(block, columns, weights, scores), emit


@inner
def place_of(items: NDArray[Any], wanted: Any) -> int:
    """Return the place of an item among some that all differ, or their number if it is not one."""
    found = len(items)
    for place in range(len(items)):
        found = min(found, place if items[place] == wanted else len(items))
    return found


@inner
def holds(items: NDArray[Any], wanted: Any) -> bool:
    """Say whether an item is among some."""
    return place_of(items, wanted) < len(items)
