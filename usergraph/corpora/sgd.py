"""Schema-Guided Dialogue: its schemas, and its dialogues. It records no goals, so each is what the user asked for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from usergraph.schema.act import Act
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal
from usergraph.transcripts.transcript import Transcript, alternating_turns

_YES_OR_NO = {"True": "yes", "False": "no"}


def sgd_ontology(services: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The plain data of an `Ontology` for SGD's services. Those of one kind (Hotels_1, Hotels_4) are one domain."""
    domains: dict[str, Any] = {}
    for service in services:
        domain = domains.setdefault(sgd_domain(service["service_name"]), {"slots": {}, "booking": [], "intents": {}})
        for intent in service["intents"]:
            required, optional = (list(map(name_in_words, intent[key])) for key in ("required_slots", "optional_slots"))
            # Where two services have the intent, it requires what both do.
            known = domain["intents"].get(name_in_words(intent["name"]), {"required": required, "optional": []})
            domain["intents"][name_in_words(intent["name"])] = {
                "required": [slot for slot in required if slot in known["required"]],
                "optional": list(dict.fromkeys([*known["required"], *known["optional"], *required, *optional])),
                "transaction": intent["is_transactional"],
            }
        taken = {slot: i for i in service["intents"] for slot in (*i["required_slots"], *i["optional_slots"])}
        searched = {s for i in service["intents"] if not i["is_transactional"] for s in i["required_slots"]}
        domain["booking"] += [
            name_in_words(s) for s, intent in taken.items() if intent["is_transactional"] and s not in searched
        ]
        for slot in service["slots"]:
            known = domain["slots"].setdefault(name_in_words(slot["name"]), {"values": [], "informable": False})
            known["values"] += [_YES_OR_NO.get(value, value) for value in slot["possible_values"]]
            known["informable"] |= slot["name"] in taken
    return {"domains": domains}


def read_sgd(dialogues: list[dict[str, Any]]) -> Iterator[Transcript]:
    """A transcript for each SGD dialogue: its text without labels, and a goal derived from what the user asked for."""
    for dialogue in dialogues:
        goal = Goal.model_validate({"id": dialogue["dialogue_id"], "tasks": _derive_tasks(dialogue["turns"])})
        texts = [turn["utterance"] for turn in dialogue["turns"]]
        yield Transcript(goal, alternating_turns(texts, dialogue["turns"][0]["speaker"]))


def labelled_sgd(dialogues: list[dict[str, Any]]) -> Iterator[list[Turn]]:
    """The turns of each SGD dialogue, with the corpus's labels: acts, state and service calls.

    A user's turn has the state after it, `{domain: {slot: [spellings]}}` of every service so far. Its `details` hold
    its `intent` and the slots `requested`. The system's calls are `{name, domain, arguments, result}`, where each
    argument is a list of spellings too, and the result a list of rows.
    """
    for dialogue in dialogues:
        turns, state = [], dict[str, Any]()
        for turn in dialogue["turns"]:
            acts, details, calls = [], None, []
            for frame in turn["frames"]:
                domain = sgd_domain(frame["service"])
                acts += [
                    Act(act["act"].lower(), domain, name_in_words(act["slot"]), _YES_OR_NO.get(value, value))
                    for act in frame["actions"]
                    for value in act["values"] or [""]
                ]
                if "state" in frame:
                    held = frame["state"]["slot_values"]
                    state = state | {domain: {name_in_words(s): [_YES_OR_NO.get(v, v) for v in held[s]] for s in held}}
                    intent, asked = frame["state"]["active_intent"], frame["state"]["requested_slots"]
                    details = {"intent": name_in_words(intent), "requested": list(map(name_in_words, asked))}
                if call := frame.get("service_call"):
                    spelt = state.get(domain, {})
                    given = {
                        name_in_words(slot): _YES_OR_NO.get(value, value) for slot, value in call["parameters"].items()
                    }
                    arguments = {slot: [value, *spelt.get(slot, [])] for slot, value in given.items()}
                    rows = frame.get("service_results", [])
                    result = [
                        {name_in_words(s): _YES_OR_NO.get(value, value) for s, value in row.items()} for row in rows
                    ]
                    name = name_in_words(call["method"])
                    calls.append({"name": name, "domain": domain, "arguments": arguments, "result": result})
            is_user = turn["speaker"] == "USER"
            said = {"speaker": "user" if is_user else "system", "text": turn["utterance"], "acts": acts}
            turns.append(Turn(**said, state=state if is_user else None, details=details, tool_calls=calls or None))
        yield turns


