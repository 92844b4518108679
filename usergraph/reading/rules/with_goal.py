"""Using the goal to settle what the rules leave open: which slot a value is in, and whether an action is the task's."""

import re
from collections.abc import Iterator, Mapping, Sequence

from usergraph.reading.rules import english
from usergraph.reading.rules.customer import AS_BEFORE
from usergraph.reading.rules.roles import is_mention_rejected
from usergraph.reading.rules.sentences import Sentence, parse_sentences
from usergraph.schema.act import Act
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology, is_identifying_slot
from usergraph.values.comparing import loosely_equal, same_value
from usergraph.values.mentions import is_recognisable
from usergraph.values.phrases import stems
from usergraph.values.text import contains_phrase

Sources = Mapping[Act, Sentence | None]
_LONGEST_WORD = 50


def resolve_customer_acts(
    acts: list[Act], text: str, earlier: list[list[Act]], topic: str | None, goal: Goal, ontology: Ontology
) -> list[Act]:
    """`acts` with each value in the slot that the goal has it in, and with the goal's values that the rules missed.

    `earlier` has the acts of each earlier turn, from which "the same area" and "by my reservation" get their values.
    `topic` is the domain that the customer last spoke of.
    """
    said = [_corrected_by_goal(act, goal, ontology) for act in _resolve_as_before(acts, earlier)]
    topic = next((act.domain for act in reversed(said) if act.domain != "general"), topic)
    said += _missed_goal_values(text, said, goal, topic, ontology)
    return [*said, *_deadlines(text, said, earlier, topic, goal, ontology)]


def resolve_bot_acts(sources: Sources, text: str, messages: Sequence[str], goal: Goal, ontology: Ontology) -> Sources:
    """A reply's acts, with `book` only where its words tie the action to the task, and else `news` (unclear).

    A value that is only part of a longer name is dropped, unless the reply books or asks for a go-ahead. `sources` and
    the result map each act to its sentence. The customer's `messages` supply the verbs of a goal without tasks.
    """
    is_final = any(act.intent in ("book", "confirm") for act in sources)
    meant = {}
    for act, sentence in sources.items():
        if act.intent in ("book", "news"):
            intents = [task.intent or "book" for task in goal.tasks if task.domain == act.domain]
            verbs = stems(" ".join([intent.split()[0] for intent in intents] if goal.tasks else messages))
            is_tied = _is_action_of_task(act, sources, text, verbs, goal, ontology)
            meant[act._replace(intent="book" if is_tied else "news")] = sentence
        elif is_final or not _is_part_of_a_name(act, text, goal, ontology):
            meant[act] = sentence
    return meant


def _is_action_of_task(act: Act, sources: Sources, text: str, verbs: set[str], goal: Goal, ontology: Ontology) -> bool:
    """Whether the action that `act` reports is the task's. `verbs` are the stems of the task's own verbs.

    It is if `text` has one of them. Otherwise it must name no action but booking or a generic one, and `act` must be
    `book` or the reply have one of the goal's booking slots. Without tasks, `news` never is.
    """
    sentences = parse_sentences(text, ontology)
    actions = [word for sentence in sentences for word in english.ACTION_VERB.findall(sentence.text)]
    if not goal.tasks and act.intent == "news":
        return False
    if stems(" ".join(actions) if not goal.tasks else text) & verbs:
        return True
    if actions and not any(
        english.BOOKING.fullmatch(action) or english.GENERIC_ACTION_VERB.fullmatch(action) for action in actions
    ):
        return False
    slots = {slot for task in goal.tasks for slot in task.booking}
    return act.intent == "book" or any(other.slot in slots for other in sources)


def _is_part_of_a_name(act: Act, text: str, goal: Goal, ontology: Ontology) -> bool:
    """Whether the act's value stands within a longer proper name in `text`, and is not one that the goal wants.

    "San Jose Drive" is not the city, nor "Judoku Sushi" the cuisine, though either bears out a wish for it.
    """
    slot = ontology.slot(act.domain, act.slot)
    if slot.kind != "text" or not act.value or is_identifying_slot(act.domain, act.slot):
        return False
    wished = [value for task in goal.tasks for name, value in task.values() if name == act.slot]
    value = rf"(?=[A-Z])(?i:{re.escape(act.value)})\b"
    inside = re.compile(rf"(?<=[\w,] )[A-Z][\w']+ {value}|\b{value} [A-Z][a-z]")
    places = re.finditer(re.escape(act.value), text, re.IGNORECASE)
    is_inside = any(inside.search(text, max(at.start() - _LONGEST_WORD, 0), at.end() + 3) for at in places)
    return is_inside and not any(isinstance(own, str) and loosely_equal(slot, act.value, own) for own in wished)


