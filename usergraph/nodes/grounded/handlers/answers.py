"""Answering all that a reply asks, in one move."""

from usergraph.nodes.grounded.exchange import Exchange
from usergraph.nodes.grounded.handlers.choices import answer_choice
from usergraph.nodes.grounded.handlers.follow_ups import agree
from usergraph.nodes.grounded.handlers.next_steps import next_step_move
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.move import Move
from usergraph.schema.reading import Question
from usergraph.values.text import contains_phrase


def answer(exchange: Exchange) -> Move | None:
    """One move that answers all the reply's questions, or None if none needs an answer. Records them as asked.

    A go-ahead or the goal's next step is added where it goes with them. Questions that are asked again, with nothing
    new to say to them, count as a setback, and one too many makes the move a `give_up`.
    """
    state, questions = exchange.agenda.state, exchange.questions
    if not exchange.agenda.is_pending and (state.booked or state.dropped or state.told):
        # Once served, the customer passes over questions that name no slot and offer nothing.
        questions = [
            each for each in questions if each.slots or each.purpose == "offer" or exchange.last.name == "request"
        ]
    answers = [
        answer_choice(exchange, each) if each.options else (_answer_question(exchange, each), None)
        for each in questions
    ]
    acts = list(dict.fromkeys(act for own, _ in answers for act in own))
    is_asked_again = bool(questions) and all(_question_key(question) in state.asked_of_me for question in questions)
    state.asked_of_me += [*map(_question_key, questions), *(slot for question in questions for slot in question.slots)]
    if not acts:
        return None
    if acts == [Act("deny")] and not (exchange.agenda.is_pending and exchange.agenda.is_all_said):
        return next_step_move(exchange).model_copy(update={"lead": "decline"})
    if any(act.slot == "intent" for act in acts):
        return exchange.restating_move("none")
    valued = {act.slot for act in acts if act.value not in ("", DONT_CARE)}
    acts = [act for act in acts if act.value != DONT_CARE or act.slot not in valued]
    is_idle = all(act.intent != "inform" or act.value == DONT_CARE for act in acts)
    go_ahead = agree(exchange) if is_idle and exchange.says("confirm") else None
    move = exchange.move("answer", {}, more=[*acts, *(go_ahead.acts if go_ahead else [])])
    if len(questions) == 1 and questions[0].numbers and (place := answers[0][1]) is not None and not is_asked_again:
        move.number = questions[0].numbers[place]
    is_news = any(
        act.intent == "inform" and exchange.agenda.unsaid({act.slot: act.value})
        for act in acts
        if act.slot in exchange.agenda.wants
    )
    if is_asked_again and not is_news:
        return exchange.retry_or_give_up(move.model_copy(update={"lead": "again" if valued - {""} else "none"}))
    return move


def _question_key(question: Question) -> str:
    """The text that identifies a repeated question: its sorted options or slots, or its subject, or its quote."""
    return " ".join(sorted(question.options or question.slots)) or question.subject or question.quote


def _answer_question(exchange: Exchange, question: Question) -> list[Act]:
    """The acts that answer one question that has no options. Empty if it is best passed over.

    An offer is declined, a screening question gets a no, and a read-back or a question about the customer a yes.
    """
    if question.purpose == "offer":
        return [Act("deny")]
    agenda = exchange.agenda
    is_in_passing = not (agenda.task.intent or question.slots or contains_phrase(question.quote, "your"))
    if is_in_passing and _question_key(question) not in agenda.state.asked_of_me and _has_more_to_say(exchange):
        # In a search, "Will that do?" is best answered by going on.
        return []
    if question.purpose == "screening":
        return [Act("no")]
    if question.purpose in ("read_back", "about_customer"):
        return [Act("yes")]
    if not (question.slots or agenda.is_pending) and agenda.task.intent and agenda.unanswered():
        # "What would you like to know?"
        return _answer_without_value(exchange, question) if question.subject else []
    return (
        _answer_if_misread(exchange, question)
        or _answer_with_values(exchange, question)
        or _answer_without_value(exchange, question)
    )


def _answer_if_misread(exchange: Exchange, question: Question) -> list[Act]:
    """Acts that give the asked and all unsaid values, if the question's slots seem misread. Otherwise empty.

    They seem so when all were answered before, and the question's words name none of them. It is always empty for a
    task without an intent, or with nothing unsaid.
    """
    agenda, names = exchange.agenda, [name for slot in question.slots for name in (slot, *exchange.slot(slot).names)]
    is_answered = bool(question.slots and agenda.task.intent) and agenda.state.said.keys() >= {*question.slots}
    is_doubtful = is_answered and not any(contains_phrase(question.quote, name) for name in names)
    unsaid = {slot: agenda.wants[slot] for slot in agenda.unsaid(agenda.wants)} if is_doubtful else {}
    return exchange.move("answer", agenda.release_values(question.slots) | unsaid).acts if unsaid else []


def _has_more_to_say(exchange: Exchange) -> bool:
    """Whether the task has unsaid values or unanswered requests, or the bot has told something of an offer."""
    agenda = exchange.agenda
    return bool(agenda.unsaid(agenda.wants) or agenda.unanswered() or agenda.state.told)


def _answer_with_values(exchange: Exchange, question: Question) -> list[Act]:
    """Inform acts with the facts and values that the question asks for. Any that were withheld are marked as released.

    An informable slot that the task lacks gets DONT_CARE. If it is a time and the task has other times, those are given
    instead, with DONT_CARE only when it is asked for again.
    """
    agenda, facts = exchange.agenda, exchange.goal.facts
    # Where the words name something else, the slot is only the reader's guess, and is no good if it was given before.
    asked = [slot for slot in question.slots if not question.subject or slot not in agenda.state.said]
    values = {name: facts[name] for name in asked if name in facts} | agenda.release_values(asked)
    for slot in (slot for slot in asked if slot not in values and exchange.slot(slot).informable):
        # Asked when to leave, someone who cares when to arrive says that.
        instead = {s: v for s, v in agenda.wants.items() if exchange.slot(s).kind == exchange.slot(slot).kind == "time"}
        values |= instead | ({} if instead and slot not in agenda.state.asked_of_me else {slot: DONT_CARE})
    return exchange.move("answer", values).acts


def _answer_without_value(exchange: Exchange, question: Question) -> list[Act]:
    """Acts for a question that the goal has no value for: that the customer does not know or mind. May be empty.

    Values or facts not yet said may be given instead, since they may be what is meant, under another name.
    """
    agenda, progress, domain = exchange.agenda, exchange.progress, exchange.agenda.domain
    is_asked_again = _question_key(question) in agenda.state.asked_of_me
    facts = {
        name: fact
        for name, fact in exchange.goal.facts.items()
        if name not in (*progress.facts_given, *exchange.goal.withhold)
    }
    unsaid = {slot: agenda.wants[slot] for slot in agenda.unsaid(agenda.wants)}
    if unsaid and (is_asked_again or not question.subject or question.purpose != "detail"):
        return exchange.move("answer", unsaid).acts if agenda.task.intent else []
    if is_asked_again and facts:
        return exchange.move("answer", facts).acts
    if not agenda.task.intent and question.purpose != "detail" and not agenda.is_pending:
        return []
    if question.purpose == "reason":
        return [Act("no_reason", domain)]
    if question.purpose == "preference":
        return [Act("shrug", domain)]
    if question.subject:
        return [Act("unknown", domain, "", question.subject)]
    is_greeting = exchange.last.name == "open" or exchange.says("pardon")
    return [] if is_greeting or not agenda.is_pending else [Act("unsure", domain)]
