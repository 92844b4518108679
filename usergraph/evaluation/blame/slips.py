"""The simulated user's mistakes (slips), whether or not they made the dialogue fail."""

from collections.abc import Iterator
from itertools import takewhile

from usergraph.evaluation.verdict.evidence import TaskEvidence
from usergraph.evaluation.verdict.ledger import Entry, reading_of
from usergraph.prompts.goals import goal_as_prose
from usergraph.reading.briefs import recites_brief
from usergraph.schema.dialogue import DONT_CARE, Blame, Dialogue
from usergraph.schema.ontology import Ontology
from usergraph.values.comparing import same_value, satisfies
from usergraph.values.phrases import says


def role_change_slips(dialogue: Dialogue) -> Iterator[Blame]:
    """A slip for each turn in which the user spoke as the bot."""
    for number, turn in enumerate(dialogue.turns):
        if reading_of(turn).has("speaks_as_bot"):
            yield Blame(party="simulator", reason="The user spoke as the bot.", turn=number)


def recital_slips(dialogue: Dialogue, ontology: Ontology) -> Iterator[Blame]:
    """A slip for each turn in which the user read its brief out, unless the goal scripts that line."""
    brief = goal_as_prose(dialogue.goal, ontology)
    for number, turn in enumerate(dialogue.turns):
        if turn.speaker == "user" and turn.text not in dialogue.goal.lines and recites_brief(turn.text, brief):
            yield Blame(party="simulator", reason="The user recited its brief.", turn=number)


def leak_slips(dialogue: Dialogue) -> Iterator[Blame]:
    """A slip for each withheld value that the user gave before the bot had asked anything that could be about it."""
    goal = dialogue.goal
    pairs = [*goal.facts.items(), *(pair for task in goal.tasks for pair in task.values())]
    for name, value in ((name, value) for name, value in pairs if name in goal.withhold and isinstance(value, str)):
        for number, turn in enumerate(dialogue.turns):
            read = reading_of(turn)
            is_asked = any(name in each.slots or not each.slots for each in read.questions)
            if turn.speaker == "system" and (is_asked or any(each.slot == name for each in read.values)):
                break
            if turn.speaker == "user" and says(turn.text, value) and turn.text not in goal.lines:
                yield Blame(party="simulator", reason=f"The user gave the {name} before it was asked for.", turn=number)
                break


def wrong_value_slips(evidence: TaskEvidence) -> Iterator[Blame]:
    """A slip for each slot whose last value from the user is not one that the goal allows."""
    wanted = evidence.constraints | evidence.booking
    for slot in evidence.ledger.wishes():
        said = evidence.ledger.values("user", slot)
        if any(_is_allowed(evidence, entry) for entry in said if entry.turn == said[-1].turn):
            continue
        first = list(takewhile(lambda entry: not _is_allowed(evidence, entry), reversed(said)))[-1]
        wish = f"The user gave the {evidence.task.domain}'s {slot} as {said[-1].value.replace(DONT_CARE, 'anything')}"
        goal = f"the goal says {wanted[slot]}" if slot in wanted else "the goal has no such wish"
        yield Blame(party="simulator", reason=f"{wish}; {goal}.", turn=first.turn)


def _is_allowed(evidence: TaskEvidence, said: Entry) -> bool:
    """Whether the goal allows the user to give this value.

    It allows its first choice, its fallback once the bot has refused, and what the bot offered within the goal. For a
    slot that the goal has no value for, it allows a fact, an echo of the bot's value, and "don't care".
    """
    ledger, task, definition = evidence.ledger, evidence.task, evidence.ledger.slot(said.slot)
    is_refused = any(entry.turn < said.turn for entry in ledger.find("system", "nooffer", "nobook"))
    choices = [task.constraints | task.booking, *([task.fallback | task.booking_fallback] if is_refused else [])]
    allowed = [values[said.slot] for values in map(evidence.resolve_references, choices) if said.slot in values]
    if any(evidence.is_wanted_value(said, value) for value in allowed) or (said.slot in evidence.facts and not allowed):
        return True
    is_echo = any(
        e.turn < said.turn and same_value(definition, e.value, said.value) for e in ledger.values("system", said.slot)
    )
    if allowed:
        return is_echo and any(satisfies(definition, said.value, value) for value in allowed)
    return is_echo or said.value == DONT_CARE or (definition.kind == "boolean" and said.slot in task.requests)
