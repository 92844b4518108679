"""Gymnasium's spaces for a dialogue. Its own `Text` has a fixed alphabet, and takes no tool calls."""

import string
from typing import Any

from gymnasium import Space

from usergraph.systems.bot import BotError, as_reply

_SAMPLED_CHARACTERS, _SAMPLED_LENGTH = list(string.ascii_lowercase + " " * 6), 40


class MessageSpace(Space[Any]):
    """The space of the user's messages, which is any string."""

    @property
    def is_np_flattenable(self) -> bool:
        """Always false: text cannot be flattened into an array."""
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        """Forty random lower-case letters and spaces. `mask` and `probability` are ignored."""
        return "".join(self.np_random.choice(_SAMPLED_CHARACTERS, _SAMPLED_LENGTH))

    def contains(self, x: Any) -> bool:
        """Whether `x` is a string."""
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        """Whether `other` is a space of exactly the same class."""
        return type(other) is type(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class ReplySpace(MessageSpace):
    """Whatever a Python bot may return: a string, or `{reply, tool_calls, state, ended, handover}`."""

    def contains(self, x: Any) -> bool:
        """Whether `x` is a well-formed answer of a bot's."""
        try:
            as_reply(x)
        except BotError:
            return False
        return True
