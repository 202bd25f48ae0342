"""BND3 and BND4: named files in one block."""

import struct
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from arcshot.errors import InputError
from arcshot.souls.formats.limits import BINDER_ENTRIES
from arcshot.souls.formats.reading import damaged, text_at, unpack

MAGICS = (b"BND3", b"BND4")
ALIGNMENT = 16
LONGEST_PATH = 260
# The usual format byte, in either bit order, and an entry's compression flag in that order.
COMPRESSED_FLAGS = {0x2E: 0x01, 0x74: 0x80}


class Entry(NamedTuple):
    path: str
    name: str  # without its directories, which differ between patches
    record: int  # where its record starts
    flags: int
    offset: int
    size: int


class _Records(NamedTuple):
    """Where one kind of binder keeps things. Places count from the start of a record."""

    first: int
    stride: int
    size_form: str
    size_at: int
    unpacked_size_at: int
    offset_at: int
    id_at: int
    name_at: int
    count_at: int  # this and the next are in the header
    names_end_at: int


_BND3 = _Records(
    32, 24, "I", 4, 20, offset_at=8, id_at=12, name_at=16, count_at=16, names_end_at=20
)
_BND4 = _Records(
    64, 36, "Q", 8, 16, offset_at=24, id_at=28, name_at=32, count_at=12, names_end_at=40
)
_HASHES_AT = 0x38  # in a BND4's header


class Binder:
    def __init__(self, data: bytes) -> None:
        self.data = data
        if data.startswith(b"BND3"):
            version, form, big = unpack("4x8sBB18x", data, 0, "the binder's header")
            self._records, wide = _BND3, False
        else:
            big, version, wide, form = unpack("9xB14x8s16xBB14x", data, 0, "the binder's header")
            self._records = _BND4
        if form not in COMPRESSED_FLAGS:
            raise InputError("it is a binder of another kind; open the game's param archive.")
        self._compressed = COMPRESSED_FLAGS[form]
        self._order = ">" if big else "<"
        self.version = text_at(version, 0, "ascii", 8)
        total = self._number("I", self._records.count_at)
        if total > BINDER_ENTRIES:
            raise InputError(f"it claims {total:,} tables, over the limit of {BINDER_ENTRIES:,}.")
        self._encoding = ("utf-16-be" if big else "utf-16-le") if wide else "cp932"
        self.entries = [self._entry(index, self._encoding) for index in range(total)]
        self._by_name = {entry.name.lower(): entry for entry in reversed(self.entries)}
        files = (entry.name.rpartition(".") for entry in self.entries)
        self.table_names = [name for name, _, suffix in files if suffix.lower() == "param"]

    def _number(self, form: str, at: int) -> int:
        return int(unpack(self._order + form, self.data, at, "the binder's index")[0])

    def _entry(self, index: int, encoding: str) -> Entry:
        records = self._records
        at = records.first + index * records.stride
        path = text_at(self.data, self._number("I", at + records.name_at), encoding, LONGEST_PATH)
        entry = Entry(
            path,
            name=path.replace("/", "\\").rpartition("\\")[2],
            record=at,
            flags=self._number("B", at),
            offset=self._number("I", at + records.offset_at),
            size=self._number(records.size_form, at + records.size_at),
        )
        if entry.size and entry.offset + entry.size > len(self.data):
            raise damaged("a table runs past the end of the binder")
        return entry

    def find(self, name: str) -> Entry | None:
        return self._by_name.get(f"{name}.param".lower())

    def read(self, entry: Entry) -> bytes:
        if entry.flags & self._compressed:
            raise InputError("its tables are compressed one by one; unpack it with WitchyBND.")
        return self.data[entry.offset : entry.offset + entry.size]

    def replaced(self, contents: Mapping[Entry, bytes]) -> bytes:
        """The binder with new contents for some entries, and every other byte kept."""
        data = bytearray(self.data)
        # From the back, so that the offsets still to be used stay true.
        for entry in sorted(contents, key=lambda entry: -entry.offset):
            self._splice(data, entry, contents[entry])
        return bytes(data)

    def _splice(self, data: bytearray, entry: Entry, content: bytes) -> None:
        records, order = self._records, self._order
        end = entry.offset + entry.size
        others = [other for other in self.entries if other != entry]
        if entry.offset < records.first + len(self.entries) * records.stride or any(
            other.size and other.offset < end and entry.offset < other.offset + other.size
            for other in others
        ):
            raise damaged("its tables overlap")
        if len(content) == entry.size:
            data[entry.offset : end] = content
            return
        later = [other for other in others if other.offset >= end]
        following = [other.offset for other in later if other.size]
        stop = min(following, default=end)
        padding = (stop - entry.offset - len(content)) % ALIGNMENT if following else 0
        data[entry.offset : stop] = content + bytes(padding)
        shift = entry.offset + len(content) + padding - stop
        for place in (records.size_at, records.unpacked_size_at):
            struct.pack_into(order + records.size_form, data, entry.record + place, len(content))
        for other in later:
            at = other.record + records.offset_at
            (offset,) = struct.unpack_from(order + "I", data, at)
            struct.pack_into(order + "I", data, at, (offset + shift) % 2**32)

    def rebuilt(self, files: Mapping[str, bytes | None]) -> bytes:
        """The binder with files added, replaced or, for None, removed. They go by `Entry.name`."""
        records, order = self._records, self._order
        members = self._members(files)
        data = bytearray(self.data[: records.first] + b"".join(record for record, _, _ in members))
        places = range(records.first, len(data), records.stride)
        for at, (_, path, _) in zip(places, members, strict=True):
            struct.pack_into(order + "I", data, at + records.name_at, len(data))
            data += (path + "\0").encode(self._encoding, "replace")
        if records is _BND4 and self._number("Q", _HASHES_AT):
            data += bytes(-len(data) % 8)
            struct.pack_into(order + "Q", data, _HASHES_AT, len(data))
            data += _hash_table([path for _, path, _ in members], len(data), order)
        struct.pack_into(order + "I", data, records.count_at, len(members))
        if self._number(records.size_form, records.names_end_at):
            struct.pack_into(order + records.size_form, data, records.names_end_at, len(data))
        for at, (_, _, content) in zip(places, members, strict=True):
            if content:
                data += bytes(-len(data) % ALIGNMENT)
            struct.pack_into(order + "I", data, at + records.offset_at, len(data))
            for place in (records.size_at, records.unpacked_size_at):
                struct.pack_into(order + records.size_form, data, at + place, len(content))
            data += content
        return bytes(data)

    def _members(self, files: Mapping[str, bytes | None]) -> list[tuple[bytes, str, bytes]]:
        """Each entry's record, path and content. New ones follow the last, in its folder."""
        records, members = self._records, []
        waiting = {name.lower(): (name, content) for name, content in files.items()}
        for entry in self.entries:
            _, content = waiting.pop(entry.name.lower(), ("", self.read(entry)))
            if content is not None:
                stored = self.data[entry.record : entry.record + records.stride]
                members.append((stored, entry.path, content))
        last = self.entries[-1]
        ids = count(1 + max(self._number("i", old.record + records.id_at) for old in self.entries))
        for name, content in waiting.values():
            if content is not None:
                record = bytearray(self.data[last.record : last.record + records.stride])
                struct.pack_into(self._order + "I", record, records.id_at, next(ids))
                members.append((bytes(record), last.path.removesuffix(last.name) + name, content))
        return members


