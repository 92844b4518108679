"""`--system convlab:damd`: DAMD (Zhang et al. 2020), the neural bot whose weights are in ConvLab's release."""

import random

from usergraph.multiwoz.damd_network import DamdDialogue, load_damd
from usergraph.multiwoz.names import to_unified
from usergraph.multiwoz.runtime import drawing_from
from usergraph.support.threads import run_in_thread
from usergraph.systems.bot import Bot, BotReply, Session


class DamdBot(Bot):
    """DAMD as a bot under test. It reports its dialogue state with each reply."""

    goal_source = "multiwoz"

    def __init__(self) -> None:
        self._dialogues: dict[str, tuple[DamdDialogue, random.Random]] = {}

    def load(self) -> None:
        """Load DAMD's network, preparing its files on first use."""
        load_damd()

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """DAMD's reply to the message, with its state in ConvLab's unified slot names."""
        if session.id not in self._dialogues:
            self._dialogues[session.id] = DamdDialogue(), random.Random(session.seed)
        dialogue, rng = self._dialogues[session.id]
        with drawing_from(rng):
            text = await run_in_thread(lambda: dialogue.respond(message or ""))
        state = {
            domain: {to_unified(domain, slot): value for slot, value in slots.items()}
            for domain, slots in dialogue.state.items()
        }
        return BotReply.model_validate({"reply": text, "state": state})

    async def close(self, session: Session) -> None:
        """Forget the session's dialogue."""
        self._dialogues.pop(session.id, None)
