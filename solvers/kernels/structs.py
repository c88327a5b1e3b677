"""Structs with declared fields. A kernel gets one as a bare pointer, far cheaper than arrays.

    class Frame(Struct):
        depth: int
        step: UInt8
        board: Board                                # another struct
        costs: NDArray[np.int16] = array(4, 5)
        children: Structs[Board] = array(8)

`Frame.new()` is a zeroed one, and `Frame.zeros(n)` an array of them. Fields are attributes in
Python as in kernels, so mypy checks both. They are laid out as C would. This needs no numba.
"""

import inspect
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    Self,
    SupportsIndex,
    TypeVar,
    cast,
    get_args,
    get_origin,
    overload,
)

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
UInt8 = Annotated[int, np.uint8]
UInt16 = Annotated[int, np.uint16]
UInt32 = Annotated[int, np.uint32]
Float32 = Annotated[float, np.float32]

Ints = NDArray[np.int64]

Matrix = Annotated[T, 2]
"""An array of two dimensions. `ahead` takes any other to have one."""

_PLAIN = {int: np.int64, float: np.float64, bool: np.bool_}
_CACHE_LINE = 64

if TYPE_CHECKING:
    # Not numpy's scalar, whose indexing by a string would let a misspelt field through.
    class _Element:
        def copy(self) -> Self: ...
        def tobytes(self) -> bytes: ...

    class Structs(np.ndarray[Any, np.dtype[np.void]], Generic[T]):
        """An array of structs. A field's name gives that field of them all."""

        @overload  # type: ignore[override]
        def __getitem__(self, key: str) -> NDArray[Any]: ...
        @overload
        def __getitem__(
            self, key: slice | tuple[slice, slice] | list[int] | NDArray[Any]
        ) -> Self: ...
        @overload
        def __getitem__(self, key: SupportsIndex | tuple[SupportsIndex, ...]) -> T: ...
        def __getitem__(self, key: Any) -> Any: ...

else:
    _Element = np.void

    class Structs(Generic[T]):
        pass


def array(*shape: int) -> Any:
    """Gives the shape of a field that is an array."""
    return shape


def _element_type(annotation: Any) -> Any:
    """The type of a field, or of one element of a field that is an array."""
    if annotation in _PLAIN:
        return _PLAIN[annotation]
    if isinstance(annotation, type):
        return annotation
    arguments = get_args(annotation)
    return _element_type(arguments[1] if get_origin(annotation) is Annotated else arguments[-1])


def _accessor(name: str, is_number: bool) -> property:
    def read(struct: Any) -> Any:
        return struct[name].item() if is_number else struct[name]

    def write(struct: Any, value: Any) -> None:
        struct[name] = value

    return property(read, write)


class Struct(_Element):
    layout: ClassVar[np.dtype[np.void]]
    _plain: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        declared = inspect.get_annotations(cls, eval_str=True)
        if taken := {"dtype", "layout", "new", "zeros", "copy", "tobytes"} & set(declared):
            raise TypeError(f"{cls.__name__} cannot have a field named {taken.pop()}")
        fields = [
            (name, _element_type(annotation), vars(cls).get(name, ()))
            for name, annotation in declared.items()
        ]
        # A dtype that is tied to a class forgets its alignment, so plain ones place the fields.
        plain = cls._plain = np.dtype(
            [(name, getattr(kind, "_plain", kind), shape) for name, kind, shape in fields], True
        )
        placed: Any = {
            "names": list(declared),
            "formats": [(getattr(kind, "layout", kind), shape) for _, kind, shape in fields],
            "offsets": [cast(Any, plain.fields)[name][1] for name in declared],
            "itemsize": plain.itemsize,
        }
        cls.layout = np.dtype((cast(Any, cls), np.dtype(placed, align=True)))
        for name in declared:
            setattr(cls, name, _accessor(name, cls.layout[name].kind != "V"))

    @classmethod
    def new(cls) -> Self:
        return cls.zeros(1)[0]

    @classmethod
    def zeros(cls, *shape: int) -> Structs[Self]:
        return cast(Structs[Self], np.zeros(shape, cls.layout))

    @classmethod
    def aligned_zeros(cls, count: int) -> Structs[Self]:
        """They start on a cache line, so that no vector straddles two."""
        size = count * cls.layout.itemsize
        raw = np.zeros(size + _CACHE_LINE, np.uint8)
        start = -raw.ctypes.data % _CACHE_LINE
        return cast(Structs[Self], raw[start : start + size].view(cls.layout))