def _hash_table(paths: list[str], at: int, order: str) -> bytes:
    """What the game finds an entry by."""
    primes = (n for n in count(max(len(paths) // 7, 2)) if all(n % d for d in range(2, n)))
    buckets: list[list[tuple[int, int]]] = [[] for _ in range(next(primes))]
    for index, path in enumerate(paths):
        code = 0
        for letter in "/" + path.lower().replace("\\", "/").removeprefix("/"):
            code = (37 * code + ord(letter)) % 2**32
        buckets[code % len(buckets)].append((code, index))
    spans, hashes = b"", b""
    for bucket in buckets:
        spans += struct.pack(order + "II", len(bucket), len(hashes) // 8)
        hashes += b"".join(struct.pack(order + "II", *pair) for pair in sorted(bucket))
    header = struct.pack(order + "QI4B", at + 16 + len(spans), len(buckets), 16, 8, 8, 0)
    return header + spans + hashes


def new_binder(files: Mapping[str, bytes]) -> bytes:
    """A little-endian BND3 of these paths and contents."""
    names_at = _BND3.first + _BND3.stride * len(files)
    names = b"".join(path.encode("cp932") + b"\0" for path in files)
    header = struct.pack("<4s8sB3xII8x", b"BND3", b"", 0x74, len(files), names_at + len(names))
    records, body = b"", names
    for number, (path, content) in enumerate(files.items()):
        body += bytes(-(names_at + len(body)) % ALIGNMENT)
        name_at = names_at + names.index(path.encode("cp932") + b"\0")
        size, offset = len(content), names_at + len(body)
        records += struct.pack("<B3xIIiII", 0x40, size, offset, number, name_at, size)
        body += content
    return header + records + body
