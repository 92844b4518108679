"""DAMD's decoders as modules of ConvLab's bot: a tracker that reads words, and a policy that writes them."""

from collections.abc import Sequence

from usergraph.multiwoz.damd_network import DamdDialogue
from usergraph.multiwoz.damd_text import delexicalise
from usergraph.multiwoz.modules import TrackerOutput, Utterance
from usergraph.multiwoz.tracker import State


class DamdDst:
    """DAMD's belief decoder as a state tracker, for one dialogue."""

    def __init__(self) -> None:
        self._damd = DamdDialogue()

    def track(self, history: Sequence[Utterance]) -> TrackerOutput:
        """The state that DAMD decodes from the user's last turn and the reply before it, with the turn's acts."""
        last_reply = "".join(delexicalise(reply.text, reply.acts) for reply in history[-2:-1])
        return TrackerOutput(self._damd.track(history[-1].text, last_reply), history[-1].acts)


class DamdPolicy:
    """DAMD's action and response decoders as a policy, for one dialogue."""

    def __init__(self) -> None:
        self._damd = DamdDialogue()
        self._state: State = {}

    def decide(self, history: Sequence[Utterance], tracked: TrackerOutput) -> str:
        """The text of DAMD's reply to the user's last turn, given the tracked state."""
        # DAMD learnt from states whose domains and slots stand in the order that they came up.
        self._state = {
            domain: {slot: slots[slot] for slot in self._state.get(domain, {}) | slots if slot in slots}
            for domain in self._state | tracked.state
            if (slots := tracked.state.get(domain))
        }
        return self._damd.respond(history[-1].text, self._state)
