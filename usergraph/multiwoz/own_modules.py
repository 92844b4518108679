"""Adapters for a custom NLU, DST, policy or NLG that is written to ConvLab 3's interface."""

import inspect
from collections.abc import Sequence
from copy import deepcopy
from typing import Any, ClassVar

from pydantic import ConfigDict, TypeAdapter, ValidationError

from usergraph.multiwoz.modules import Decision, TrackerOutput, Utterance
from usergraph.multiwoz.names import from_unified
from usergraph.multiwoz.tracker import as_unified
from usergraph.multiwoz.unified import for_templates, from_unified_acts, history_state, request_state, unified_acts
from usergraph.schema.act import Act
from usergraph.schema.errors import SetupError
from usergraph.support.secrets import describe_error
from usergraph.systems.bot import BotError

_LENIENT = ConfigDict(coerce_numbers_to_str=True)
_ACTS = TypeAdapter(list[tuple[str, str, str, str]], config=_LENIENT)
_BELIEF_STATE = TypeAdapter(dict[str, dict[str, str | None]], config=_LENIENT)
_TEXT = TypeAdapter(str)
_ACTS_FORM = "a list of [intent, domain, slot, value]"
_UNSET = (None, "", "none", "not mentioned")


class OwnModule:
    """The base of the adapters. `option` names the bot's option, and `method` the method that the module needs."""

    option: ClassVar[str]
    method: ClassVar[str]

    def __init__(self, given: Any) -> None:
        """Make one dialogue's module, by calling a class or function or by copying an instance, and start it.

        Raises `SetupError` if that fails, or if the module lacks `method`.
        """
        is_factory = inspect.isclass(given) or (callable(given) and not hasattr(given, self.method))
        try:
            self._module = given() if is_factory else deepcopy(given)
            if hasattr(self._module, "init_session"):
                self._module.init_session()
        except Exception as error:
            raise SetupError(
                f"system.{self.option}: the module could not be {'made' if is_factory else 'copied'} and started: "
                f"{describe_error(error)}. Give a class, or a function of no arguments that returns the module."
            ) from error
        if not callable(getattr(self._module, self.method, None)):
            kind = type(self._module).__name__
            raise SetupError(f"system.{self.option}: the module should have a method `{self.method}`; {kind} has none.")

    def _validate(self, answer: Any, shape: TypeAdapter[Any], form: str) -> Any:
        """The module's `answer`, validated as `shape`. Raises `BotError`, quoting `form`, if it does not fit."""
        try:
            return shape.validate_python(answer)
        except ValidationError:
            problem = f"`{self.method}` should give {form}, and gave {answer!r:.200}"
            raise BotError(f"system.{self.option}: {problem}.") from None


class OwnNlu(OwnModule):
    """The adapter for a custom NLU."""

    option, method = "nlu", "predict"

    def understand(self, message: str, earlier: Sequence[Utterance]) -> list[Act]:
        """The acts that the module's `predict` finds in `message`. Raises `BotError` if they are malformed."""
        answer = self._module.predict(message, context=[utterance.text for utterance in earlier])
        return from_unified_acts(self._validate(answer, _ACTS, _ACTS_FORM))


class OwnDst(OwnModule):
    """The adapter for a custom state tracker.

    With `reads_words` it gets the user's text in place of acts, and may leave the acts that it finds in `user_action`.
    """

    option, method = "dst", "update"

    def __init__(self, given: Any, *, reads_words: bool) -> None:
        super().__init__(given)
        self._reads_words = reads_words

    def track(self, history: Sequence[Utterance]) -> TrackerOutput:
        """The filled slots and the user's acts after the module's `update`. Raises `BotError` on a malformed result."""
        known = history_state(history) | ({"user_action": history[-1].text} if self._reads_words else {})
        if isinstance(getattr(self._module, "state", None), dict):
            self._module.state.update(known)
        whole = self._module.update(known["user_action"])
        belief = whole.get("belief_state") if isinstance(whole, dict) else None
        if belief is None:
            raise BotError(f"system.dst: `update` should give a dict with `belief_state`, and gave {whole!r:.200}.")
        filled = {
            domain: {from_unified(domain, slot): value for slot, value in slots.items() if value not in _UNSET}
            for domain, slots in self._validate(
                belief, _BELIEF_STATE, "`belief_state` as {domain: {slot: text}}"
            ).items()
        }
        acts = history[-1].acts
        if self._reads_words and isinstance(whole.get("user_action"), list):
            acts = from_unified_acts(self._validate(whole["user_action"], _ACTS, f"`user_action` as {_ACTS_FORM}"))
        return TrackerOutput({domain: slots for domain, slots in filled.items() if slots}, acts, whole)


class OwnPolicy(OwnModule):
    """The adapter for a custom policy."""

    option, method = "policy", "predict"

    def decide(self, history: Sequence[Utterance], tracked: TrackerOutput) -> Decision | str:
        """The acts or the text that the module's `predict` gives. Raises `BotError` if it gives anything else."""
        state = history_state(history) | {
            "belief_state": as_unified(tracked.state),
            "request_state": request_state(history),
            "terminated": False,
        }
        answer = self._module.predict(state | deepcopy(tracked.unified or {}))
        if isinstance(answer, str):
            return answer
        acts = from_unified_acts(self._validate(answer, _ACTS, f"{_ACTS_FORM}, or text"))
        return Decision(acts, for_templates(acts))


class OwnNlg(OwnModule):
    """The adapter for a custom NLG."""

    option, method = "nlg", "generate"

    def say(self, decision: Decision, history: Sequence[Utterance]) -> str:
        """The text that the module's `generate` gives for the decision's acts. Raises `BotError` if it is not text."""
        answer = self._module.generate(unified_acts(decision.acts, history))
        return str(self._validate(answer, _TEXT, "text"))
