"""The four kinds of module in ConvLab's bot, and the ones that it has by default. Each object serves one dialogue."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from usergraph.multiwoz.names import from_corpus, to_corpus
from usergraph.multiwoz.nlu.loading import read_turn
from usergraph.multiwoz.runtime import convlab
from usergraph.multiwoz.speech import Mode, say
from usergraph.multiwoz.tracker import State, Tracker, as_convlab2
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE, Speaker


class Utterance(NamedTuple):
    speaker: Speaker
    text: str
    acts: list[Act]


class Tracked(NamedTuple):
    """What a tracker hands to the policy."""

    state: State
    user_acts: list[Act]
    unified: dict[str, Any] | None = None
    """The whole state, if the tracker keeps it in ConvLab's form."""


class Decision(NamedTuple):
    """The acts of a reply."""

    acts: list[Act]
    for_templates: list[list[str]]
    """The same in the corpus's spelling, which says less: a booking has no domain there."""


class Nlu(Protocol):
    def understand(self, message: str, earlier: Sequence[Utterance]) -> list[Act]: ...


class Dst(Protocol):
    def track(self, history: Sequence[Utterance]) -> Tracked:
        """The state after the user's turn, which is the last. It is called for each of them, in order."""


class Policy(Protocol):
    def decide(self, history: Sequence[Utterance], tracked: Tracked) -> Decision | str:
        """The acts of the reply, or its text."""


class Nlg(Protocol):
    def say(self, decision: Decision, history: Sequence[Utterance]) -> str: ...


class LinearNlu:
    def understand(self, message: str, earlier: Sequence[Utterance]) -> list[Act]:
        return read_turn(message, "user", [utterance.acts for utterance in earlier])


class RuleDst:
    def __init__(self) -> None:
        self._tracker = Tracker()

    def track(self, history: Sequence[Utterance]) -> Tracked:
        self._tracker.hear(history[-1].acts)
        return Tracked(self._tracker.state, history[-1].acts)


class RulePolicy:
    """Given no acts, it answers whatever has changed in the state."""

    def __init__(self) -> None:
        self._rules = convlab().policy.RuleBasedMultiwozBot()

    def decide(self, history: Sequence[Utterance], tracked: Tracked) -> Decision:
        situation = {
            "user_action": list(map(to_corpus, tracked.user_acts)),
            "belief_state": as_convlab2(tracked.state),
            "request_state": {},
        }
        decided = self._rules.predict(situation)
        # The policy repeats a user's "dontcare", which the templates would put as the bot's own indifference.
        decided = [act for act in decided if act[3] != DONT_CARE] or decided
        return Decision([from_corpus(*act) for act in decided], decided)


class TemplateNlg:
    def __init__(self, mode: Mode = "manual") -> None:
        self._mode = mode

    def say(self, decision: Decision, history: Sequence[Utterance]) -> str:
        return say(decision.for_templates, "system", self._mode)
