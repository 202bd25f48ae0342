"""What all figures share: their look, their colours, and how they are saved."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager, rcsetup
from matplotlib.figure import Figure

from arcshot import saving
from arcshot.errors import InputError
from arcshot.text import printable

FORMATS = ("png", "svg", "pdf")
DOTS_PER_INCH = 130
INK, FAINT, GRID = "#22262b", "#6b7280", "#e7e9ec"
# Neighbours stay apart for colour-blind readers too.
COLORS = (
    *("#0072b2", "#e07b00", "#009e73", "#cc4f97", "#56b4e9"),
    *("#8a5a2b", "#7a52c7", "#a3a300", "#d53e2a", "#4d6a7a"),
)
_FONT = "DejaVu Sans"  # comes with Matplotlib
_JAPANESE_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans JP", "Yu Gothic", "Meiryo", "MS Gothic", "Hiragino Sans"),
    *("IPAexGothic", "IPAGothic", "WenQuanYi Zen Hei"),
)
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a row name is only ever text
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": FAINT,
    "axes.edgecolor": "#b9bec6",
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": rcsetup.cycler(color=COLORS),
    "grid.color": GRID,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "svg.hashsalt": "arcshot",
}


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [_FONT, *[name for name in _JAPANESE_FONTS if name in installed][:1]]


@contextmanager
def styled() -> Iterator[None]:
    """Build a `matplotlib.figure.Figure` inside this, or decorate its function with it."""
    style: dict[Any, Any] = {**_STYLE, "font.family": _fonts()}
    with matplotlib.rc_context(style):
        yield


@cache
def _drawable() -> frozenset[int]:
    fonts = (font_manager.get_font(font_manager.findfont(name)) for name in _fonts())
    return frozenset(code for font in fonts for code in font.get_charmap())


def legible(text: str, longest: int = 60) -> str:
    """Users' text for a figure: cut short, and ended where no installed font can draw it."""
    text = printable(text)
    drawn = next((at for at, letter in enumerate(text) if ord(letter) not in _drawable()), None)
    if drawn is not None:
        text = text[:drawn].rstrip(" :([")
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def check_destination(path: Path, *, overwrite: bool = False) -> None:
    """Refuse, before slow work, what `save` would refuse."""
    if path.suffix.lower()[1:] not in FORMATS:
        raise InputError(f"{path} must end in .png, .svg or .pdf.")
    saving.require_writable(path, overwrite=overwrite)


def render(figure: Figure, form: str = "png") -> bytes:
    picture = io.BytesIO()
    with styled():
        figure.savefig(picture, format=form, dpi=DOTS_PER_INCH)
    return picture.getvalue()


def save(figure: Figure, path: Path, *, overwrite: bool = False) -> None:
    """The path's suffix picks the format."""
    check_destination(path, overwrite=overwrite)
    saving.write_file(path, render(figure, path.suffix.lower()[1:]), overwrite=overwrite)
