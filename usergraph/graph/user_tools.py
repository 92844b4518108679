"""The user's own tools: a model chooses the calls before each turn, and the strategy is told what came of them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from usergraph.environments.tools import Tool
from usergraph.nodes.base.context import Context, fill_form
from usergraph.prompts.builder import earlier_turns, one_line, render_prompt, transcript
from usergraph.prompts.goals import goal_as_prose
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal
from usergraph.transcripts.tool_calls import normalise_calls

_MOST_CALLS, _LONGEST_RESULT = 8, 1000
_ADVICE = (
    "Speak of your own things only as far as you have done or seen them, in everyday words. "
    "What you saw may be quoted to settle an aim."
)


class Action(BaseModel):
    name: str
    arguments: str


class Actions(BaseModel):
    """What the customer does before it writes."""

    calls: list[Action] = Field(default_factory=list)


async def choose_user_calls(
    tools: Mapping[str, Tool], goal: Goal, turns: Sequence[Turn], context: Context
) -> list[dict[str, Any]]:
    """The tool calls, at most 8, that the model chooses for the user after `turns`, each with `name` and `arguments`.

    They are not executed here.
    """
    prompt = render_prompt(
        "act",
        tools=[json.dumps(tool.declaration(), ensure_ascii=False) for tool in tools.values()],
        brief=one_line(goal_as_prose(goal, context.ontology)),
        done=_describe_calls(turns, []),
        history=transcript([*earlier_turns(goal), *turns]),
    )
    chosen = await fill_form(context, prompt, Actions)
    calls: list[dict[str, Any]] = normalise_calls([call.model_dump() for call in chosen.calls[:_MOST_CALLS]])
    return calls


def notes_on_calls(turns: Sequence[Turn], latest: Sequence[Mapping[str, Any]]) -> list[str]:
    """Notes for the strategy: a line for each of the user's tool calls, then advice on using them. Empty if none.

    The calls are those stored in `turns`, and the `latest`, which were made for the turn being written.
    """
    lines = _describe_calls(turns, latest)
    return [*lines, _ADVICE] if lines else []


def _describe_calls(turns: Sequence[Turn], latest: Sequence[Mapping[str, Any]]) -> list[str]:
    """A line for each tool call of the user's in `turns` and then in `latest`, which says when it was made."""
    own = enumerate((turn for turn in turns if turn.speaker == "user"), start=1)
    earlier = [(f"Before your message {number}", call) for number, turn in own for call in turn.tool_calls or []]
    return [f"{when}, {_describe_call(call)}" for when, call in [*earlier, *(("Just now", call) for call in latest)]]


def _describe_call(call: Mapping[str, Any]) -> str:
    """One line that tells the user of its call: the tool, the arguments, and the error or result, cut if long."""
    arguments = f" with {json.dumps(call['arguments'], ensure_ascii=False)}" if call["arguments"] else ""
    seen = call.get("error") or call["result"]
    seen = seen if isinstance(seen, str) else json.dumps(seen, ensure_ascii=False)
    return one_line(f"you used {call['name']}{arguments}, and saw: {seen[:_LONGEST_RESULT]}")
