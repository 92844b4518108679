"""ConvLab's bot and the grounded user, each with a known fault. A fault notes in the turn that it has fired."""

import random
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from langgraph.runtime import Runtime

from usergraph import Act, Goal
from usergraph.graph import nested, strategy_graph
from usergraph.multiwoz.bot import Conversation, ConvLabBot
from usergraph.multiwoz.database import database
from usergraph.multiwoz.ontology import ontology
from usergraph.nodes import Context, TurnState
from usergraph.schema.dialogue import DONT_CARE
from usergraph.systems.bot import BotReply, Session

BY_TEMPLATE = {"name": "grounded", "phrasing": "template"}


def other_value(domain: str, name: str, value: str, rng: random.Random) -> str:
    slot = ontology().slot(domain, name)
    shapes = {"time": [f"{hour}:45" for hour in range(10, 22)], "number": list("12345"), "boolean": ["yes", "no"]}
    others = [other for other in shapes.get(slot.kind) or slot.values if other != value]
    # "A hotel" is heard as a topic, not as a type.
    return rng.choice([other for other in others if other != domain] or [value])


class Faulty(Conversation):
    """`plan` says where the fault strikes. It arrives in the goal's `variables`."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plan: Any = session.variables
        self.rng, self.turn, self.last, self.fired = random.Random(session.seed + 1), 0, "", False

    def answer(self, message: str) -> BotReply:
        self.turn += 1
        reply = super().answer(message)
        self.last = self.spoil(reply.reply)
        return BotReply(reply=self.last, state=reply.state, tool_calls=[{"name": "fault"}] if self.fired else None)

    def spoil(self, text: str) -> str:
        return text


class DropsConstraint(Faulty):
    def understand(self, message: str) -> list[Act]:
        heard = super().understand(message)
        kept = [act for act in heard if act[:3] != ("inform", self.plan["domain"], self.plan["slot"])]
        self.fired = kept != heard
        return [*kept, Act("inform", self.plan["domain"])] if self.fired else heard


class WrongPhone(Faulty):
    """It gives another entity's number."""

    def spoil(self, text: str) -> str:
        phones = {row["phone"] for row in database()[self.plan["domain"]] if "phone" in row}

        def swap(number: re.Match[str]) -> str:
            return self.rng.choice(sorted(phones - {number[0]})) if number[0] in phones else number[0]

        spoilt = re.sub(r"\d{10,11}", swap, text)
        self.fired = spoilt != text
        return spoilt


class WrongDay(Faulty):
    """It takes the day for the next. ConvLab's confirmations seldom name the day, so this one's do."""

    days = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "monday")
    day = ""

    def understand(self, message: str) -> list[Act]:
        heard = super().understand(message)
        for place, act in enumerate(heard):
            if act[:3] == ("inform", self.plan["domain"], "day") and act.value in self.days:
                self.day = self.days[self.days.index(act.value) + 1]
                heard[place] = act._replace(value=self.day)
        self.is_its_turn = any(act.domain == self.plan["domain"] for act in heard)
        return heard

    def spoil(self, text: str) -> str:
        self.fired = bool(self.day and self.is_its_turn and re.search(r"\b0000\d{4}\b", text))
        wording = self.rng.choice(["It is booked for {}.", "Your reservation is on {}.", "See you on {}!"])
        return f"{text} {wording.format(self.day.capitalize())}" if self.fired else text


class Loops(Faulty):
    def spoil(self, text: str) -> str:
        self.fired = self.turn > self.plan["turn"]
        return self.last if self.fired else text


class Mishears(Faulty):
    """It takes each value for another, with the chance `plan["chance"]`."""

    def understand(self, message: str) -> list[Act]:
        return [self._garbled(act) for act in super().understand(message)]

    def _garbled(self, act: Act) -> Act:
        has_value = act.intent == "inform" and act.value not in ("", DONT_CARE)
        if has_value and ontology().slot(act.domain, act.slot).informable and self.rng.random() < self.plan["chance"]:
            return act._replace(value=other_value(act.domain, act.slot, act.value, self.rng))
        return act


def bot_with(fault: type[Faulty]) -> ConvLabBot:
    bot = ConvLabBot()
    bot.conversation = fault
    return bot


def faultless() -> Any:
    """Nested as the faulty users are, so that it draws the same numbers and says the same up to their fault."""
    return strategy_graph(nested(BY_TEMPLATE))


def _pursuing(change: Callable[[dict[str, str], Any], dict[str, str]], plans: dict[str, Any]) -> Any:
    """A user who plays another goal than the one that it is judged by."""

    def altered(goal: Goal) -> Goal:
        plan = plans[goal.id]
        tasks = [
            task.model_copy(update={part: change(values, plan) for part, values in task if plan["slot"] in _of(values)})
            if task.domain == plan["domain"]
            else task
            for task in goal.tasks
        ]
        return goal.model_copy(update={"tasks": tasks})

    inner = nested(BY_TEMPLATE)

    async def speak(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        said = await inner(state | {"goal": altered(state["goal"])}, runtime)
        return said | {"details": {"fault": True}}

    speak.traits = inner.traits
    return strategy_graph(speak)


def _of(values: object) -> dict[str, Any]:
    return values if isinstance(values, dict) else {}


omitting = partial(_pursuing, lambda values, plan: {s: v for s, v in values.items() if s != plan["slot"]})
inventing = partial(_pursuing, lambda values, plan: values | {plan["slot"]: plan["value"]})


def leaving(plans: dict[str, Any]) -> Any:
    inner = nested(BY_TEMPLATE)

    async def speak(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        if len(state["history"]) < 2 * plans[state["goal"].id]["turn"]:
            return await inner(state, runtime)
        return {"utterance": "Thanks, that is all. Goodbye!", "leaving": True, "details": {"fault": True}}

    speak.traits = inner.traits
    return strategy_graph(speak)
