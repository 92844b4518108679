"""Taking the goal one step on, where the reply calls for nothing."""

from collections.abc import Mapping

from usergraph.nodes.grounded.exchange import Exchange
from usergraph.schema.act import Act
from usergraph.schema.move import Move, MoveLead
from usergraph.schema.ontology import Slot, is_identifying_slot
from usergraph.support.memo import cache_by_identity
from usergraph.values.options import Options

_SLOTS_PER_TURN = (2, 3, 3)
_CHANCE_TO_NAME_OFFER = 0.25


def next_step_move(exchange: Exchange) -> Move:
    """The goal's next move: the task's opening, more constraints, its booking or its requests.

    When the task is finished or dropped, it makes the next task current and opens it, or says goodbye after the last.
    """
    agenda, state, progress = exchange.agenda, exchange.agenda.state, exchange.progress
    if not state.opened:
        return _opening_move(exchange, "none" if progress.last else "greet")
    if not state.dropped and (move := _next_move_in_task(exchange)):
        return move
    is_invited = exchange.reading.has("offers_more")
    if progress.current + 1 == len(exchange.goal.tasks):
        lead: MoveLead = "regret" if state.dropped else "decline" if is_invited else "none"
        return Move(name="goodbye", domain=agenda.domain, acts=[Act("bye")], lead=lead)
    progress.current += 1
    return _opening_move(exchange, "regret" if state.dropped else "agree" if is_invited else "next")


def _next_move_in_task(exchange: Exchange) -> Move | None:
    """The open task's next move: unsaid constraints, then the booking, then up to three requests. None if done."""
    agenda = exchange.agenda
    if unsaid := agenda.unsaid(agenda.constraints):
        return exchange.move("inform", _sample_constraints(exchange, unsaid))
    is_offer = exchange.says("offerbook") or any(
        act.value and is_identifying_slot(act.domain, act.slot) for act in exchange.acts
    )
    if agenda.is_pending:
        lead: MoveLead = "agree" if exchange.says("offerbook", "confirm") else "accept" if is_offer else "none"
        return _maybe_name_offer(exchange, exchange.booking(lead))
    if not (slots := agenda.unanswered()):
        return None
    lead = "thanks" if exchange.says("book") else "accept" if is_offer else "none"
    lead = "decline" if exchange.says("offerbook") and not agenda.booking else lead
    lead = "agree" if lead == "none" and exchange.reading.has("offers_more") else lead
    requests = [Act("request", agenda.domain, slot) for slot in slots[:3]]
    return _maybe_name_offer(exchange, exchange.move("request", {}, lead, requests))


def _opening_move(exchange: Exchange, lead: MoveLead) -> Move:
    """The move that opens the current task, with some of its values or, for `all_at_once`, everything.

    `lead` is the kind of opener, such as "greet". A vague customer first gives nothing, and then only names the task.
    One who changes its mind opens with a value that it will take back.
    """
    agenda, task, manner = exchange.agenda, exchange.agenda.task, exchange.manner
    if exchange.consume_behaviour("vague"):
        return exchange.move("open", {}, lead, [Act("vague", agenda.domain)])
    if Act("vague", agenda.domain) in exchange.last.acts:
        return exchange.move("open", {}, lead, agenda.subject)
    values, more = _sample_constraints(exchange, list(agenda.constraints)), agenda.subject
    if task.intent and not values and not manner.all_at_once:
        values = dict(list(agenda.booking.items())[: exchange.rng.choice(_SLOTS_PER_TURN)])
    if manner.all_at_once:
        values = agenda.constraints
    if manner.changes_mind and not task.changed_from:
        values |= _draw_decoy(exchange, values)
    if is_fickle := bool(agenda.to_take_back) and "late" not in exchange.goal.behaviours:
        values = {slot: value for slot, value in agenda.wants.items() if slot in agenda.to_take_back} | {
            slot: value for slot, value in values.items() if slot not in agenda.booking
        }
    if manner.all_at_once:
        # Nobody books what they are about to take back.
        more += exchange.booking("none").acts if agenda.booking and not (exchange.progress.decoy or is_fickle) else []
        more += [Act("request", agenda.domain, slot) for slot in task.requests]
    return exchange.move("open", values, lead, more)


def _maybe_name_offer(exchange: Exchange, move: Move) -> Move:
    """`move`, or at times a copy with the lead `choose` and the offer's name as `chosen`: "Let's go with ...".

    People do so now and then (a quarter of the time), and when they have been told part of what they want to know. Only
    a move with the lead `accept` is changed, and never a terse customer's.
    """
    agenda, told = exchange.agenda, exchange.agenda.state.told
    own = {*agenda.wants, *exchange.goal.facts}
    name = next((slot for slot in told if is_identifying_slot(agenda.domain, slot) and slot not in own), None)
    if move.lead != "accept" or exchange.manner.terse or not name or not exchange.slot(name).informable:
        return move
    if told.keys().isdisjoint(agenda.task.requests) and exchange.rng.random() > _CHANCE_TO_NAME_OFFER:
        return move
    return move.model_copy(update={"lead": "choose", "chosen": Act("inform", agenda.domain, name, told[name])})


def _draw_decoy(exchange: Exchange, values: Mapping[str, str]) -> dict[str, str]:
    """`{slot: wrong value}` for a random slot of `values`, to be taken back later. It is recorded as `progress.decoy`.

    The value is one that the ontology lists and the task does not have. Empty if no slot but a boolean has one.
    """
    agenda = exchange.agenda
    taken = {value.lower() for _, value in agenda.task.values() if isinstance(value, str)}
    others = {
        name: _options_of(slot).without({*taken, agenda.domain})
        for name, slot in exchange.ontology.slots(agenda.domain).items()
        if name in values and slot.kind != "boolean"
    }
    if not (slots := [name for name, options in others.items() if options]):
        return {}
    exchange.progress.decoy = exchange.rng.choice(slots)
    return {exchange.progress.decoy: exchange.rng.choice(others[exchange.progress.decoy])}


@cache_by_identity
def _options_of(slot: Slot) -> Options:
    """The slot's listed values as `Options`, built once for each slot."""
    return Options.of(slot.values)


def _sample_constraints(exchange: Exchange, slots: list[str]) -> dict[str, str]:
    """Two or three of `slots` at random, or all if there are fewer, each with the task's constraint."""
    chosen = exchange.rng.sample(slots, min(len(slots), exchange.rng.choice(_SLOTS_PER_TURN)))
    return {slot: exchange.agenda.constraints[slot] for slot in chosen}
