"""The errors that usergraph raises on purpose. Each message names the cause and, where there is one, the fix."""


class UsergraphError(Exception):
    """The base class of all of usergraph's errors."""


class InputError(UsergraphError):
    """A flag, option or file is wrong. Raised before any dialogue starts."""


class NeedsTasks(InputError):
    """A goal has only a description where tasks are required. A run handles this by having the model write them."""


class SetupError(UsergraphError):
    """Something that a run needs is unavailable: a download, a key, a place to write."""


class SimulatorError(UsergraphError):
    """The model or the strategy could not write a turn."""
