"""Choosing the four modules of `--system convlab` from its options."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from usergraph.multiwoz.damd_modules import DamdDst, DamdPolicy
from usergraph.multiwoz.modules import Dst, LinearNlu, Nlg, Nlu, Policy, RuleDst, RulePolicy, TemplateNlg
from usergraph.multiwoz.own_modules import OwnDst, OwnNlg, OwnNlu, OwnPolicy
from usergraph.schema.errors import InputError
from usergraph.support.plugins import import_object
from usergraph.support.validation import suggest_name

_NLUS = {"linear": LinearNlu, "none": None}
_DSTS = {"rule": RuleDst, "damd": DamdDst}
_POLICIES = {"rule": RulePolicy, "damd": DamdPolicy}
_NLGS = {"manual": TemplateNlg, "auto_manual": partial(TemplateNlg, "auto_manual"), "none": None}


class Pipeline(NamedTuple):
    """A factory for each of the bot's modules, called once for each dialogue. None means no such module."""

    nlu: Callable[[], Nlu] | None = LinearNlu
    dst: Callable[[], Dst] = RuleDst
    policy: Callable[[], Policy] = RulePolicy
    nlg: Callable[[], Nlg] | None = TemplateNlg

    @property
    def is_quick(self) -> bool:
        """Whether it runs no neural network or custom code: the default NLU, tracker and policy, and no custom NLG."""
        return (self.nlu, self.dst, self.policy) == (LinearNlu, RuleDst, RulePolicy) and self.nlg in _NLGS.values()


def choose_pipeline(nlu: Any, dst: Any, policy: Any, nlg: Any) -> Pipeline:
    """The pipeline for these options, each a name, `python:module:attr`, an object, or None for the default.

    Raises `InputError` for an unknown module, or for modules that do not work together.
    """
    if nlg == "auto":
        raise InputError('system.nlg: `auto` replies "None" when it has no template for the acts. Use `auto_manual`.')
    understander = _module_factory("nlu", nlu, _NLUS, OwnNlu)
    tracker = _module_factory("dst", dst, _DSTS, partial(OwnDst, reads_words=understander is None))
    decider = _module_factory("policy", policy, _POLICIES, OwnPolicy)
    speaker = None if decider is DamdPolicy and nlg is None else _module_factory("nlg", nlg, _NLGS, OwnNlg)
    if understander is None and tracker is RuleDst:
        raise InputError("system.nlu: `none` needs a tracker that reads words. Set system.dst to `damd` or your own.")
    if speaker is None and decider is RulePolicy:
        raise InputError(
            "system.nlg: `none` needs a policy that writes words. Set system.policy to `damd` or your own."
        )
    if speaker is not None and decider is DamdPolicy:
        raise InputError("system.nlg: the policy `damd` writes its own words. Leave system.nlg out.")
    return Pipeline(understander, tracker, decider, speaker)


def _module_factory(option: str, given: Any, built_in: Mapping[str, Any], own: Callable[[Any], object]) -> Any:
    """The factory that an option's value names, or None for `none`. Raises `InputError` for an unknown value.

    None gives the first of `built_in`. A custom module is wrapped in the adapter `own`.
    """
    if given is None:
        return next(iter(built_in.values()))
    if isinstance(given, str) and given.lower() in built_in:
        return built_in[given.lower()]
    if isinstance(given, str) and given.startswith("python:"):
        try:
            return partial(own, import_object(given))
        except InputError as error:
            raise InputError(f"system.{option}: {error}") from error
    if isinstance(given, str | int | float | list | dict):
        hint = suggest_name(str(given), [*built_in, "python:module:attr"])
        raise InputError(f"system.{option}: `{given}` is not one of the bot's modules. {hint}")
    return partial(own, given)
