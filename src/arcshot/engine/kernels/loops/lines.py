"""Sets of a block's lines, held as bits."""

from arcshot.engine.compiler.dialect import lane_kernel, trailing_zeros
from arcshot.engine.state.shots import LINE, Block


@lane_kernel
def lines_in_use(block: Block) -> int:
    """Lanes past the count hold zeros or old shots. Running them beats a scalar tail."""
    return (1 << ((block.count + LINE - 1) // LINE)) - 1


@lane_kernel
def first_lane(lines: int) -> int:
    return LINE * trailing_zeros(lines)


@lane_kernel
def later_lines(lines: int) -> int:
    """All but the first."""
    return lines & (lines - 1)
