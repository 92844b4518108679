"""Seeds that depend on what they are for, never on when they were asked for."""

import hashlib


def derive_seed(*parts: object) -> int:
    """A seed that is a stable hash of `parts`, which are strings and numbers. Its 31 bits suit every provider."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=4).digest()) >> 1
