"""Seeds that depend on what they are for, never on when they were asked for."""

import hashlib


def derive_seed(*parts: object) -> int:
    """A 31-bit seed, which every provider accepts, from strings and numbers."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=4).digest()) >> 1
