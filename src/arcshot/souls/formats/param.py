"""PARAM: a table of fixed-size rows, each with an id and a name."""

import struct
from functools import cached_property
from itertools import accumulate

import numpy as np

from arcshot.errors import InputError
from arcshot.souls.formats.limits import NAME_CHARACTERS
from arcshot.souls.formats.reading import damaged, text_at, unpack
from arcshot.souls.formats.rows import NEW, Integers, RowBytes, Rows

SHORT_HEADER, LONG_HEADER = 48, 64
MARKS_AT = 0x2C  # byte order, two bytes of flags, and one of unknown use
# Flags at 2D.
WIDE_START, WIDE_RECORDS, TYPE_BY_OFFSET = 0x03, 0x04, 0x80


class Header:
    """What can be known of a table before its row size is."""

    def __init__(self, stored: bytes) -> None:
        self.stored = stored
        (self.marks,) = unpack("4s", stored, MARKS_AT, "a table's header")
        self.order = ">" if self.marks[0] else "<"
        self.flags = self.marks[1]
        self.wide = bool(self.flags & WIDE_RECORDS)
        long = self.wide or self.flags & WIDE_START == WIDE_START
        self.size = LONG_HEADER if long else SHORT_HEADER
        self.version, self.count, self.type_at = struct.unpack_from(self.order + "HH4xQ", stored, 8)
        if not self.flags & TYPE_BY_OFFSET:
            self.type_at = 0x0C
        longest = 128 if self.flags & TYPE_BY_OFFSET else 32
        self.type = text_at(stored, min(self.type_at, len(stored)), "ascii", longest).strip()

    @property
    def encoding(self) -> str:
        if self.marks[2] & 1:
            return "utf-16-be" if self.order == ">" else "utf-16-le"
        return "cp932"

    @cached_property
    def records(self) -> np.ndarray:
        if self.wide:
            parts = [("id", "i4"), ("spare", "u4"), ("data", "u8"), ("name", "u8")]
        else:
            parts = [("id", "i4"), ("data", "u4"), ("name", "u4")]
        record = np.dtype([(name, self.order + form) for name, form in parts])
        if self.size + self.count * record.itemsize > len(self.stored):
            raise damaged("a table's list of rows is incomplete")
        return np.frombuffer(self.stored, record, self.count, self.size)

    @property
    def rows_at(self) -> int:
        return int(self.records["data"][0]) if self.count else self.size

    @property
    def row_size(self) -> int | None:
        """It is not stored, so it takes two rows to measure."""
        return int(self.records["data"][1]) - self.rows_at if self.count > 1 else None

    @property
    def room(self) -> int:
        """The most bytes that a lone row can have."""
        ends = [self.type_at, *self.records["name"][:1].tolist(), len(self.stored)]
        return int(min((end for end in ends if end > self.rows_at), default=0)) - self.rows_at

    def require_whole_strings(self) -> None:
        """A loose table has no length of its own, so only its strings show where it was cut."""
        last = max(self.type_at, int(self.records["name"].max(initial=0)))
        end = b"\0" if last == self.type_at else "\0".encode(self.encoding)
        if (self.flags & TYPE_BY_OFFSET and self.type_at < self.rows_at) or (
            last > self.rows_at and not self.stored[last:].endswith(end)
        ):
            raise damaged("the table's names are incomplete")


