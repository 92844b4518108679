"""The checks of a dialogue's environment: its final state, or why the run could not provide one."""

from collections.abc import Iterator

from usergraph.environments.environment import Toolkit
from usergraph.environments.instance import EnvironmentInstance
from usergraph.evaluation.verdict.calls import UNREPORTED
from usergraph.evaluation.verdict.state import expected_state_keys, state_checks, state_fingerprint
from usergraph.language.actions import is_action_tool
from usergraph.schema.dialogue import Check, Dialogue, bot_calls, reports_calls
from usergraph.schema.errors import SetupError
from usergraph.schema.goal import Goal
from usergraph.schema.scenario import Scenario
from usergraph.transcripts.tool_calls import has_failed

USER_TOOLS_NEED = "That takes a large --model, with strategy.planning=model or a prompting strategy."


def environment_checks(
    dialogue: Dialogue, instance: EnvironmentInstance | None, toolkit: Toolkit | None
) -> list[Check]:
    """The checks of the final state: from `instance`, or else the stored ones, or else by replaying the calls.

    An undecided `set_up` check says that the dialogue was not the one that the goal describes. A passed one stands in
    where the environment was there and the goal expects nothing of its state.
    """
    goal, name = dialogue.goal, state_fingerprint(dialogue.goal)
    if not instance and (stored := [check for check in dialogue.checks if check.about == name]):
        return stored
    if not (instance or toolkit):
        return list(_missing_environment_checks(goal))
    try:
        if instance and (gap := _why_state_is_no_evidence(dialogue, instance)):
            return [Check(kind="set_up", about=name, passed=None, reason=gap)]
        played = instance or _replay_calls(dialogue, toolkit)
        checks = state_checks(played)
    except SetupError as error:
        return [Check(kind="set_up", passed=None, reason=str(error))]
    if instance and _user_could_not_call_tools(dialogue, instance):
        unsure = {"passed": None, "reason": f"The user could not use its tools. {USER_TOOLS_NEED}"}
        checks = [c.model_copy(update=unsure) if c.passed is False and c.turn is None else c for c in checks]
    # With no check of its own, nothing stored would show that the dialogue had its environment.
    return checks or [Check(kind="set_up", about=name, passed=True, reason="The environment was set up.")]


def why_environment_needed(goal: Goal) -> str | None:
    """A message that names the parts of the goal which need an environment. None if no part does."""
    return next((check.reason for check in _missing_environment_checks(goal)), None)


def _missing_environment_checks(goal: Goal) -> Iterator[Check]:
    """An undecided `set_up` check if the goal needs an environment, and otherwise nothing."""
    scenario, stands_in = goal.environment or Scenario(), bool(goal.expect and goal.expect.stand_ins)
    keys = [f"`expect.{key}`" for key in expected_state_keys(goal) if not (key == "state_after" and stands_in)]
    is_prepared = bool(scenario.state or scenario.calls or scenario.tools)
    if needs := ["`environment`"] * is_prepared + keys:
        reason = f"It takes --environment to honour the goal's {' and '.join(needs)}."
        yield Check(kind="set_up", slot="" if is_prepared else "expect", passed=None, reason=reason)


def _why_state_is_no_evidence(dialogue: Dialogue, instance: EnvironmentInstance) -> str | None:
    """A message if the bot acted through a tool that is not the environment's, and otherwise None.

    That is a successful call which the environment did not record: of a tool with one of its names, or of any action if
    the bot never used the tools that the environment has for it.
    """
    others = [
        str(call.get("name")) for _, call in bot_calls(dialogue) if "changes" not in call and not has_failed(call)
    ]
    is_used = any(call.speaker == "system" for call in instance.log) or not instance.toolkit.tools_of_bot
    for name in others:
        if name in instance.toolkit.tools_of_bot or (is_action_tool(name) and not is_used):
            return f"The bot's tool {name} is not the environment's, so the state does not show what the bot did."
    return None


def _user_could_not_call_tools(dialogue: Dialogue, instance: EnvironmentInstance) -> bool:
    """Whether the environment gives the user tools, but no turn of the user's was able to call any."""
    has_acted = any(turn.speaker == "user" and turn.tool_calls is not None for turn in dialogue.turns)
    return bool(instance.tools_of("user")) and not has_acted


def _replay_calls(dialogue: Dialogue, toolkit: Toolkit | None) -> EnvironmentInstance:
    """A new instance of the environment, on which the dialogue's recorded calls have been made again.

    Calls that failed without effect, and look-ups that the environment lacks, are skipped. Raises SetupError if there
    is no toolkit, the bot reports no calls, or a call that had worked now fails.
    """
    if toolkit is None or not reports_calls(dialogue):
        raise SetupError(UNREPORTED)
    instance = EnvironmentInstance(toolkit, dialogue.goal)
    for instance.turn, turn in enumerate(dialogue.turns):
        for call in turn.tool_calls or []:
            name = str(call.get("name"))
            if has_failed(call) and not call.get("canned") and not call.get("changes"):
                continue
            if name not in instance.tools_of(turn.speaker) and not is_action_tool(name):
                continue
            error = instance.call(turn.speaker, name, call.get("arguments", {})).get("error")
            if error and not has_failed(call):
                raise SetupError(f"The call of {name} in turn {instance.turn} fails in this environment: {error}")
    return instance
