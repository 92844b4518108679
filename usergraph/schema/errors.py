"""The errors that usergraph raises on purpose. Each message names the cause and, where there is one, the fix."""


class UsergraphError(Exception):
    """The base of them all."""


class InputError(UsergraphError):
    """A flag, option or file is wrong. Raised before any dialogue starts."""


class NeedsTasks(InputError):
    """A goal in prose is where only one with tasks will do. A run meets this by having the model write them."""


class SetupError(UsergraphError):
    """Something that a run needs cannot be had: a download, a key, a place to write."""


class SimulatorError(UsergraphError):
    """The model or the strategy could not write a turn."""
