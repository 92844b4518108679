"""The TELeR-RESPONDeR label of a prompt."""

from collections.abc import Iterable, Mapping

Features = Mapping[str, int]
"""Any of: level, role; reasoning, ensemble, justification, planning, notation, demonstrations, retrieval."""

_FORM = (
    "T=N,E={expression},Le={level},R1={role} - "
    "R2={reasoning},E={ensemble},S={justification},P={planning},ON={notation},De={demonstrations},R3={retrieval}"
)


class _Zeros(dict[str, object]):
    def __missing__(self, key: str) -> int:
        return 0


def merged(parts: Iterable[Features]) -> dict[str, int]:
    """A strategy has each feature to the highest degree that any of its parts has it."""
    features: dict[str, int] = {}
    for part in parts:
        features |= {name: max(value, features.get(name, 0)) for name, value in part.items()}
    return features


def label(features: Features) -> str | None:
    """None for a strategy whose prompt does not come from the builder, since nothing is known of it."""
    if "level" not in features:
        return None
    return _FORM.format_map(_Zeros(features, expression="I" if features["level"] else 0))
