"""A Gymnasium environment in which the agent plays the bot. Importing this registers `usergraph/Dialogue-v0`."""

from typing import Any

from usergraph.interactive.blocking import run_blocking
from usergraph.interactive.history import parse_given_reply
from usergraph.interactive.simulator import checked_trial
from usergraph.interactive.steps import Snapshot
from usergraph.interactive.user import SimulatedUser, last_user_turn
from usergraph.schema.dialogue import EndReason, text_with_calls
from usergraph.schema.errors import InputError, SetupError, SimulatorError
from usergraph.schema.goal import Goal
from usergraph.schema.lenient import escape_controls
from usergraph.support.validation import suggest_name
from usergraph.systems.bot import BotReply

try:
    import gymnasium

    from usergraph.interactive.spaces import MessageSpace, ReplySpace
except ModuleNotFoundError as error:
    raise SetupError("The environment needs Gymnasium: pip install 'usergraph[gymnasium]'.") from error

__all__ = ["DialogueEnv"]

_OPTIONS = ("goal", "trial")
_TRUNCATING: frozenset[EndReason] = frozenset({"max_turns", "simulator_error"})
Step = tuple[str, float, bool, bool, dict[str, Any]]


class DialogueEnv(gymnasium.Env[str, Any]):
    """A Gymnasium environment: an episode is a dialogue, an observation the user's message, an action the bot's reply.

    The reward is 1 at the end of a dialogue that succeeded, and else 0. Give a `user`, or the keywords to make one.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(self, user: SimulatedUser | None = None, *, render_mode: str | None = None, **flags: Any) -> None:
        """Take `user`, or make one from `flags`. Raises InputError if both are given, or for a bad `render_mode`."""
        if user is not None and (flags or not isinstance(user, SimulatedUser)):
            raise InputError("Give DialogueEnv either a SimulatedUser or the keywords to make one.")
        if render_mode not in (None, "ansi"):
            raise InputError(f"render_mode is `ansi` or None, not {render_mode!r}.")
        self.user, self.render_mode = user or SimulatedUser(**flags), render_mode
        self.observation_space, self.action_space = MessageSpace(), ReplySpace()
        self._simulator = self.user._simulator
        self._latest: Snapshot | None = None
        self._is_running = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        """Start a new dialogue, and return the user's first message, empty if the bot opens, and the info.

        The `goal` and the `trial` are drawn, unless `options` names them. Any other option raises InputError.
        """
        super().reset(seed=seed)
        goals, self._is_running = self._simulator.goals, False
        drawn = {"goal": goals[self.np_random.integers(len(goals))], "trial": self.np_random.integers(2**31)}
        if unknown := next((name for name in options or {} if name not in _OPTIONS), None):
            raise InputError(f"reset has no option `{unknown}`. {suggest_name(unknown, _OPTIONS)}")
        chosen = drawn | (options or {})
        self._latest = run_blocking(self._begin(self._simulator.goal(chosen["goal"]), checked_trial(chosen["trial"])))
        self._is_running = True
        return _observation_and_info(self._latest)

    def step(self, action: Any) -> Step:
        """Play the bot's reply, and return the user's next message, the reward, terminated, truncated and the info.

        At the end the message is empty, and the reward 1 for a success; it is otherwise 0. `max_turns` or a failure of
        the simulator truncates. Raises ResetNeeded if no dialogue is going on, and InputError for a malformed reply.
        """
        if not (self._latest and self._is_running):
            raise gymnasium.error.ResetNeeded("No dialogue is going on. Call reset first.")
        return run_blocking(self._step(self._latest, parse_given_reply(action, "action")))

    def render(self) -> Any:
        """The turns so far as text, one a line, if `render_mode` is `ansi`. Otherwise None."""
        turns = self._latest.turns if self._latest else []
        lines = (f"{'user' if turn.speaker == 'user' else 'bot':<4}  {text_with_calls(turn)}" for turn in turns)
        return "\n".join(escape_controls(" ".join(line.splitlines())) for line in lines) if self.render_mode else None

    async def _begin(self, goal: Goal, trial: int) -> Snapshot:
        """A new dialogue, with the user's first turn unless the bot opens. Raises SimulatorError if that turn fails."""
        begun = await self._simulator.begin(goal, trial)
        first = begun if self._simulator.bot_opens else await begun.after_user()
        if first.end_reason == "simulator_error":
            raise SimulatorError(first.state["error"])
        return first

    async def _step(self, before: Snapshot, reply: BotReply) -> Step:
        """Add the bot's reply and the user's next turn, keep the new snapshot, and return what `step` returns.

        If the dialogue has ended, it is scored, and the info has the verdict.
        """
        replied = await before.after_reply(reply)
        after = replied if replied.end_reason else await replied.after_user()
        if not replied.end_reason and after.end_reason != "simulator_error":
            self._latest, (message, info) = after, _observation_and_info(after)
            reading = after.turns[-2].reading
            return message, 0.0, False, False, info | {"reading": reading and reading.model_copy(deep=True)}
        dialogue = await after.scored()
        self._latest, self._is_running = after, False
        info = _episode_ids(after) | {
            "reading": dialogue.turns[-1].reading,
            "dialogue": dialogue,
            "end_reason": dialogue.end_reason,
            "is_success": dialogue.success is True,
            "is_scored": dialogue.success is not None,
            "blame": dialogue.blame,
        }
        is_truncated = dialogue.end_reason in _TRUNCATING
        return "", float(dialogue.success is True), not is_truncated, is_truncated, info


def _episode_ids(snapshot: Snapshot) -> dict[str, Any]:
    """The `goal_id` and `trial` of the dialogue, for the info."""
    return {"goal_id": snapshot.state["goal"].id, "trial": snapshot.state["trial"]}


def _observation_and_info(snapshot: Snapshot) -> tuple[str, dict[str, Any]]:
    """The user's last message, and an info with `goal_id`, `trial` and its `turn`.

    Where the bot opens there is no message yet: it is "", and `turn` is None.
    """
    turn = last_user_turn(snapshot) if snapshot.turns else None
    return turn.text if turn else "", _episode_ids(snapshot) | {"turn": turn}


gymnasium.register("usergraph/Dialogue-v0", entry_point=f"{__name__}:DialogueEnv")
