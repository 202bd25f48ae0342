"""Turns callers' array-likes into what kernels read. Values are checked by the kernels."""

from collections.abc import Callable, Mapping
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.engine.requests import NO, UNSET, YES
from arcshot.errors import InputError
from arcshot.schema import LARGEST

FLOAT, WHOLE = np.dtype(np.float32), np.dtype(np.int64)
Converters = Mapping[str, Callable[[str, Any], NDArray[Any]]]


def _is_ready(values: object, dtype: np.dtype[Any]) -> TypeGuard[NDArray[Any]]:
    """What a game passes in every frame needs no conversion."""
    return type(values) is np.ndarray and values.dtype is dtype and values.flags.c_contiguous


def _floats(name: str, values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values) if type(values) is np.ndarray else as_array(name, values)
    if array.dtype.kind not in "fiub":
        raise InputError(f"{name} must be numbers, not {array.dtype.name}.")
    return np.ascontiguousarray(array, FLOAT)


def as_array(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths.") from None


def vectors(name: str, values: ArrayLike, dimensions: int) -> NDArray[Any]:
    """One vector or many, as (n, 3)."""
    if _is_ready(values, FLOAT) and values.shape[1:] == (3,) and dimensions == 3:
        return values
    array = _floats(name, values)
    shape = array.shape
    if len(shape) > 2 or (shape[-1] != dimensions and shape != (0,)):
        wanted = f"({dimensions},) or (n, {dimensions})"
        raise InputError(f"{name} has the shape {shape}; this world takes {wanted}.")
    if dimensions == 3:
        return array if len(shape) == 2 else array.reshape(-1, 3)
    padded = np.zeros((array.size // 2, 3), FLOAT)
    padded[:, :2] = array.reshape(-1, 2)
    return padded


def numbers(name: str, values: ArrayLike | None) -> NDArray[Any]:
    """One number or many. None is an empty array, which kernels take as "not given"."""
    return UNSET if values is None else _flat(name, _floats(name, values))


def wholes(name: str, values: ArrayLike | None) -> NDArray[np.int64]:
    if values is None:
        return UNSET
    if _is_ready(values, WHOLE) and values.ndim == 1:
        return values
    array = values if type(values) is np.ndarray else as_array(name, values)
    if array.dtype.kind not in "iu" and array.size:
        given = f"text such as {array.item(0)!r}" if array.dtype.kind in "US" else array.dtype.name
        raise InputError(f"{name} must be 64-bit whole numbers, not {given}.")
    return _flat(name, np.ascontiguousarray(array, WHOLE))


def handles(name: str, values: ArrayLike) -> NDArray[np.int64]:
    """Ids or handles that must be given."""
    if values is None:
        raise InputError(f"{name} is None; give one, or a list.")
    return wholes(name, values)


def teams(name: str, values: ArrayLike | None) -> NDArray[Any]:
    return UNSET if values is None else bounded(name, wholes(name, values))


def switch(_name: str, value: bool) -> NDArray[Any]:
    return YES if value else NO


def switches(name: str, values: ArrayLike) -> NDArray[Any]:
    given = numbers(name, values)
    if ((given != 0) & (given != 1)).any():
        raise InputError(f"{name} is {values!r}; use True or False.")
    return given


def _flat(name: str, array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim > 1:
        raise InputError(f"{name} has the shape {array.shape}; give one value, or a flat list.")
    return array


def rows_of(given: dict[str, NDArray[Any]], count: int | None = None) -> int:
    """The length that arguments broadcast to."""
    for name, array in given.items():
        if array is UNSET or len(array) == 1:
            continue
        if count is not None and len(array) != count:
            raise InputError(f"{name} has {len(array)} rows; give 1 or {count}.")
        count = len(array)
    return 1 if count is None else count


def bounded(name: str, array: NDArray[Any], low: float = -LARGEST) -> NDArray[Any]:
    """For calls that are rare enough to be checked in NumPy."""
    wrong = ~((array >= low) & (array <= LARGEST))
    if wrong.any():
        wanted = f"a number from {low:g} to {LARGEST:g}"
        raise InputError(f"{name} holds {array[wrong][0]}; use {wanted}.")
    return array


def single(name: str, value: float, low: float = 0.0) -> float:
    if len(bounded(name, numbers(name, value), low)) != 1:
        raise InputError(f"{name} is {value!r}; give one number.")
    return float(np.asarray(value).item())


def whole(name: str, value: Any, low: int, high: int = 2**63 - 1) -> int:
    if not (isinstance(value, int | np.integer) and low <= value <= high):
        raise InputError(f"{name} is {value!r}; use a whole number from {low} to {high}.")
    return int(value)


def keywords(given: Mapping[str, Any], converters: Converters) -> dict[str, NDArray[Any]]:
    """A column for each keyword argument that is not None."""
    for name in given:
        if name not in converters:
            raise TypeError(f"{name!r} is not one of the options {', '.join(converters)}")
    return {
        name: converters[name](name, value) for name, value in given.items() if value is not None
    }
