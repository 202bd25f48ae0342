"""How large input may be. The largest shipped archive unpacks to 53 MiB."""

from pathlib import Path

from arcshot.errors import InputError

MIB = 1 << 20
ARCHIVE_BYTES = 256 * MIB  # packed or unpacked
TEXT_BYTES = 64 * MIB  # a CSV file or a name list
DEFINITION_BYTES = 8 * MIB
BINDER_ENTRIES = 4096
ROWS = 65535  # a PARAM counts its rows in 16 bits
COLUMNS = 1024  # the widest definition has 425 fields
NAME_CHARACTERS = 1000

_OTHER_FORMATS = {
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "it is a workbook; save its sheet as CSV in UTF-8."),
    **dict.fromkeys((".zip", ".7z", ".rar"), "it is a packed download; extract it first."),
    ".toml": "it is TOML, which has no rows; give kinds to fire, range, solve or view.",
}


def require_within(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} {size / MIB:,.0f} MiB, over the limit of {limit // MIB} MiB.")


def read_limited(path: Path, limit: int, *, any_suffix: bool = False) -> bytes:
    if not any_suffix and (way_round := _OTHER_FORMATS.get(path.suffix.lower())):
        raise InputError(way_round)
    try:
        size = path.stat().st_size
        require_within(size, limit, "the file is")
        with path.open("rb") as file:
            data = file.read(size or limit + 1)  # a pipe's size is 0
    except FileNotFoundError:
        raise InputError("there is no such file.") from None
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}.") from None
    require_within(len(data), limit, "the file is at least")
    return data


def decode_text(data: bytes) -> str:
    require_within(len(data), TEXT_BYTES, "the text is")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8 text; save the file as UTF-8.") from None
    if "\0" in text:
        raise InputError("it is not UTF-8 text; save the file as UTF-8.")
    return text
