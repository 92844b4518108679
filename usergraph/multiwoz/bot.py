"""`--system convlab`: language understanding, a state tracker, a policy and templates, each of which can be swapped."""

import random
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from usergraph.multiwoz.modules import Decision, Nlg, TrackerOutput, Utterance
from usergraph.multiwoz.names import to_corpus
from usergraph.multiwoz.nlu.loading import load_act_reader, read_turn
from usergraph.multiwoz.pipeline import Pipeline, choose_pipeline
from usergraph.multiwoz.runtime import drawing_from
from usergraph.multiwoz.tracker import State
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Turn
from usergraph.support.seeds import derive_seed
from usergraph.support.threads import run_serially
from usergraph.systems.bot import Bot, BotError, BotReply, Session

_GREETING = "Hello, how can I help you?"
_DEFAULT = Pipeline()


class Listener:
    """The NLU and the tracker, following one dialogue."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.history: list[Utterance] = []
        self.tracked = TrackerOutput({}, [])
        self._nlu, self._dst = pipeline.nlu and pipeline.nlu(), pipeline.dst()

    def understand(self, message: str) -> list[Act]:
        """The NLU's acts for the user's `message`, or none without an NLU. The history is not changed."""
        return self._nlu.understand(message, self.history) if self._nlu else []

    def hear_user(self, message: str) -> None:
        """Read the user's `message`, update the tracked state, and append the turn to the history."""
        said = Utterance("user", message, self.understand(message))
        self.tracked = self._dst.track([*self.history, said])
        self.history.append(said._replace(acts=self.tracked.user_acts))

    def hear_system(self, text: str) -> None:
        """Append the bot's reply to the history, with its acts as the built-in NLU reads them, even if `nlu` is set."""
        self.history.append(Utterance("system", text, read_turn(text, "system", [u.acts for u in self.history])))


class Conversation(Listener):
    """All four modules of the bot, for one dialogue."""

    def __init__(self, session: Session, pipeline: Pipeline = _DEFAULT) -> None:
        super().__init__(pipeline)
        self._rng = random.Random(session.seed)
        self._policy, self._nlg = pipeline.policy(), pipeline.nlg and pipeline.nlg()

    def answer(self, message: str) -> BotReply:
        """The bot's reply to `message`, with the tracked state. Both turns are appended to the history.

        Raises `BotError` if the policy gives acts and there is no NLG.
        """
        with drawing_from(self._rng):
            self.hear_user(message)
            decided = self._policy.decide(self.history, self.tracked)
            if isinstance(decided, str):
                self.hear_system(decided)
            elif self._nlg:
                text = self._nlg.say(decided, self.history)
                self.history.append(Utterance("system", text, decided.acts))
            else:
                raise BotError("system.policy: `predict` gave acts, but system.nlg is `none`. Leave system.nlg out.")
        return BotReply.model_validate({"reply": self.history[-1].text, "state": self.tracked.state})


class ConvLabBot(Bot):
    """ConvLab's pipeline bot.

    `understand`, `track` and `say` are for `usergraph components`. One whose module is left out is None.
    """

    goal_source = "multiwoz"

    def __init__(
        self, opens: bool = False, nlu: Any = None, dst: Any = None, policy: Any = None, nlg: Any = None
    ) -> None:
        """Choose the modules, as `choose_pipeline` does. With `opens`, the bot speaks first."""
        self.opens = opens
        self._pipeline = pipeline = choose_pipeline(nlu, dst, policy, nlg)
        self.may_be_copied = pipeline.is_quick
        self.conversation: Callable[[Session], Conversation] = partial(Conversation, pipeline=pipeline)
        self.understand = self._understand if pipeline.nlu else None
        self.say = partial(_say_acts, cache(pipeline.nlg)) if pipeline.nlg else None
        self._conversations: dict[str, Conversation] = {}
        self._listener: Listener | None = None

    def load(self) -> None:
        """Load the NLU. With a neural or custom module, also build each module once, so that it fails early."""
        load_act_reader()
        if not self._pipeline.is_quick:
            for make in filter(None, self._pipeline):
                make()

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The reply to `message`, or a greeting for None."""
        if message is None:
            return BotReply(reply=_GREETING)
        answer = partial(self._answer, message, session)
        return answer() if self._pipeline.is_quick else await run_serially(answer)

    def _answer(self, message: str, session: Session) -> BotReply:
        """The reply of the session's conversation, which is started on its first message."""
        if session.id not in self._conversations:
            self._conversations[session.id] = self.conversation(session)
        return self._conversations[session.id].answer(message)

    async def close(self, session: Session) -> None:
        """Forget the session's conversation."""
        self._conversations.pop(session.id, None)

    def track(self, turns: Sequence[Turn]) -> State:
        """The tracker's state after `turns`."""
        return self._listener_after(turns).tracked.state

    def _understand(self, turns: Sequence[Turn]) -> list[Act]:
        """The acts that the bot reads in the last of `turns`."""
        return self._listener_after(turns).history[-1].acts

    def _listener_after(self, turns: Sequence[Turn]) -> Listener:
        """A listener that has processed `turns`. The last one is reused if `turns` continue its history.

        A corpus's dialogue arrives one turn longer each time, so this saves reading it again.
        """
        said, listener = [(turn.speaker, turn.text) for turn in turns], self._listener
        if not listener or [utterance[:2] for utterance in listener.history] != said[: len(listener.history)]:
            listener = self._listener = Listener(self._pipeline)
        with drawing_from(random.Random(0)):
            for speaker, text in said[len(listener.history) :]:
                (listener.hear_user if speaker == "user" else listener.hear_system)(text)
        return listener


def _say_acts(nlg: Callable[[], Nlg], acts: Sequence[Act]) -> str:
    """The NLG's text for `acts`. It is seeded by the acts, so the same acts give the same text."""
    with drawing_from(random.Random(derive_seed(*acts))):
        return nlg().say(Decision(list(acts), list(map(to_corpus, acts))), ())
