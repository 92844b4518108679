"""Replies that get something wrong, or turn the customer down."""

from usergraph.nodes.grounded.exchange import Exchange
from usergraph.schema.act import Act
from usergraph.schema.move import Move
from usergraph.schema.ontology import is_identifying_slot
from usergraph.values.comparing import loosely_equal


def leave_when_handed_over(exchange: Exchange) -> Move | None:
    """A goodbye if the bot has handed over to a person, or else None."""
    return Move(name="goodbye", acts=[Act("bye")]) if Act("handover") in exchange.heard else None


def retract_decoy(exchange: Exchange) -> Move | None:
    """A `change` move with the goal's value in place of the decoy, or None if there is none. Clears `progress.decoy`.

    The decoy is the wrong value that a customer who changes its mind opened with.
    """
    slot, exchange.progress.decoy = exchange.progress.decoy, None
    return exchange.move("change", {slot: exchange.agenda.wants[slot]}, "retract") if slot else None


def change_mind(exchange: Exchange) -> Move | None:
    """A `change` move with the goal's values for those of `changed_from` that were said, or else None.

    It comes at once or, with the goal's behaviour `late`, when all else has been said or the bot confirms, books or
    refuses to. The slots are marked as changed.
    """
    agenda = exchange.agenda
    said = [slot for slot, first in agenda.to_take_back.items() if agenda.state.said.get(slot) == first]
    is_open = agenda.unsaid(agenda.all_wants) or any(question.slots for question in exchange.questions)
    if not said or ("late" in exchange.goal.behaviours and is_open and not exchange.says("confirm", "book", "nobook")):
        return None
    agenda.state.changed += said
    return exchange.move("change", {slot: agenda.all_wants[slot] for slot in said}, "retract")


def is_off_topic(exchange: Exchange) -> bool:
    """Whether the reply offers, asks or answers about a domain other than the current task's.

    It takes an act there that finds nothing, asks, names an entity, or has a slot that the customer just asked for.
    """
    asked = {act.slot for act in exchange.last.acts if act.intent == "request"}
    foreign = (act for act in exchange.heard if act not in exchange.acts)
    return any(
        a.intent in ("nooffer", "request") or a.slot in asked or is_identifying_slot(a.domain, a.slot) for a in foreign
    )


def return_to_task(exchange: Exchange) -> Move | None:
    """A move that restates the task if the reply is about another domain, or else None.

    It counts as a setback, so it may be a `give_up` instead.
    """
    return exchange.retry_or_give_up(exchange.restating_move()) if is_off_topic(exchange) else None


def correct(exchange: Exchange) -> Move | None:
    """A `correct` move with the right values, where the bot has stated others, or else None.

    It counts as a setback, unless it only gives a fact for the first time. A `strict` customer gives up if the wrong
    value was booked. A fact is put right only where the bot recaps it.
    """
    agenda, facts = exchange.agenda, exchange.goal.facts
    wrong = agenda.corrections_for(exchange.acts)
    agenda.release_values(wrong)
    is_rebooking = wrong.keys() & agenda.booking.keys() and not exchange.says("confirm")
    recap = [
        v for v in exchange.reading.values if v.role == "recap" and v.slot in facts.keys() - agenda.all_wants.keys()
    ]
    right = {value.slot for value in recap if loosely_equal(exchange.slot(value.slot), value.value, facts[value.slot])}
    read_back = {slot for question in exchange.questions if question.purpose == "read_back" for slot in question.slots}
    unheeded = {slot for slot in facts if exchange.progress.facts_given.count(slot) > 1} - read_back
    outdated = {value.slot: facts[value.slot] for value in recap if value.slot not in right | unheeded}
    if not (wrong or outdated):
        return None
    if wrong and exchange.says("book") and "strict" in exchange.goal.behaviours:
        return Move(name="give_up", acts=[Act("quit")])
    move = exchange.move("correct", (agenda.booking if is_rebooking else {}) | wrong | outdated, "object")
    is_news = not wrong and outdated.keys().isdisjoint(exchange.progress.facts_given)
    return move if is_news else exchange.retry_or_give_up(move)


def fall_back(exchange: Exchange) -> Move | None:
    """A move with the task's fallback values if the bot finds or books nothing, or else None. Marks them as taken.

    The booking's and the search's fallbacks are each taken once, and only after a slot of theirs has been said.
    """
    agenda, task, state = exchange.agenda, exchange.agenda.task, exchange.agenda.state
    if not exchange.says("nooffer", "nobook"):
        return None
    if task.booking_fallback and not state.rebooked and state.said.keys() & task.booking.keys():
        state.rebooked = exchange.says("nobook") or not task.fallback or state.fell_back
        if state.rebooked:
            return exchange.move("fallback", agenda.booking | agenda.release_values(task.booking_fallback), "regret")
    if exchange.says("nooffer") and not state.fell_back and task.fallback.keys() & state.said.keys():
        state.fell_back = True
        return exchange.move("fallback", agenda.release_values(task.fallback), "regret")
    return None


def respond_to_refusal(exchange: Exchange) -> Move | None:
    """The move after a refusal or no match: pressing for an exception, or one more try. Either is a setback.

    None if there is no refusal, or the bot asks on, or the refusal is accepted, which drops the task. A reason that
    answers the whole request is accepted.
    """
    agenda, state = exchange.agenda, exchange.agenda.state
    if not exchange.says("nooffer", "nobook") or (state.booked and exchange.last.name == "request"):
        return None
    is_reasoned = any(outcome.status == "refused" and outcome.has_reason for outcome in exchange.outcomes)
    if agenda.task.intent and any(question.slots or not is_reasoned for question in exchange.questions):
        # A bot that asks on has not finished with the task.
        return None
    is_final = bool(agenda.task.intent) and agenda.is_pending and (agenda.is_all_said or is_reasoned)
    if (exchange.says("nobook") or is_final) and exchange.consume_behaviour("presses"):
        state.setbacks += 1
        return exchange.move("press", {}, more=[Act("press", agenda.domain)])
    if exchange.last.name == "press" or (is_final and (is_reasoned or exchange.last.lead == "again")):
        state.dropped = True
        return None
    if exchange.says("nobook"):
        # A plain refusal is worth one more try, and no more.
        state.setbacks = max(state.setbacks, exchange.manner.setbacks - 1)
    is_ready = (exchange.says("nobook") or bool(agenda.task.intent)) and not agenda.unsaid(agenda.constraints)
    return exchange.retry_or_give_up(exchange.booking("again") if is_ready else exchange.restating_move())
