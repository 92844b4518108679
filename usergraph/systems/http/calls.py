"""A turn's tool calls, put together from their pieces, without those of earlier turns."""

from collections.abc import Iterable, Iterator
from typing import Any

from usergraph.systems.http.paths import is_given
from usergraph.systems.http.streams import parse_json_or_text

Call = dict[str, Any]
_ARGUMENT_KEYS = ("arguments", "args", "kwargs", "input", "parameters")


class CallLog:
    """One dialogue's tool calls so far, by which a turn's new calls are told from repeated ones."""

    def __init__(self) -> None:
        self._earlier: dict[str, Call] = {}
        self._last_turn: list[Any] = []

    def new_calls(self, pieces: Iterable[Any]) -> list[Any]:
        """This turn's tool calls, built from `pieces`: whole calls, or streamed fragments joined by `id` or `index`.

        A call with an id is left out if the last turn had the very same one. A result without a name completes the
        earlier turn's call with its id. The calls are remembered for later turns.
        """
        calls: list[Any] = []
        known: dict[tuple[str, str], Call] = {}
        for piece in map(_normalise_piece, pieces):
            if not isinstance(piece, dict):
                calls.append(piece)
                continue
            keys = [(key, str(piece[key])) for key in ("id", "index") if piece.get(key) not in (None, "")]
            is_fragment = not piece["name"] and isinstance(piece["arguments"], str)
            last = calls[-1] if is_fragment and calls and isinstance(calls[-1], dict) else None
            call = known.get(keys[0]) if keys else last
            if call is None or not _is_continuation(call, piece):
                # A result may come a turn after its call.
                calls.append(call := {} if piece.get("name") else dict(self._earlier.get(str(piece.get("id")), {})))
            _merge_piece(call, piece)
            known |= dict.fromkeys(keys, call)
        new = [call for call in calls if not (_has_id(call) and call in self._last_turn)]
        self._last_turn = calls
        self._earlier |= {str(call["id"]): call for call in calls if _has_id(call)}
        return new


def pieces_in(found: Any, *, is_reshaped: bool) -> Iterator[Any]:
    """Yield the fragments of tool calls in what a path found, flattening nested lists and skipping None and False.

    With `is_reshaped`, nulls and an empty `error` are dropped from each, since a path that builds objects leaves them.
    """
    if isinstance(found, list):
        for item in found:
            yield from pieces_in(item, is_reshaped=is_reshaped)
    elif isinstance(found, dict) and is_reshaped:
        piece = {key: value for key, value in found.items() if value is not None and (key != "error" or value)}
        yield from [piece] if piece else []
    elif is_given(found):
        yield found


def _has_id(call: Any) -> bool:
    """Whether `call` is a dict with an `id` that is neither None nor ""."""
    return isinstance(call, dict) and call.get("id") not in (None, "")


def _normalise_piece(piece: Any) -> Any:
    """The piece with top-level `name` and `arguments`, from OpenAI's `function` or any other spelling."""
    if not isinstance(piece, dict):
        return piece
    inner = piece["function"] if isinstance(piece.get("function"), dict) else piece
    rest = {key: value for key, value in piece.items() if key not in ("function", *_ARGUMENT_KEYS)}
    return rest | {"name": inner.get("name"), "arguments": next(filter(None, map(inner.get, _ARGUMENT_KEYS)), None)}


def _whole_arguments(call: Call) -> Any:
    """The call's arguments as a dict, or None while they are missing or only a fragment of JSON."""
    arguments = (
        parse_json_or_text(call["arguments"]) if isinstance(call.get("arguments"), str) else call.get("arguments")
    )
    return arguments if isinstance(arguments, dict) else None


def _is_continuation(call: Call, piece: Call) -> bool:
    """Whether `piece` is more of `call`, and not a new call. Some servers give every call the same id or index.

    It is if either has no name. With the same name, it is if the call's arguments are still incomplete, or if the piece
    has an id and does not bring other whole arguments than those that the call already has.
    """
    if not piece["name"] or not call.get("name"):
        return True
    if piece["name"] != call["name"]:
        return False
    so_far = _whole_arguments(call)
    return so_far is None or (_has_id(piece) and (not so_far or _whole_arguments(piece) in (None, so_far)))


def _merge_piece(call: Call, piece: Call) -> None:
    """Merge `piece` into `call`. Text is appended to the arguments, unless it comes with the name and is whole."""
    so_far, more = call.get("arguments"), piece["arguments"]
    is_restated = piece["name"] and _whole_arguments(piece) is not None
    if isinstance(so_far, str) and isinstance(more, str) and not is_restated:
        piece = piece | {"arguments": so_far + more}
    call |= {key: value for key, value in piece.items() if key not in call or value not in (None, "")}
    call.pop("index", None)
