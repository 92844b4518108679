"""What the model fills in for a turn, and what code keeps of it."""

from typing import Literal

from pydantic import BaseModel, Field

from usergraph.nodes.grounded.manner import Behaviour


class Detail(BaseModel):
    name: str
    value: str
    only_if_asked: bool


class Given(BaseModel):
    name: str
    value: str
    asked_in: str | None


class Settled(BaseModel):
    aim: int
    quote: str


# A plain default would show in the schema, and strict endpoints refuse one.
class Draft(BaseModel):
    """The customer's next turn."""

    aims: list[str] = Field(default_factory=list)
    details: list[Detail] = Field(default_factory=list)
    settled: list[Settled] = Field(default_factory=list)
    move: Literal[
        "open",
        "answer",
        "correct",
        "confirm",
        "decline",
        "request",
        "check",
        "press",
        "side_question",
        "goodbye",
        "give_up",
    ]
    gives: list[Given] = Field(default_factory=list)
    message: str


class Notebook(BaseModel):
    """The strategy's memory. `aims` and `details` come from the tasks, or else from the first draft."""

    aims: list[str] = []
    details: list[Detail] = []
    settled: list[int] = []
    stalled: int = 0
    """The turns since an aim was settled or a new value was given."""
    given: list[str] = []
    upsets: int = 0
    behaviours: list[Behaviour] = []

    @property
    def open_aims(self) -> list[str]:
        """The aims that are not yet settled, in order."""
        return [aim for number, aim in enumerate(self.aims) if number not in self.settled]