class Param:
    def __init__(self, stored: bytes, row_size: int) -> None:
        self.header = header = Header(stored)
        self._records_end = header.size + header.records.nbytes
        self._rows_end = header.rows_at + header.count * row_size
        if row_size < 1 or header.rows_at < self._records_end or self._rows_end > len(stored):
            raise damaged("a table's rows lie outside it")
        expected = header.rows_at + row_size * np.arange(header.count)
        if not np.array_equal(header.records["data"], expected):
            raise damaged("a table's rows do not follow one another")
        self._row_size = row_size
        self.ids: Integers = header.records["id"].astype(np.int64)

    def __reduce__(self) -> tuple[type["Param"], tuple[bytes, int]]:
        return Param, (self.header.stored, self._row_size)

    @property
    def data(self) -> RowBytes:
        rows = memoryview(self.header.stored)[self.header.rows_at : self._rows_end]
        return np.frombuffer(rows, np.uint8).reshape(-1, self._row_size)

    def _text(self, offset: int) -> str | None:
        stored, encoding = self.header.stored, self.header.encoding
        return (
            text_at(stored, offset, encoding, NAME_CHARACTERS) if 0 < offset < len(stored) else None
        )

    def name_at(self, index: int) -> str | None:
        return self._text(int(self.header.records["name"][index]))

    @cached_property
    def names(self) -> list[str | None]:
        offsets = self.header.records["name"].tolist()
        distinct = set(offsets)
        texts = self._texts_from(min(distinct - {0})) if len(distinct) > 2 else {}
        texts |= {offset: self._text(offset) for offset in distinct - texts.keys()}
        return list(map(texts.__getitem__, offsets))

    def _texts_from(self, start: int) -> dict[int, str | None]:
        """By offset, the strings that follow one another from `start`, decoded at one go."""
        block, encoding = self.header.stored[start:], self.header.encoding
        text = block.decode(encoding, "replace")
        if not encoding.startswith("utf-16") or len(text) != len(block) // 2:
            return {}  # not every character has two bytes
        texts = text.split("\0")
        offsets = accumulate((2 * len(text) + 2 for text in texts), initial=start)
        pairs = zip(offsets, texts[:-1], strict=False)
        return {offset: text[:NAME_CHARACTERS] for offset, text in pairs}

    def encode(self, rows: Rows) -> bytes:
        header = self.header
        gap = header.stored[self._records_end : header.rows_at]
        records = np.zeros(len(rows.ids), header.records.dtype)
        kept = rows.origins != NEW
        records[kept] = header.records[rows.origins[kept]]
        rows_at = header.size + records.nbytes + len(gap)
        rows_end = rows_at + rows.data.size
        records["id"] = rows.ids
        records["data"] = rows_at + self._row_size * np.arange(len(records))
        strings = self._place_names(rows, records, rows_end)
        start = self._moved_header(len(records), rows_at, rows_end)
        return b"".join([start, records.tobytes(), gap, rows.data.tobytes(), strings])

    def _place_names(self, rows: Rows, records: np.ndarray, rows_end: int) -> bytes:
        """Point the records at their names. Old strings stay as one block; new ones follow it."""
        stored, encoding = self.header.stored, self.header.encoding
        strings = bytearray(stored[self._rows_end :])
        offsets = records["name"].tolist()
        placed: dict[str | None, int] = {None: 0}
        past_the_end = []
        for index, (name, origin) in enumerate(zip(rows.names, rows.origins.tolist(), strict=True)):
            if origin != NEW and name == self.names[origin]:
                if offsets[index] >= len(stored):
                    past_the_end.append(index)
                elif offsets[index] >= self._rows_end:
                    offsets[index] += rows_end - self._rows_end
                continue
            if name is not None and name not in placed:
                if len(placed) == 1:
                    strings += bytes(4)  # soulstruct can leave the last name without its end
                strings += bytes((rows_end + len(strings)) % 2)
                placed[name] = rows_end + len(strings)
                strings += encode_name(name, encoding)
            offsets[index] = placed[name]
        records["name"] = offsets
        if rows_end + len(strings) > len(stored):
            records["name"][past_the_end] = 0  # these have no name, and must not gain one
        return bytes(strings)

    def _moved_header(self, count: int, rows_at: int, rows_end: int) -> bytes:
        header = self.header
        start = bytearray(header.stored[: header.size])

        def add(form: str, at: int, amount: int) -> None:
            (old,) = struct.unpack_from(header.order + form, start, at)
            new = (old + amount) % 256 ** struct.calcsize(form)
            struct.pack_into(header.order + form, start, at, new)

        add("H", 0x0A, count - header.count)
        add("I", 0x00, rows_end - self._rows_end)
        if header.flags & TYPE_BY_OFFSET:
            add("Q", 0x10, rows_end - self._rows_end)
        if header.size == SHORT_HEADER:
            add("H", 0x04, rows_at - header.rows_at)
        else:
            add("Q" if header.wide else "I", 0x30, rows_at - header.rows_at)
        return bytes(start)


def encode_name(name: str, encoding: str) -> bytes:
    try:
        return (name + "\0").encode(encoding)
    except UnicodeEncodeError as error:
        raise InputError(
            f"this game's files cannot hold {name[error.start]!r} in a row name; leave it out."
        ) from None


def empty_param(type_name: str, version: int, marks: bytes) -> bytes:
    """A table without rows, of the form that `marks` describes."""
    order = ">" if marks[0] else "<"
    name = type_name.encode("ascii")
    if not marks[1] & WIDE_RECORDS:
        size = SHORT_HEADER
        return struct.pack(order + "IH2xH2x32s4s", size, size, version, name, marks)
    size, strings = LONG_HEADER, b""
    if marks[1] & TYPE_BY_OFFSET:
        name, strings = struct.pack(order + "4xQ", size), name + b"\0"
    return struct.pack(order + "I4xH2x32s4sQ8x", size, version, name, marks, size) + strings
