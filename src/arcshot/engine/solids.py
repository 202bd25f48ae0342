"""Terrain as the kernels search it: a tree of bounding boxes, and a map of heights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcshot.engine import heap
from arcshot.engine.layout import code, dtype_of
from arcshot.engine.state import FAR, HEIGHT_LEVELS, Solid

SOLID = dtype_of(Solid)
MAX_CELLS = 512  # along each side of the height map
MORTON_BITS = 20
Floats = NDArray[np.float32]


def make_solids(shape: str, material: int, *points: Any) -> NDArray[Any]:
    solids = np.zeros(
        max(len(np.atleast_2d(one)) for one in points) if len(points[0]) else 0, SOLID
    )
    solids["shape"], solids["material"] = code(shape), material
    for name, values in zip("abc", points, strict=False):
        solids[name] = values
    return solids


def _morton_order(centres: Floats) -> NDArray[np.intp]:
    spread = max(float(np.ptp(centres, axis=0).max()), 1e-9)
    cells = ((centres - centres.min(axis=0)) / spread * (2**MORTON_BITS - 1)).astype(np.int64)
    keys = np.zeros(len(cells), np.int64)
    for bit in range(MORTON_BITS):
        keys |= (((cells >> bit) & 1) @ [1, 2, 4]) << (3 * bit)
    return np.argsort(keys, kind="stable")


def _tree(low: Floats, high: Floats) -> Floats:
    leaves = 1 << (len(low) - 1).bit_length()
    nodes = np.empty((2 * leaves, 2, 3), np.float32)
    nodes[:, 0], nodes[:, 1] = np.inf, -np.inf
    nodes[leaves : leaves + len(low)] = np.stack([low, high], axis=1)
    while leaves > 1:
        left, right = nodes[leaves : 2 * leaves : 2], nodes[leaves + 1 : 2 * leaves : 2]
        nodes[leaves // 2 : leaves, 0] = np.minimum(left[:, 0], right[:, 0])
        nodes[leaves // 2 : leaves, 1] = np.maximum(left[:, 1], right[:, 1])
        leaves //= 2
    return nodes


def _widened(tops: Floats, step: int) -> Floats:
    """Each cell takes the highest of itself and the cells `step` away on either side."""
    for axis in (0, 1):
        cells = np.arange(len(tops))
        before, after = (tops.take(cells + shift, axis, mode="clip") for shift in (-step, step))
        tops = np.maximum(tops, np.maximum(before, after))
    return tops


def _heights(first: NDArray[np.intp], last: NDArray[np.intp], top: Floats, cells: int) -> Floats:
    tops = np.full((cells, cells), -FAR, np.float32)
    small = (last - first).max(axis=1) <= 1
    for x in (first[small, 0], last[small, 0]):
        for z in (first[small, 1], last[small, 1]):
            np.maximum.at(tops, (x, z), top[small])
    for (x, z), (x_end, z_end), height in zip(
        first[~small], last[~small] + 1, top[~small], strict=True
    ):
        np.maximum(tops[x:x_end, z:z_end], height, out=tops[x:x_end, z:z_end])
    levels = [_widened(tops, 1)]
    for level in range(1, HEIGHT_LEVELS):
        levels.append(_widened(levels[-1], 2 * 3 ** (level - 1)))
    return np.stack(levels, axis=-1)


def install(terrain: Any, solids: NDArray[Any]) -> None:
    """Index the solids, and hand them to the kernels."""
    endless = (solids["shape"] == code("slope")) | (solids["a"][:, 0] <= -FAR / 2)
    bounded = solids[~endless]
    third = np.where((bounded["shape"] == code("triangle"))[:, None], bounded["c"], bounded["a"])
    corners = np.stack([bounded["a"], bounded["b"], third])
    low, high = corners.min(axis=0), corners.max(axis=0)
    order = _morton_order((low + high) / 2) if len(bounded) else np.arange(0)
    heap.assign(terrain["solids"], np.concatenate([solids[endless], bounded[order]], dtype=SOLID))
    terrain["endless"], terrain["extent"] = endless.sum(), 0
    terrain["changed"] = True
    heap.resize(terrain["tree"], 0)
    if not len(bounded):
        return
    cells = int(np.clip(np.sqrt(len(bounded)), 32, MAX_CELLS))
    corner, width = low.min(axis=0), (high.max(axis=0) - low.min(axis=0))[::2].max()
    cell = max(float(width) / cells, 0.25)
    first, last = (
        np.clip(((edge - corner)[:, ::2] / cell).astype(np.intp), 0, cells - 1)
        for edge in (low, high)
    )
    heap.assign(terrain["tree"], _tree(low[order], high[order]))
    heap.assign(terrain["heights"], _heights(first, last, high[:, 1], cells))
    terrain["corner"], terrain["cell"], terrain["cells"] = corner, cell, cells
    terrain["extent"] = np.abs(corners[..., :2]).max()
