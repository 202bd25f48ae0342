"""Numbers as people type them into a form."""

import re
from contextlib import suppress

from arcshot.errors import InputError

_SPELLINGS = {"°": ("deg", "degrees"), "deg": ("°", "degrees"), "°/s": ("deg/s",)}
_SPELLINGS |= {"m/s²": ("m/s^2", "m/s2"), "s": ("sec", "seconds"), "blocks": ("block", "m")}
_NUMBER = re.compile(r"([-+]?[\d.,]+(?:[eE][-+]?\d+)?)\s*(.*)")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_SCALES = {"": 1, "k": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "billion": 1e9}
_COLOUR = re.compile(r"#([0-9a-fA-F]{3}|[0-9a-fA-F]{6})")


def plain_number(text: str, unit: str, name: str) -> str:
    """Without its unit, and with a point for a decimal comma. Other text is left as it is.

    >>> [plain_number(text, "m", "reach") for text in ("12,5", "−12 m", "1,500,000", "12 ft")]
    ['12.5', '-12', '1500000', '12 ft']
    >>> plain_number("1,500", "m", "reach")
    Traceback (most recent call last):
    arcshot.errors.InputError: reach is 1,500, which could be 1500 or 1.500; type one of those.
    """
    found = _NUMBER.fullmatch(text.strip().replace("−", "-"))
    if not found or found[2].lower() not in ("", unit.lower(), *_SPELLINGS.get(unit, ())):
        return text
    number = found[1]
    lone_comma = number.count(",") == 1 and "." not in number
    whole, fraction = number.replace(",", ""), number.replace(",", ".")
    if not _THOUSANDS.fullmatch(number):
        return fraction if lone_comma else number
    if lone_comma:
        raise InputError(
            f"{name} is {number}, which could be {whole} or {fraction}; type one of those."
        )
    return whole


def large_number(text: str, name: str) -> float:
    """As results print one, or as players write it.

    >>> [large_number(text, "--rf") for text in ("421 million", "1.5B", "60M", "64,000,000", "1e9")]
    [421000000.0, 1500000000.0, 60000000.0, 64000000.0, 1000000000.0]
    """
    found = _NUMBER.fullmatch(text.strip().replace("_", ""))
    if found and (scale := _SCALES.get(found[2].lower())):
        number = plain_number(found[1], "", name)
        with suppress(ValueError):
            return float(number) * scale
    raise InputError(f"{name} is {text!r}; use a number such as 64000000 or 64M.")


def plain_colour(text: str) -> str:
    """
    >>> plain_colour("#00ff00"), plain_colour("#0f0"), plain_colour("green")
    ('0x00ff00', '0x00ff00', 'green')
    """
    found = _COLOUR.fullmatch(text)
    if not found:
        return text
    digits = found[1]
    return "0x" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))