def _corrected_by_goal(act: Act, goal: Goal, ontology: Ontology) -> Act:
    """`act`, with its slot or intent corrected by the goal.

    Of two slots that no cue tells apart, a value goes to the one that the goal has it in. A request for a text slot
    that the goal gives becomes `enquire`: "Where is the branch?" does not ask which branch. A value moves only if the
    goal has no value for the slot that it was read in.
    """
    tasks = [task for task in goal.tasks if task.domain == act.domain]
    wished, slot = [pair for task in tasks for pair in task.values()], ontology.slot(act.domain, act.slot)
    is_wished, is_asked = act.slot in dict(wished), any(act.slot in task.requests for task in tasks)
    if act.intent == "request" and is_wished and not is_asked and slot.kind == "text":
        return act._replace(intent="enquire")
    for name, value in wished if act.value and not is_wished else ():
        other = ontology.slot(act.domain, name)
        is_twin = other.kind == slot.kind != "boolean" and (not slot.cues or {*slot.cues} == {*other.cues})
        if is_twin and isinstance(value, str) and same_value(other, act.value, value):
            return act._replace(slot=name)
    return act


def _missed_goal_values(text: str, said: list[Act], goal: Goal, topic: str | None, ontology: Ontology) -> list[Act]:
    """An `inform` act for each of the goal's values that `text` has, and that the rules have put in no slot."""
    mentions = [
        m
        for sentence in parse_sentences(text, ontology)
        for m in sentence.mentions
        if not is_mention_rejected(sentence, m)
    ]
    found = []
    for task in goal.tasks:
        for name, value in task.values():
            slot = ontology.slot(task.domain, name)
            if not isinstance(value, str) or value.lower() == task.domain:
                continue
            if not is_recognisable(task.domain, name, value, ontology):
                is_said = contains_phrase(text, value)
            else:
                placed = sum(same_value(slot, act.value, value) for act in said if act.value)
                spotted = sum(same_value(slot, m.readings.get((task.domain, name), ""), value) for m in mentions)
                is_filled = any(act.value and act.slot == name for act in said)
                is_said = spotted > placed and not is_filled and topic in (None, task.domain)
            found += [Act("inform", task.domain, name, value)] if is_said else []
    return [act for act in dict.fromkeys(found) if act not in said]


def _deadlines(
    text: str, said: list[Act], earlier: list[list[Act]], topic: str | None, goal: Goal, ontology: Ontology
) -> list[Act]:
    """`inform` acts for the latest time to arrive, where `text` gives it as "by my reservation".

    The time is the last that was given for another task's booking.
    """
    if not topic or not any(sentence.has(english.BY_THE_BOOKING) for sentence in parse_sentences(text, ontology)):
        return []
    booked = {(task.domain, slot) for task in goal.tasks for slot in task.booking if task.domain != topic}
    told = (act for turn in earlier for act in turn if act.intent == "inform" and act.value and act[1:3] in booked)
    times = [act.value for act in told if ontology.slot(act.domain, act.slot).kind == "time"]
    return [
        Act("inform", topic, name, time)
        for name, slot in ontology.slots(topic).items()
        if (slot.kind, slot.match) == ("time", "at_most") and not any(act.slot == name and act.value for act in said)
        for time in times[-1:]
    ]


def _resolve_as_before(acts: list[Act], earlier: list[list[Act]]) -> Iterator[Act]:
    """`acts`, with "the same" replaced by the slot's last value in another domain. Without one, the act is dropped."""
    for act in acts:
        if act.value != AS_BEFORE:
            yield act
        elif given := [
            a for turn in earlier for a in turn if a.slot == act.slot and a.value and a.domain != act.domain
        ]:
            yield act._replace(value=given[-1].value)
