"""A state tracker's belief about a dialogue, compared with the goal and with the bot's own state."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from usergraph.prompts.goals import slot_phrase
from usergraph.schema.dialogue import DONT_CARE, Dialogue
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology


class DomainBelief(BaseModel):
    """A state tracker's belief about one domain."""

    wants: dict[str, str] = {}
    """What the customer has asked for."""
    told: dict[str, str] = {}
    """What the bot has answered."""
    booked: bool = False


class Belief(BaseModel):
    """A state tracker's belief about a dialogue, by domain."""

    domains: dict[str, DomainBelief] = {}


class ChecklistItem(BaseModel):
    """One thing that the goal needs: in words for the prompt, and as the customer would bring it up."""

    summary: str
    line: str
    done: bool


def checklist(goal: Goal, belief: Belief, ontology: Ontology) -> list[ChecklistItem]:
    """Each thing that the goal needs (a wish, a booking or an answer), marked as done or not by `belief`."""
    return [
        step for t in goal.tasks for step in _task_checklist(t, belief.domains.get(t.domain, DomainBelief()), ontology)
    ]


def _task_checklist(task: Task, belief: DomainBelief, ontology: Ontology) -> Iterator[ChecklistItem]:
    """A task's checklist: its wishes, then its booking, then its requests. References to other tasks are left out."""
    fallbacks = task.fallback | task.booking_fallback
    for slot, value in (task.constraints | task.booking).items():
        if isinstance(value, str):
            wish = f"the {task.domain} {slot_phrase(ontology, task.domain, slot, value)}"
            done = belief.wants.get(slot, "").lower() in (value.lower(), str(fallbacks.get(slot, value)).lower())
            yield ChecklistItem(summary=f"ask for {wish}", line=f"I need {wish}.", done=done)
    if task.booking:
        yield ChecklistItem(
            summary=f"get the {task.domain} booked", line=f"Please book the {task.domain}.", done=belief.booked
        )
    for slot in task.requests:
        fact = f"the {slot} of the {task.domain}"
        yield ChecklistItem(summary=f"find out {fact}", line=f"Could you tell me {fact}?", done=slot in belief.told)


def tracker_scores(dialogue: Dialogue) -> dict[str, Any]:
    """The tracker's last verdict (`goal_met`), and its `agreement` with and `differences` from the bot's state.

    The tracker reads each bot turn at the start of the next user turn, so those two are compared. `agreement` is the
    share of compared turns with no difference, or None if there are none. Without a tracker, `goal_met` is None too.
    """
    verdict, compared, differences = None, 0, []
    for index, turn in enumerate(dialogue.turns):
        if tracked := (turn.details or {}).get("tracker"):
            verdict = not tracked["remaining"]
            if index and (state := dialogue.turns[index - 1].state) is not None:
                compared += 1
                differences += [{"turn": index - 1, **d} for d in _differences(Belief(domains=tracked["state"]), state)]
    agreement = 1 - len({difference["turn"] for difference in differences}) / compared if compared else None
    return {"goal_met": verdict, "agreement": agreement, "differences": differences}


def _differences(belief: Belief, state: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """A record for each slot whose value differs between the tracker's belief and the bot's `state`."""
    ours = {(domain, s): v.lower() for domain, held in belief.domains.items() for s, v in held.wants.items()}
    theirs = {
        (domain, slot.removeprefix("book ")): str(value).lower()
        for domain, slots in state.items()
        if isinstance(slots, Mapping)
        for slot, value in slots.items()
        if value not in ("", None, DONT_CARE)
    }
    for key in sorted(ours.keys() | theirs.keys()):
        if ours.get(key) != theirs.get(key):
            yield {"domain": key[0], "slot": key[1], "tracker": ours.get(key), "bot": theirs.get(key)}
