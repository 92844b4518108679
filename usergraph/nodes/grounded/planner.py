"""Deciding the customer's next move."""

import random
from collections.abc import Iterable, Mapping

from usergraph.nodes.grounded.manner import Manner
from usergraph.nodes.grounded.progress import Agenda, Progress
from usergraph.reading.questions import facts_asked, is_open, is_personal, wants_a_detail
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.goal import Goal
from usergraph.schema.move import Lead, Move
from usergraph.schema.ontology import MoveName, Ontology, is_key
from usergraph.values.text import words

_AT_A_TIME = (2, 3, 3)
_NAMING = 0.25


class Planner:
    """First it deals with whatever the bot's reply calls for; failing that, it takes the goal one step on."""

    def __init__(self, goal: Goal, progress: Progress, ontology: Ontology, manner: Manner, rng: random.Random) -> None:
        self._goal, self._progress, self._ontology, self._manner, self._rng = goal, progress, ontology, manner, rng
        self._agenda = Agenda(goal, progress, ontology)

    def next_move(self, heard: list[Act]) -> Move:
        acts = [act for act in heard if act.domain in (self._agenda.domain, "general")]
        move = None
        if last := self._progress.last:
            if Act("handover") in heard:
                return Move(name="goodbye", acts=[Act("bye")])
            is_astray = self._is_astray(heard, last)
            self._agenda.hear([] if is_astray else acts)
            move = self._take_back() or (self._start_over() if is_astray else None)
            move = move or self._repair(acts, last) or self._answer(acts, last) or self._repeat(acts, last)
        move = move or self._advance(acts)
        self._agenda.say(move)
        self._progress.last = move
        return move

    def _take_back(self) -> Move | None:
        slot, self._progress.decoy = self._progress.decoy, None
        return self._move("change", {slot: self._agenda.wants[slot]}, "retract") if slot else None

    def _repair(self, acts: list[Act], last: Move) -> Move | None:
        agenda, state, intents = self._agenda, self._agenda.state, {act.intent for act in acts}
        if wrong := agenda.misheard(acts):
            rebooking = agenda.booking if wrong.keys() & agenda.booking.keys() else {}
            return self._despite_setback(self._move("correct", rebooking | wrong, "object"))
        if intents.isdisjoint({"nooffer", "nobook"}):
            return None
        if any(act.slot in agenda.booking for act in last.acts) and agenda.task.booking_fallback and not state.rebooked:
            state.rebooked = "nobook" in intents or not agenda.task.fallback or state.fell_back
            if state.rebooked:
                return self._move("fallback", agenda.booking, "regret")
        if "nooffer" in intents and not state.fell_back and agenda.task.fallback.keys() & state.said.keys():
            state.fell_back = True
            return self._move("fallback", {slot: agenda.constraints[slot] for slot in agenda.task.fallback}, "regret")
        if "nobook" in intents:
            # A plain refusal is worth one more try, and no more.
            state.setbacks = max(state.setbacks, self._manner.setbacks - 1)
        if "nobook" in intents and agenda.booking and not agenda.unsaid(agenda.constraints):
            return self._despite_setback(self._book("again"))
        return self._start_over()

    def _is_astray(self, heard: list[Act], last: Move) -> bool:
        """Whether the bot has offered, or answered about, something of another kind altogether."""
        asked = {act.slot for act in last.acts if act.intent == "request"}
        foreign = (act for act in heard if act.domain not in (self._agenda.domain, "general"))
        return any(a.intent in ("nooffer", "request") or a.slot in asked or is_key(a.domain, a.slot) for a in foreign)

    def _start_over(self) -> Move:
        agenda = self._agenda
        return self._despite_setback(self._move("open", agenda.constraints, "again", agenda.subject))

    def _answer(self, acts: list[Act], last: Move) -> Move | None:
        agenda, state, wants = self._agenda, self._agenda.state, self._agenda.wants
        asked = [act.slot for act in acts if act.intent == "request"]
        question = " ".join(act.value or act.slot for act in acts if act.intent in ("ask", "request"))
        values = facts_asked(self._goal.facts, question)
        # "Your date of birth" is not the date of the visit.
        asked = [slot for slot in asked if not any(set(words(slot)) < set(words(name)) for name in values)]
        values |= {slot: wants[slot] for slot in asked if slot in wants}
        is_asked_again = question in state.asked_of_me
        state.asked_of_me.append(question)
        for slot in (slot for slot in asked if slot not in values):
            # Asked when to leave, someone who cares when to arrive says that.
            instead = {s: v for s, v in wants.items() if self._kind(s) == self._kind(slot) == "time"}
            values |= instead | ({} if instead and slot not in state.asked_of_me else {slot: DONT_CARE})
        state.asked_of_me += asked
        if values:
            if not agenda.unsaid(values) and is_asked_again:
                return self._despite_setback(self._move("answer", values, "again"))
            return self._move("answer", values)
        is_all_said = not agenda.unsaid(wants)
        wants_go_ahead = {"confirm", *(["offerbook"] if agenda.booking or agenda.is_errand else [])} & {
            act.intent for act in acts
        }
        is_held_up = last.name == "request" and state.told.keys().isdisjoint(act.slot for act in last.acts)
        is_due = agenda.booking or not agenda.task.requests or is_held_up
        # Whatever its words, a bot that reads the details back and books nothing is waiting for a yes.
        is_recap = any(act.slot in agenda.booking for act in acts) and last.name != "confirm"
        is_recap &= all(act.intent in ("inform", "ask") for act in acts)
        is_recap &= not wants_a_detail(question)
        if (wants_go_ahead or is_recap) and is_all_said and not state.booked and is_due:
            move = self._move("confirm", {}, more=[Act("affirm")])
            return self._despite_setback(move) if last.name == "confirm" else move
        is_waiting = "book" not in (act.intent for act in acts) and not state.booked
        is_waiting = is_waiting and (bool(agenda.booking) or all(act.intent in ("ask", "request") for act in acts))
        if question and is_waiting and (is_all_said or is_personal(question)):
            move = self._guess(question, last, is_asked_again=is_asked_again)
            return self._despite_setback(move) if is_asked_again else move
        return None

    def _guess(self, question: str, last: Move, *, is_asked_again: bool) -> Move:
        """The question names nothing that the customer has, but may mean something under another name."""
        agenda, facts = self._agenda, self._goal.facts
        if is_asked_again and (kept := {name: facts[name] for name in agenda.unsaid(facts)}):
            return self._move("answer", kept)
        if is_asked_again and not wants_a_detail(question) and last.name != "confirm":
            return self._move("confirm", {}, more=[Act("affirm")])
        unheard = {slot: value for slot, value in agenda.wants.items() if slot not in agenda.state.confirmed}
        likely = {slot: value for slot, value in unheard.items() if self._kind(slot) == "text"}
        values = agenda.wants if is_asked_again else likely if is_open(question) else {}
        return self._move("answer", values, more=[Act("shrug")])

    def _repeat(self, acts: list[Act], last: Move) -> Move | None:
        """The same move in other words, if the bot did not take it up."""
        agenda, intents = self._agenda, {act.intent for act in acts}
        requested = [act.slot for act in last.acts if act.intent == "request" and act.slot in agenda.task.requests]
        if last.name == "request":
            is_missed = bool(requested) and agenda.state.told.keys().isdisjoint(requested)
        elif agenda.booking and not agenda.unsaid(agenda.wants) and not agenda.state.booked:
            return self._despite_setback(self._book("again"))
        else:
            is_missed = "pardon" in intents or (intents == {"bye"} and last.name != "confirm")
        if not is_missed:
            return None
        if last.name == "request" and len(requested) > 1 and "bye" not in intents:
            return self._move("request", {}, more=[Act("request", agenda.domain, requested[0])])
        name = last.name if last.name in ("open", "request", "book", "confirm", "answer") else "inform"
        return self._despite_setback(Move(name=name, domain=agenda.domain, acts=last.acts, lead="again"))

    def _advance(self, acts: list[Act]) -> Move:
        agenda, intents = self._agenda, {act.intent for act in acts}
        if not agenda.state.opened:
            return self._open()
        if unsaid := agenda.unsaid(agenda.constraints):
            return self._move("inform", self._some(unsaid))
        is_offer = any(act.intent == "offerbook" or (act.value and is_key(act.domain, act.slot)) for act in acts)
        if agenda.booking and not agenda.state.booked:
            return self._choosing(self._book("accept" if is_offer else "none"))
        if slots := agenda.unanswered():
            lead: Lead = "thanks" if "book" in intents else "accept" if is_offer else "none"
            lead = "decline" if "offerbook" in intents and not agenda.booking else lead
            return self._choosing(
                self._move("request", {}, lead, [Act("request", agenda.domain, s) for s in slots[:3]])
            )
        if self._progress.current + 1 == len(self._goal.tasks):
            return Move(name="goodbye", acts=[Act("bye")])
        self._progress.current += 1
        self._agenda = Agenda(self._goal, self._progress, self._ontology)
        return self._open()

    def _open(self) -> Move:
        agenda, task = self._agenda, self._agenda.task
        values, more = self._some(list(agenda.constraints)), agenda.subject
        if task.intent and not values and not self._manner.all_at_once:
            values = dict(list(agenda.booking.items())[: self._rng.choice(_AT_A_TIME)])
        if self._manner.all_at_once:
            values = agenda.constraints
        if self._manner.changes_mind:
            values |= self._decoy(values)
        if self._manner.all_at_once:
            # Nobody books what they are about to take back.
            more += self._book("none").acts if agenda.booking and not self._progress.decoy else []
            more += [Act("request", agenda.domain, slot) for slot in task.requests]
        return self._move("open", values, "next" if self._progress.current else "greet", more)

    def _choosing(self, move: Move) -> Move:
        """People name the offer that they take now and then, and when they have only part of its details."""
        agenda, told = self._agenda, self._agenda.state.told
        name = next((slot for slot in told if is_key(agenda.domain, slot) and slot not in agenda.wants), None)
        if (
            move.lead != "accept"
            or self._manner.terse
            or not name
            or not self._ontology.slot(agenda.domain, name).informable
        ):
            return move
        if told.keys().isdisjoint(agenda.task.requests) and self._rng.random() > _NAMING:
            return move
        return move.model_copy(update={"lead": "choose", "chosen": Act("inform", agenda.domain, name, told[name])})

    def _book(self, lead: Lead) -> Move:
        move = self._move("book", self._agenda.booking, lead)
        is_booking = self._agenda.is_reservation
        return move.model_copy(update={"acts": [Act("book", move.domain), *move.acts]}) if is_booking else move

    def _decoy(self, values: Mapping[str, str]) -> dict[str, str]:
        taken = {value.lower() for _, value in self._agenda.task.values() if isinstance(value, str)}
        others = {
            name: [value for value in slot.values if value.lower() not in {*taken, self._agenda.domain}]
            for name, slot in self._ontology.slots(self._agenda.domain).items()
            if name in values and slot.kind != "boolean"
        }
        if not (slots := [name for name, options in others.items() if options]):
            return {}
        self._progress.decoy = self._rng.choice(slots)
        return {self._progress.decoy: self._rng.choice(others[self._progress.decoy])}

    def _despite_setback(self, move: Move) -> Move:
        self._agenda.state.setbacks += 1
        is_spent = self._agenda.state.setbacks > self._manner.setbacks
        return Move(name="give_up", acts=[Act("quit")]) if is_spent else move

    def _some(self, slots: list[str]) -> dict[str, str]:
        chosen = self._rng.sample(slots, min(len(slots), self._rng.choice(_AT_A_TIME)))
        return {slot: self._agenda.constraints[slot] for slot in chosen}

    def _move(self, name: MoveName, values: Mapping[str, str], lead: Lead = "none", more: Iterable[Act] = ()) -> Move:
        domain, order = self._agenda.domain, list(self._ontology.slots(self._agenda.domain))
        slots = sorted(values, key=lambda slot: order.index(slot) if slot in order else len(order))
        acts = [*(Act("inform", domain, slot, values[slot]) for slot in slots), *more]
        return Move(name=name, domain=domain, acts=acts, lead=lead)

    def _kind(self, slot: str) -> str:
        return self._ontology.slot(self._agenda.domain, slot).kind
