"""`--system convlab`: our language understanding, then ConvLab's state tracker, rule policy and templates."""

import random
from collections.abc import Sequence
from functools import lru_cache

from usergraph.multiwoz.names import from_corpus, to_corpus
from usergraph.multiwoz.nlu.loading import read_turn, reader
from usergraph.multiwoz.runtime import convlab, drawing_from
from usergraph.multiwoz.speech import say
from usergraph.multiwoz.tracker import State, Tracker, as_convlab2
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE, Speaker, Turn
from usergraph.support.seeds import derive_seed
from usergraph.systems.bot import Bot, Reply, Session

_GREETING = "Hello, how can I help you?"


class Conversation:
    def __init__(self, session: Session) -> None:
        self._rng = random.Random(session.seed)
        self._tracker = Tracker()
        self._policy = convlab().policy.RuleBasedMultiwozBot()
        self._acts: list[list[Act]] = []

    def understand(self, message: str) -> list[Act]:
        return read_turn(message, "user", self._acts)

    def answer(self, message: str) -> Reply:
        heard = self.understand(message)
        self._tracker.hear(heard)
        state = self._tracker.state
        situation = {
            "user_action": list(map(to_corpus, heard)),
            "belief_state": as_convlab2(state),
            "request_state": {},
        }
        with drawing_from(self._rng):
            decided = self._policy.predict(situation)
            # The policy repeats a user's "dontcare", which the templates would put as the bot's own indifference.
            decided = [act for act in decided if act[3] != DONT_CARE] or decided
            text = say(decided, "system")
        self._acts += [heard, [from_corpus(*act) for act in decided]]
        return Reply.model_validate({"reply": text, "state": state})


class ConvLabBot(Bot):
    goal_source = "multiwoz"
    may_be_copied = True
    conversation = Conversation

    def __init__(self, opens: bool = False) -> None:
        self.opens = opens
        self._conversations: dict[str, Conversation] = {}

    def load(self) -> None:
        reader()

    async def reply(self, message: str | None, session: Session) -> Reply:
        if message is None:
            return Reply(reply=_GREETING)
        if session.id not in self._conversations:
            self._conversations[session.id] = self.conversation(session)
        return self._conversations[session.id].answer(message)

    def understand(self, turns: Sequence[Turn]) -> list[Act]:
        return _read(tuple((turn.speaker, turn.text) for turn in turns))[-1]

    def track(self, turns: Sequence[Turn]) -> State:
        tracker = Tracker()
        for turn, acts in zip(turns, _read(tuple((turn.speaker, turn.text) for turn in turns)), strict=True):
            tracker.hear(acts if turn.speaker == "user" else [])
        return tracker.state

    def say(self, acts: Sequence[Act]) -> str:
        with drawing_from(random.Random(derive_seed(*acts))):
            return say(map(to_corpus, acts), "system")

    async def close(self, session: Session) -> None:
        self._conversations.pop(session.id, None)


@lru_cache(maxsize=256)
def _read(turns: tuple[tuple[Speaker, str], ...]) -> list[list[Act]]:
    earlier = _read(turns[:-1]) if turns[1:] else []
    return [*earlier, read_turn(turns[-1][1], turns[-1][0], earlier)]