def _derive_tasks(turns: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The plain data of the tasks that the user pursued in an SGD dialogue, in order.

    A search and the transaction that follows it are one task. Of the values that the user gave, the last count.
    """
    tasks: list[dict[str, Any]] = []
    for turn in turns:
        for frame in turn["frames"]:
            domain, acts = sgd_domain(frame["service"]), frame["actions"]
            intent = name_in_words(frame.get("state", {}).get("active_intent", "NONE"))
            task = next((task for task in reversed(tasks) if task["domain"] == domain), None)
            is_declined = any(act["act"] == "NEGATE_INTENT" for act in acts)
            if turn["speaker"] == "USER" and intent != "none" and not is_declined:
                is_renewed = any(act["act"] in ("INFORM_INTENT", "AFFIRM_INTENT") for act in acts)
                if task is None or (task.get("done") and is_renewed):
                    tasks.append(task := {"domain": domain, "intent": intent, "said": {}, "requests": []})
                task["last"] = intent
            if task is not None:
                _record_frame(task, turn["speaker"], frame)
    return [_task_from_notes(task) for task in tasks]


def _record_frame(task: dict[str, Any], speaker: str, frame: Mapping[str, Any]) -> None:
    """Note the acts of a frame, which is one service's part of a turn, in `task`, in place.

    The user's values go under `said` and, in canonical form, `meant`, and the slots that it asks for under `requests`.
    The system's read-backs go under `confirmed`, its counter-offers under `instead`, and a success sets `done`.
    """
    for act in frame["actions"]:
        slot, value = name_in_words(act["slot"]), next((_YES_OR_NO.get(value, value) for value in act["values"]), "")
        if speaker == "USER" and act["act"] == "INFORM":
            task["said"][slot] = value
        elif speaker == "USER" and act["act"] == "REQUEST":
            task["requests"].append(slot)
        elif act["act"] == "CONFIRM":
            task.setdefault("confirmed", {})[slot] = value
        elif act["act"] == "NOTIFY_SUCCESS":
            task["done"] = True
        if speaker == "USER" and act["act"] == "INFORM":
            task.setdefault("meant", {})[slot] = act["canonical_values"]
            task.get("instead", {}).pop(slot, None)
        elif act["act"] == "OFFER" and any(other["act"] == "NOTIFY_FAILURE" for other in frame["actions"]):
            is_other = task.get("meant", {}).get(slot, act["canonical_values"]) != act["canonical_values"]
            task.setdefault("instead", {}).update({slot: value} if is_other else {})


def _task_from_notes(noted: Mapping[str, Any]) -> dict[str, Any]:
    """A task's plain data, from what `_record_frame` gathered.

    The booking is the user's values for the slots that the system had it confirm or, if there are none, the first
    confirmed value. The user's other values are the constraints. A counter-offer is the booking's fallback.
    """
    said, confirmed = {s: v for s, v in noted["said"].items() if v != "dontcare"}, noted.get("confirmed", {})
    booking = {slot: value for slot, value in said.items() if slot in confirmed} or dict(list(confirmed.items())[:1])
    return {
        "domain": noted["domain"],
        "intent": noted["last" if booking else "intent"],
        "constraints": {slot: value for slot, value in said.items() if slot not in booking},
        "booking": booking,
        "booking_fallback": {slot: value for slot, value in noted.get("instead", {}).items() if slot in booking},
        "requests": list(dict.fromkeys(noted["requests"])),
    }


def sgd_domain(service: str) -> str:
    """The domain of an SGD service, in the singular: `RentalCars_1` gives `rental car`."""
    name = name_in_words(service.partition("_")[0])
    return re.sub(r"(?<=us)es$|(?<!s)s$", "", name)


def name_in_words(name: str) -> str:
    """A CamelCase or snake_case name as words in lower case: `FindBus` gives `find bus`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()
