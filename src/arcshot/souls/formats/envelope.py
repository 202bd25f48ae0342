"""The AES layer around Dark Souls III's and later games' archives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from arcshot.errors import InputError
from arcshot.souls.formats import dcx

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers import Cipher, modes

BLOCK = 16
ARMORED_CORE = "Armored Core VI"
ARMORED_CORE_REFUSAL = (
    "it is from Armored Core VI, whose bullets have other fields and rules; "
    "edit it in Smithbox instead."
)
# As published in the modding tools.
KEYS = {
    "Elden Ring": "99BFFC366A6BC8C6F5827D093602D676C42892A01C207FB024D3AF4E493FEF99",
    "Nightreign": "9A8EE90C4C01A43168A17D9D75E4A7D02107EBCF43D5ACB0554F941601B57918",
    "Dark Souls III": "647333236A6E2F385F3728727359397067353547464E3756464C232B336E2F29",
    ARMORED_CORE: "10CEED477B7CD9D7E6938E114713E787D53913B10D318EC135E4BE50504E0E10",
}


@dataclass(frozen=True)
class Envelope:
    key: bytes
    iv: bytes

    def _cipher(self) -> "Cipher[modes.CBC]":
        from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

        return Cipher(algorithms.AES(self.key), modes.CBC(self.iv))

    def decrypt(self, data: bytes) -> bytes:
        """Padding stays on: producers disagree about it, and the DCX knows its own length."""
        return self._cipher().decryptor().update(data[BLOCK:])

    def encrypt(self, packed: bytes) -> bytes:
        if dcx.method(packed) == b"ZSTD":
            packed += bytes(-len(packed) % BLOCK)  # as Smithbox does
        padding = BLOCK - len(packed) % BLOCK
        return self.iv + self._cipher().encryptor().update(packed + bytes([padding]) * padding)


def find_envelope(data: bytes) -> Envelope | None:
    """The envelope whose key turns the first block into the start of a DCX."""
    if len(data) < 2 * BLOCK:
        return None
    for game, key in KEYS.items():
        envelope = Envelope(bytes.fromhex(key), data[:BLOCK])
        if envelope.decrypt(data[: 2 * BLOCK]).startswith(dcx.MAGIC):
            if game == ARMORED_CORE:
                raise InputError(ARMORED_CORE_REFUSAL)
            return envelope
    return None
