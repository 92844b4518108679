"""What a planned user turn is to do."""

from typing import Literal

from pydantic import BaseModel

from usergraph.schema.act import Act
from usergraph.schema.ontology import MoveName

Lead = Literal["greet", "next", "thanks", "accept", "choose", "decline", "again", "object", "retract", "regret", "none"]


class Move(BaseModel):
    """`lead` is how it ties in with the bot's last reply. With `again`, the move is a rephrasing.

    With `choose`, the customer first names the offer that it takes, which is `chosen`.
    """

    name: MoveName
    domain: str = "general"
    acts: list[Act]
    lead: Lead = "none"
    chosen: Act | None = None

    @property
    def planned(self) -> list[Act]:
        return [self.chosen, *self.acts] if self.chosen else self.acts
