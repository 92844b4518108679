"""The four kinds of module in ConvLab's bot, and the ones that it has by default. Each object serves one dialogue."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from usergraph.multiwoz.names import from_corpus, to_corpus
from usergraph.multiwoz.nlu.loading import read_turn
from usergraph.multiwoz.runtime import convlab
from usergraph.multiwoz.speech import Mode, acts_to_text
from usergraph.multiwoz.tracker import State, Tracker, as_convlab2
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE, Speaker


class Utterance(NamedTuple):
    """One turn of the dialogue, as the bot's modules see it."""

    speaker: Speaker
    text: str
    acts: list[Act]


class TrackerOutput(NamedTuple):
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
    """The interface of the module that reads the user's acts."""

    def understand(self, message: str, earlier: Sequence[Utterance]) -> list[Act]:
        """The acts in the user's `message`, given the `earlier` turns."""


class Dst(Protocol):
    """The interface of the dialogue state tracker."""

    def track(self, history: Sequence[Utterance]) -> TrackerOutput:
        """The state after the user's turn that ends `history`. It is called once for each user turn, in order."""


class Policy(Protocol):
    """The interface of the module that decides on the reply."""

    def decide(self, history: Sequence[Utterance], tracked: TrackerOutput) -> Decision | str:
        """The acts of the reply, or its text."""


class Nlg(Protocol):
    """The interface of the module that puts acts into words."""

    def say(self, decision: Decision, history: Sequence[Utterance]) -> str:
        """The text of the reply that expresses the decision's acts."""


class LinearNlu:
    """The default NLU: linear classifiers, trained on ConvLab's templates."""

    def understand(self, message: str, earlier: Sequence[Utterance]) -> list[Act]:
        """The acts in the user's `message`, with the acts of the `earlier` turns as context."""
        return read_turn(message, "user", [utterance.acts for utterance in earlier])


class RuleDst:
    """The default tracker: ConvLab's `RuleDST`."""

    def __init__(self) -> None:
        self._tracker = Tracker()

    def track(self, history: Sequence[Utterance]) -> TrackerOutput:
        """Enter the acts of the last turn into the tracker, and return the new state with those acts."""
        self._tracker.hear(history[-1].acts)
        return TrackerOutput(self._tracker.state, history[-1].acts)


class RulePolicy:
    """The default policy: ConvLab's rule-based bot. Given no acts, it answers whatever has changed in the state."""

    def __init__(self) -> None:
        self._rules = convlab().policy.RuleBasedMultiwozBot()

    def decide(self, history: Sequence[Utterance], tracked: TrackerOutput) -> Decision:
        """The acts of the reply by ConvLab's rules. Those with the value `dontcare` are dropped if others remain."""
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
    """The default NLG: ConvLab's templates."""

    def __init__(self, mode: Mode = "manual") -> None:
        self._mode = mode

    def say(self, decision: Decision, history: Sequence[Utterance]) -> str:
        """The text that ConvLab's system templates give for the decision. Call it within `drawing_from`."""
        return acts_to_text(decision.for_templates, "system", self._mode)
