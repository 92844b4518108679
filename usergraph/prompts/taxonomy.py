"""The TELeR-RESPONDeR label of a prompt."""

from collections.abc import Iterable, Mapping

Features = Mapping[str, int]
"""Any of: level, role; reasoning, ensemble, justification, planning, notation, demonstrations, retrieval."""

_FORM = (
    "T=N,E={expression},Le={level},R1={role} - "
    "R2={reasoning},E={ensemble},S={justification},P={planning},ON={notation},De={demonstrations},R3={retrieval}"
)


class _ZeroDefaultDict(dict[str, object]):
    """A dict that gives 0 for a missing key."""

    def __missing__(self, key: str) -> int:
        return 0


def merge_features(parts: Iterable[Features]) -> dict[str, int]:
    """Each feature at the highest value that any of `parts` gives it."""
    features: dict[str, int] = {}
    for part in parts:
        features |= {name: max(value, features.get(name, 0)) for name, value in part.items()}
    return features


def taxonomy_label(features: Features) -> str | None:
    """The TELeR-RESPONDeR label for `features`, in which a missing one is 0. None if they have no `level`.

    That is so for a strategy whose prompt does not come from the builder, of which nothing is known.
    """
    if "level" not in features:
        return None
    return _FORM.format_map(_ZeroDefaultDict(features, expression="I" if features["level"] else 0))
