"""What a planned user turn is to do."""

from typing import Literal

from pydantic import BaseModel

from usergraph.schema.act import Act
from usergraph.schema.ontology import MoveName

AnyMoveName = MoveName | Literal["check", "press", "side_question"]
MoveLead = Literal[
    "greet", "next", "thanks", "accept", "agree", "choose", "decline", "again", "object", "retract", "regret", "none"
]


class Move(BaseModel):
    """The plan for one user turn: the kind of move, and the dialogue acts that it is to convey.

    `lead` is how it ties in with the bot's last reply. With `again`, the move is a rephrasing. With `choose`, the
    customer first names the offer that it takes, which is `chosen`.

    Beyond a customer's usual acts there are `pick` (an option), `none_fits`, a plain `yes` or `no`, `unknown` (a
    detail), `shrug`, `check` (whether it was done), `press`, `side_question`, `vague` and `quit`.
    """

    name: AnyMoveName
    domain: str = "general"
    acts: list[Act]
    lead: MoveLead = "none"
    chosen: Act | None = None
    number: int | None = None
    """A menu's item, which is all that is sent."""

    @property
    def planned(self) -> list[Act]:
        """All the acts that the turn is to convey: any `chosen`, the offer that the customer takes, and then `acts`."""
        return [self.chosen, *self.acts] if self.chosen else self.acts
