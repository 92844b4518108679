"""What the grounded user's nodes pass between them."""

from typing import Any

from usergraph.nodes.base.state import TurnState
from usergraph.reading.verifier import UtteranceSpec
from usergraph.schema.move import Move
from usergraph.schema.reading import Reading


class GroundedState(TurnState, total=False):
    """A turn's state, with the reading of the bot's reply, the planned move and the rejected drafts."""

    heard: Reading
    """The reading of the bot's last reply."""
    move: Move
    rejected: list[dict[str, Any]]
    """This turn's refused drafts, each with its `text` and `problems`."""
    _brief: UtteranceSpec
    _anger: int
    _copied: bool
