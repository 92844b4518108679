"""The simulated user, one turn at a time."""

from usergraph.interactive.user import SimulatedUser, UserTurn
from usergraph.multiwoz.session import ConvLabUser

__all__ = ["ConvLabUser", "SimulatedUser", "UserTurn"]
