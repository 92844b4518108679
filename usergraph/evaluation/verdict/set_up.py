"""What a dialogue's checks need of its environment, and what is said where the run lacks it."""

from collections.abc import Iterator

from usergraph.environments.environment import Toolkit
from usergraph.environments.instance import Instance
from usergraph.evaluation.verdict.calls import UNREPORTED
from usergraph.evaluation.verdict.state import expected_keys, fingerprint, state_checks
from usergraph.language.actions import is_action_tool
from usergraph.schema.dialogue import Check, Dialogue, bot_calls, reports_calls
from usergraph.schema.errors import SetupError
from usergraph.schema.goal import Goal
from usergraph.schema.scenario import Scenario
from usergraph.transcripts.tool_calls import has_failed

USER_TOOLS_NEED = "That takes a large --model, with strategy.planning=model or a prompting strategy."


def environment_checks(dialogue: Dialogue, instance: Instance | None, toolkit: Toolkit | None) -> list[Check]:
    """The checks of the state: the dialogue's own, or else the stored ones, or else those of its calls made again.

    A check of the kind `set_up` says that the dialogue was not the one that the goal describes.
    """
    goal, name = dialogue.goal, fingerprint(dialogue.goal)
    if not instance and (stored := [check for check in dialogue.checks if check.about == name]):
        return stored
    if not (instance or toolkit):
        return list(_without_environment(goal))
    try:
        if instance and (gap := _gap(dialogue, instance)):
            return [Check(kind="set_up", about=name, passed=None, reason=gap)]
        played = instance or _replayed(dialogue, toolkit)
        checks = state_checks(played)
    except SetupError as error:
        return [Check(kind="set_up", passed=None, reason=str(error))]
    if instance and _could_not_act(dialogue, instance):
        unsure = {"passed": None, "reason": f"The user could not use its tools. {USER_TOOLS_NEED}"}
        checks = [c.model_copy(update=unsure) if c.passed is False and c.turn is None else c for c in checks]
    # With no check of its own, nothing stored would show that the dialogue had its environment.
    return checks or [Check(kind="set_up", about=name, passed=True, reason="The environment was set up.")]


def lacks_environment(goal: Goal) -> str | None:
    """What cannot be scored of the goal in a run without an environment."""
    return next((check.reason for check in _without_environment(goal)), None)


def _without_environment(goal: Goal) -> Iterator[Check]:
    scenario, stands_in = goal.environment or Scenario(), bool(goal.expect and goal.expect.stand_ins)
    keys = [f"`expect.{key}`" for key in expected_keys(goal) if not (key == "state_after" and stands_in)]
    is_prepared = bool(scenario.state or scenario.calls or scenario.tools)
    if needs := ["`environment`"] * is_prepared + keys:
        reason = f"It takes --environment to honour the goal's {' and '.join(needs)}."
        yield Check(kind="set_up", slot="" if is_prepared else "expect", passed=None, reason=reason)


def _gap(dialogue: Dialogue, instance: Instance) -> str | None:
    """Why the state is no evidence: the bot acted, but not on it."""
    others = [
        str(call.get("name")) for _, call in bot_calls(dialogue) if "changes" not in call and not has_failed(call)
    ]
    is_used = any(call.speaker == "system" for call in instance.log) or not instance.toolkit.of_bot
    for name in others:
        if name in instance.toolkit.of_bot or (is_action_tool(name) and not is_used):
            return f"The bot's tool {name} is not the environment's, so the state does not show what the bot did."
    return None


def _could_not_act(dialogue: Dialogue, instance: Instance) -> bool:
    has_acted = any(turn.speaker == "user" and turn.tool_calls is not None for turn in dialogue.turns)
    return bool(instance.tools_of("user")) and not has_acted


def _replayed(dialogue: Dialogue, toolkit: Toolkit | None) -> Instance:
    """A new instance, on which each recorded call that worked has been made again."""
    if toolkit is None or not reports_calls(dialogue):
        raise SetupError(UNREPORTED)
    instance = Instance(toolkit, dialogue.goal)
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
