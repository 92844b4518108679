"""MultiWOZ's labelled turns, in our names. A user's turn has the state after it."""

from collections.abc import Iterator, Mapping
from typing import Any

from usergraph.multiwoz.names import from_corpus, from_database, from_unified
from usergraph.multiwoz.nlu.loading import SPEAKERS
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE, Turn
from usergraph.support.detokenise import detokenise

_UNSET = ("", "not mentioned", "none")
_INDIFFERENT = ("dont care", "don't care", "do n't care", "do nt care")


def labelled_multiwoz(data: Any) -> Iterator[list[Turn]]:
    """The labelled turns of each dialogue in a MultiWOZ file's `data`, in the original or the unified format.

    If unified data has a test split, only that is used.
    """
    if isinstance(data, dict):
        return (_from_original_log(dialogue["log"]) for dialogue in data.values())
    return (
        list(map(_from_unified_turn, d["turns"])) for d in [d for d in data if d.get("data_split") == "test"] or data
    )


def labelled_acts(turn: Mapping[str, Any]) -> list[Act]:
    """The acts in the `dialog_act` of a turn in the original format, in our names."""
    named = ((name.split("-"), pair) for name, pairs in turn.get("dialog_act", {}).items() for pair in pairs)
    return [from_corpus(intent, domain, slot, _normalise_value(value)) for (domain, intent), (slot, value) in named]


def _from_original_log(log: list[dict[str, Any]]) -> list[Turn]:
    """The turns of a dialogue's `log` in the original format. A user's turn gets the state stored with the reply."""
    turns = []
    for place, turn in enumerate(log):
        kept = log[place + 1]["metadata"] if place % 2 == 0 and place + 1 < len(log) else None
        state = kept and _filled_state({domain: parts["semi"] | parts["book"] for domain, parts in kept.items()})
        turns.append(
            Turn(speaker=SPEAKERS[place % 2], text=detokenise(turn["text"]), acts=labelled_acts(turn), state=state)
        )
    return turns


def _from_unified_turn(turn: Mapping[str, Any]) -> Turn:
    """A turn in the unified format as our `Turn`, with its acts and any state."""
    acts = [
        from_corpus(act["intent"], act["domain"], "", "")._replace(
            slot=(slot := from_unified(act["domain"], act["slot"])),
            value=_normalise_value(
                act.get("value", "yes" * (slot in ("parking", "internet") and act["intent"] != "request"))
            ),
        )
        for group in turn["dialogue_acts"].values()
        for act in group
    ]
    state = _filled_state(turn["state"]) if "state" in turn else None
    return Turn(speaker=turn["speaker"], text=turn["utterance"], acts=acts, state=state)


def _filled_state(domains: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, str]]:
    """The slots of a labelled state that are filled, by domain, with our slot names and normalised values.

    A domain with none stays, as an empty dict.
    """
    return {
        domain: {
            from_database(from_unified(domain, slot)): _normalise_value(value)
            for slot, value in slots.items()
            if isinstance(value, str) and value not in _UNSET
        }
        for domain, slots in domains.items()
    }


def _normalise_value(value: str) -> str:
    """The value trimmed and in lower case, with each spelling of "don't care" as `DONT_CARE`."""
    return DONT_CARE if value.lower().strip() in _INDIFFERENT else value.lower().strip()
