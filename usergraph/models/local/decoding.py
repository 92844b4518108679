"""A local model's decoding options, with one call's laid over them."""

from typing import NamedTuple

from usergraph.models.options import Sampling

_CANDIDATES, _MOST_CANDIDATES = 4, 64


class Decoding(NamedTuple):
    """Decoding options: contrastive search among `top_k` candidates if `penalty_alpha` is above 0, or else sampling."""

    temperature: float = 0.7
    top_k: int = 50
    top_p: float = 0.95
    repetition_penalty: float = 1.0
    penalty_alpha: float = 0.0

    def changed(self, options: Sampling) -> "Decoding":
        """A copy with the `options` that are set. If they conflict, a `ValueError` that starts with the option.

        Turning contrastive search on sets the temperature to 0 and, unless it is given, `top_k` to 4.
        """
        starts_search = options.penalty_alpha and not self.penalty_alpha
        search = {"temperature": 0.0, "top_k": _CANDIDATES} if starts_search else {}
        changed = self._replace(**(search | options.given))  # type: ignore[arg-type]
        if changed.penalty_alpha and (options.temperature or options.top_p):
            name = "temperature" if options.temperature else "top_p"
            raise ValueError(f"{name}: contrastive search does not sample. Leave it out, or set penalty_alpha to 0.")
        if changed.penalty_alpha and not 2 <= changed.top_k <= _MOST_CANDIDATES:
            raise ValueError(f"top_k: contrastive search takes 2 to {_MOST_CANDIDATES} candidates.")
        return changed
