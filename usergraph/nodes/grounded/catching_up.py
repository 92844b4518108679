"""The progress of a customer whose first messages were written in its goal, and not planned."""

from collections.abc import Sequence

from usergraph.nodes.grounded.progress import Agenda, GoalProgress
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal
from usergraph.schema.move import AnyMoveName, Move
from usergraph.schema.ontology import Ontology
from usergraph.schema.reading import Reading
from usergraph.values.comparing import same_value
from usergraph.values.phrases import stems
from usergraph.values.text import contains_phrase


def catch_up(progress: GoalProgress, turns: Sequence[Turn], goal: Goal, ontology: Ontology) -> None:
    """Record in `progress` each message of the user's in `turns`, and the reply before it.

    It moves on to the next task when one is finished. The last reply is left for the planner to record.
    """
    reply = Reading()
    for number, turn in enumerate(turns):
        if turn.speaker == "system":
            reply = turn.reading or Reading()
            continue
        agenda = Agenda(goal, progress, ontology)
        if progress.last:
            agenda.hear([act for act in reply.acts(progress.current) if act.domain in (agenda.domain, "general")])
        is_settled = agenda.is_all_said and not (agenda.is_pending or agenda.unanswered())
        if is_settled and progress.current + 1 < len(goal.tasks):
            progress.current += 1
            agenda = Agenda(goal, progress, ontology)
        _record_scripted_turn(
            turn, turns[number + 1].reading if turns[number + 1 :] else None, agenda, progress, ontology
        )


def _record_scripted_turn(
    turn: Turn, reply: Reading | None, agenda: Agenda, progress: GoalProgress, ontology: Ontology
) -> None:
    """Record a scripted `turn` of the user's in `progress` as its last move, built from the turn's reading.

    The task counts as opened if the turn names it or a slot of it, or if `reply`, the reading of the bot's answer, asks
    for a slot.
    """
    said, was_open = turn.reading or Reading(), agenda.state.opened
    acts = [act for act in said.acts(progress.current) if act.domain == agenda.domain and act.slot]
    acts = [act._replace(value=_goal_spelling(act, agenda, ontology)) for act in acts]
    told = {act.slot: act.value for act in acts if act.intent == "inform"}
    agenda.state.changed += [slot for slot, first in agenda.task.changed_from.items() if told.get(slot, first) != first]
    name: AnyMoveName = "request" if any(act.intent == "request" for act in acts) else "inform"
    if not was_open:
        name, acts = "open", [*acts, *agenda.subject]
    elif said.has("yes") and not acts:
        name, acts = "confirm", [Act("affirm")]
    progress.last = Move(name=name, domain=agenda.domain, acts=acts)
    agenda.say(progress.last)
    is_named = contains_phrase(turn.text, agenda.domain) or stems(agenda.task.intent or "") & stems(turn.text)
    is_taken_up = reply and any(question.slots for question in reply.questions)
    agenda.state.opened = bool(was_open or acts != agenda.subject or is_named or is_taken_up)


def _goal_spelling(act: Act, agenda: Agenda, ontology: Ontology) -> str:
    """The act's value as the task spells it, if the task has an equal one for the slot, and else unchanged."""
    known = (value for slot, value in [*agenda.task.values(), *agenda.task.changed_from.items()] if slot == act.slot)
    slot = ontology.slot(act.domain, act.slot)
    return next((value for value in known if isinstance(value, str) and same_value(slot, value, act.value)), act.value)
