"""Replies that wait for a yes, leave it open whether it was done, or do not take up what was said."""

from usergraph.nodes.grounded.exchange import Exchange
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.move import Move


def agree(exchange: Exchange) -> Move | None:
    """A `confirm` move, if all is said and the bot waits for a yes, or else None. A second in a row is a setback.

    A reply that only reads booking values back counts as waiting. None for a task that is booked or dropped.
    """
    agenda, state, last = exchange.agenda, exchange.agenda.state, exchange.last
    is_awaited = exchange.says("confirm") or (exchange.says("offerbook") and agenda.is_pending)
    is_held_up = last.name == "request" and state.told.keys().isdisjoint(act.slot for act in last.acts)
    is_due = agenda.is_pending or not agenda.task.requests or is_held_up
    # Whatever its words, a bot that reads the details back and books nothing is waiting for a yes.
    is_recap = any(act.slot in agenda.booking for act in exchange.acts) and last.name not in ("confirm", "check")
    is_recap &= all(act.intent == "inform" for act in exchange.acts)
    if not ((is_awaited or is_recap) and agenda.is_all_said and is_due) or state.booked or state.dropped:
        return None
    move = exchange.move("confirm", {}, more=[Act("affirm")])
    return exchange.retry_or_give_up(move) if last.name == "confirm" else move


def object_to_wrong_action(exchange: Exchange) -> Move | None:
    """A move that objects and restates the task, if the bot has done something else instead. Otherwise None.

    It counts as a setback. If the customer has objected or checked before, the task is dropped and None returned.
    """
    agenda = exchange.agenda
    if not (exchange.says("other_done") and agenda.is_pending):
        return None
    agenda.state.dropped, agenda.state.checked = agenda.state.checked, True
    move = exchange.move("open", agenda.wants, "object", agenda.subject)
    return None if agenda.state.dropped else exchange.retry_or_give_up(move)


def ask_if_done(exchange: Exchange) -> Move | None:
    """A `check` move ("So is it done?"), once, if the reply leaves open whether the task was done. Otherwise None.

    If the bot then puts it off or evades it, the task is marked as dropped, or after an evasion as booked if questions
    remain.
    """
    agenda, state = exchange.agenda, exchange.agenda.state
    if not (agenda.is_pending and agenda.is_all_said):
        return None
    is_silent = Act("affirm") in exchange.last.acts and not exchange.says("pardon") and bool(agenda.task.intent)
    if not state.checked and (exchange.says("unclear", "put_off") or is_silent):
        state.checked = True
        return exchange.move("check", {}, more=[Act("check", agenda.domain)])
    is_evaded = exchange.last.name == "check" and not exchange.says("pardon", "put_off")
    # It may have been done, so the goal's questions are still worth asking.
    state.booked = is_evaded and bool(agenda.unanswered())
    state.dropped = exchange.says("put_off") or (is_evaded and not state.booked)
    return None


def ask_again(exchange: Exchange) -> Move | None:
    """A move that repeats the customer's last request, if the bot answered none of it. Otherwise None.

    Of several slots, the first is asked for alone. A plain repeat counts as a setback, so it may be a `give_up`
    instead.
    """
    agenda, last = exchange.agenda, exchange.last
    requested = [act.slot for act in last.acts if act.intent == "request" and act.slot in agenda.task.requests]
    if last.name != "request" or not requested or not agenda.state.told.keys().isdisjoint(requested):
        return None
    if len(requested) > 1 and not exchange.says("bye"):
        return exchange.move("request", {}, more=[Act("request", agenda.domain, requested[0])])
    return exchange.retry_or_give_up(Move(name="request", domain=agenda.domain, acts=last.acts, lead="again"))


def say_again(exchange: Exchange) -> Move | None:
    """A move that repeats the last one, or asks again for the task to be done, if the bot did not take it up.

    It counts as a setback, so it may be a `give_up` instead. None after a request, for a task that is booked or
    dropped, or if there is nothing to repeat.
    """
    agenda, last = exchange.agenda, exchange.last
    if last.name == "request" or agenda.state.dropped:
        return None
    if agenda.is_pending and agenda.is_all_said:
        is_new = agenda.task.intent and last.name in ("open", "answer") and last.lead != "again"
        return exchange.retry_or_give_up(
            exchange.restating_move() if is_new and exchange.says("pardon") else exchange.booking("again")
        )
    is_goodbye = {act.intent for act in exchange.acts} == {"bye"} and last.name != "confirm"
    is_idle = last.name == "answer" and all(act.intent != "inform" or act.value == DONT_CARE for act in last.acts)
    if not (exchange.says("pardon") or (is_goodbye and not is_idle)) or agenda.state.booked:
        return None
    name = last.name if last.name in ("open", "book", "confirm", "answer") else "inform"
    return exchange.retry_or_give_up(Move(name=name, domain=agenda.domain, acts=last.acts, lead="again"))
