"""What Numba would compile to something other than the Python says is refused, with its line."""

import re
from pathlib import Path

import pytest

from arcshot.engine.compiler.checking.program import check_program
from arcshot.engine.compiler.checking.values import DialectError

# Bodies of a kernel of `given: Inputs`. The last line is at fault. " / " starts a line.
BODIES = {
    # The platform's maths
    "given.x = math.sin(given.y)": "math.sin would use the platform's maths",
    "given.x = given.y**2": "** would use the platform's maths",
    "given.x **= 0.5": "** would use the platform's maths",
    "given.x = given.y % 2.0": "no float % float",
    "given.x = given.y // 2": "no float // float",
    "given.x = round(given.y)": "cannot call round",
    "given.x = pow(given.y, 2)": "cannot call pow",
    # 64-bit floats
    "given.x = given.y * given.m": "expected float, not int. Use float()",
    "given.x += given.m": "expected float, not int",
    "given.x = given.m/2": "Use //, or float() first",
    "given.x = given.y if given.flag else given.m": "expected float, not int",
    "given.flag = given.x < given.m": "expected float, not int",
    "given.x = max(given.x, given.m)": "expected float, not int",
    "given.x = choose(given.flag, given.x, given.m)": "expected float, not int",
    "given.x = given.y * given.flag": "no float * bool",
    "given.x = 1e39": "does not fit in a 32-bit float",
    "given.x = 1e-50": "does not fit in a 32-bit float",
    "given.m = 2**63": "does not fit in 64 bits",
    # Conversions that lose something
    "given.m = given.x": "expected int, not float. Use int()",
    "given.narrow += 0.5": "expected float, not int",
    "given.m /= 2": "does not divide whole numbers",
    "given.flag = given.m": "expected bool, not int. Compare it with 0",
    "given.x = given.four[given.y]": "expected int, not float",
    "given.x = scaled(given.m)": "`value` of scaled(): expected float, not int",
    "span = Span(1.0, given.x)": "`count` of Span(): expected int, not float",
    "for step in range(given.x): pass": "expected int, not float",
    "return given.x": "expected None, not float",
    # Variables
    "total = 0 / total = given.x": "total keeps its first type: expected int, not float",
    "total = 0 / total += given.x": "Use float()",
    "part = given.part / part = given": "part keeps its first type",
    "if given.flag: size = 1.0 / given.x = size": "size may not have been set",
    "for index in range(given.m): pass / given.n = index": "index may not have been set",
    "speed = 1.0 / given.x = sped": "sped is not defined. Did you mean speed?",
    "given.x = given.m = 1": "different types",
    "low, high = given.place": "3 values cannot be unpacked into 2",
    "nothing = wipe(given.parts)": "gives nothing no value",
    # Truth
    "given.m = given.m or 5": "expected bool, not int",
    "given.flag = ~given.flag": "Use `not`",
    "given.m = given.flag + given.flag": "no bool + bool",
    "given.m = given.flag & given.m": "no bool & int",
    "if given.parts: pass": "neither true nor false",
    "if given.place: pass": "neither true nor false",
    "if given.limit: pass": "neither true nor false",
    # None
    "given.x = given.limit + 1.0": "Test it with `is None` first",
    "given.flag = given.limit == None": "Test it with `is None` first",
    "if given.limit is None: given.x = given.limit": "Test it with `is None` first",
    "if given.limit is None: return / given.limit = None / given.x = given.limit": "Test it with",
    "given.flag = given.x is None": "float is never None",
    "given.flag = given.part is given.part": "`is` only compares with None",
    # Words and names
    "given.flag = given.contact == 'spere'": 'Did you mean "sphere"?',
    "given.flag = 'spere' != given.contact": 'Did you mean "sphere"?',
    "given.flag = given.contact in ('box', 'spere')": 'Did you mean "sphere"?',
    "contact = given.contact / given.flag = contact == 'cube'": '"cube" is not one of "sphere"',
    "given.contact = 'spere'": 'Did you mean "sphere"?',
    "given.flag = given.contact < 'box'": "cannot be ordered",
    "given.flag = given.m == 'box'": 'expected int, not "box"',
    "given.flag = given.contact in 'box'": "takes a tuple of constants",
    "given.x = given.part.sise": "Part has no field sise. Did you mean size?",
    "given.part.sise = 1.0": "Part has no field sise. Did you mean size?",
    "given.x = given.place.w": "Vec has no field w",
    "given.m = Colour.BLEU": "Colour has no BLEU. Did you mean BLUE?",
    # Values and memory
    "given.place.x = 1.0": "Vec is a value. Replace all of it",
    "given.place = given.place * given.place": "expected float, not Vec",
    "given.place = 2.0 * given.place": "no float * Vec",
    "given.flag = given.place < given.place": "Vec cannot be ordered",
    "given.flag = given.part == given.part": "Part cannot be compared",
    "both = Span(1.0) + Span(2.0)": "no Span + Span",
    "given.part = given.parts[-1]": "does not count from the end",
    "given.x = given.four[4]": "index 4 is past these 4 items",
    "given.x = given.place[0]": "Vec cannot be indexed",
    "given.parts = given.parts": "cannot be copied",
    "given.part, given.parts[0] = given.parts[0], given.part": "a record is copied",
    "given.part = given": "expected Part, not Inputs",
    "append(given.parts, given.x)": "expected Part, not float",
    "resize(given.four, 2)": "takes a Buffer",
    "samples.BIG = 2": "globals are constants",
    "given.m = given.n << 64": "from 0 to 63 bits",
    "given.m = given.n // 0": "divides by zero",
    # Calls
    "given.x = scaled()": "missing a required argument",
    "given.x = scaled(1.0, 2.0, 3.0, 4.0)": "too many",
    "given.x = scaled(1.0, times=2.0)": "unexpected keyword",
    "given.x = scaled(1.0, plus=1.0, by=2.0)": "declared order: by, plus",
    "given.x = max(given.x)": "two values or more",
    "given.x = max(given.x, 1.0, key=1)": "takes no keywords",
    "given.m = code('box')": "code is not a kernel",
    "print(given.x)": "cannot call print",
    # Other syntax
    "given.x == 1.0": "do not support `given.x == 1.0`",
    "sizes = [1.0, 2.0]": "do not support `[1.0, 2.0]`",
    "given.x = scaled(*given.place)": "do not support `*given.place`",
    "for part in given.parts: pass": "loop only over range()",
    "raise ValueError": "do not support `raise ValueError`",
    "return / given.x = 1.0": "never reached",
    "assert given.sise > 0": "no field sise",
}
# Whole functions. The line of `def trial` is at fault.
DEFINITIONS = {
    "def trial(x: Any) -> Shot: return x": "expected Shot, not Any",
    "def trial() -> Block: return scratch()": "Block does not fit in scratch()",
    "def trial(x) -> float: return x": "x needs a type annotation",
    "def trial(x: float): pass": "needs a return annotation",
    "def trial(x: str) -> None: pass": "no type str",
    "def trial(*x: float) -> None: pass": "fixed number of arguments",
    "def trial(x: float) -> float:\n    if x > 0.0: return x": "without returning a value",
    "def trial(x: int) -> int: return trial(x - 1)": "cannot be recursive: trial -> trial",
    "def trial(x: Array[int]) -> int: return len(x)": "no len() of Array[int]",
    "def trial(x: Buffer[I32]) -> Buffer[int]: return x": "expected Buffer[int], not Buffer[int32]",
    "def trial(x: Buffer[int]) -> Array[int]: return x": "Use contents()",
}


def assert_refused(module, line, message):
    with pytest.raises(DialectError, match=re.escape(message)) as refusal:
        check_program([module.trial], checked=False)
    lines = Path(module.__file__).read_text(encoding="utf-8").splitlines()
    number = max(number for number, text in enumerate(lines, 1) if text.strip() == line)
    assert str(refusal.value).startswith(f"{module.__file__}:{number}: ")


@pytest.mark.parametrize(("body", "message"), BODIES.items(), ids=BODIES)
def test_body_is_refused(module_of, body, message):
    lines = body.split(" / ")
    source = "\n    ".join(["@kernel\ndef trial(given: Inputs) -> None:", *lines])
    assert_refused(module_of(source), lines[-1], message)


@pytest.mark.parametrize(("source", "message"), DEFINITIONS.items(), ids=DEFINITIONS)
def test_definition_is_refused(module_of, source, message):
    assert_refused(module_of(f"@kernel\n{source}"), source.splitlines()[0], message)


def test_the_line_is_that_of_the_fault_within_a_long_statement(module_of):
    source = """
    @kernel
    def trial(given: Inputs) -> float:
        return (
            given.x
            + given.z
        )
    """
    assert_refused(module_of(source), "+ given.z", "Inputs has no field z")
