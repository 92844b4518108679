"""A test case as a model writes it, the checks that it must pass, and the goal that it becomes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from usergraph.environments.loading import check_goal_in_environment
from usergraph.graph.user_tools import Action
from usergraph.preparation.task_inference import Pair
from usergraph.schema.errors import InputError
from usergraph.schema.expect import Expect
from usergraph.schema.goal import Goal
from usergraph.suites.authoring.materials import Materials
from usergraph.support.goal_errors import explain_goal_error
from usergraph.values.phrases import says

_LONGEST_TERM = 3
_IDENTIFIER = re.compile(r"(?=.*(?:\d{3}|@))[^\s$£€]+")


class Case(BaseModel):
    side: Literal["within", "beyond"]
    description: str
    opening: str
    domain: str
    intent: str
    details: list[Pair] = []
    facts: list[Pair] = []
    records: list[Pair] = []
    new_values: list[str] = []
    outcome: Literal["done", "refused", "handover"] | None = None
    says: list[str] = []
    never_says: list[str] = []
    tool_calls: list[Action] = []
    forbidden_tools: list[str] = []
    order: list[str] = []
    criteria: list[str] = []


class Cases(BaseModel):
    """Test cases for a customer service assistant."""

    cases: list[Case]


def case_to_goal(case: Case, labels: dict[str, Any], materials: Materials) -> Goal:
    """The goal, of one task, that a model-written case becomes, with the fields in `labels`, such as its id.

    The case's `records` become its environment's state if there is a toolkit, and otherwise its `variables`. Raises
    `InputError` if the goal is invalid, could not be scored rightly, or has identifiers that the data lacks.
    """
    expect = case.model_dump(include={"outcome", "says", "never_says", "forbidden_tools", "criteria"})
    expect["tool_calls"] = [
        {"name": call.name, "arguments": _json_or_text(call.arguments or "{}")} for call in case.tool_calls
    ]
    expect |= {"order": case.order} if len(case.order) > 1 else {}
    details, facts = (
        {pair.name.replace("_", " "): pair.value for pair in pairs} for pairs in (case.details, case.facts)
    )
    task = {"domain": case.domain, "intent": case.intent, "booking" if case.outcome else "constraints": details}
    data = {"description": case.description, "opening": case.opening, "tasks": [task], "inferred": True}
    data |= {"facts": {name: fact for name, fact in facts.items() if name not in details}, "expect": expect}
    records = {pair.name: _json_or_text(pair.value) if materials.toolkit else pair.value for pair in case.records}
    data |= {"environment": {"state": records}} if records and materials.toolkit else {"variables": records}
    try:
        goal = Goal.model_validate(labels | data)
    except ValidationError as error:
        raise InputError(explain_goal_error(error)) from error
    if materials.toolkit:
        check_goal_in_environment(goal, materials.toolkit)
    if faults := [
        *_expectation_problems(goal.expect or Expect(), materials),
        *_unknown_identifier_problems(goal, case, materials),
    ]:
        raise InputError(" ".join(faults))
    return goal


def _json_or_text(text: str) -> Any:
    """`text` parsed as JSON, or `text` itself if it is not JSON."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text


def _expectation_problems(expect: Expect, materials: Materials) -> Iterator[str]:
    """Yield a sentence for each reason that `expect` could not be scored rightly.

    The reasons: it expects nothing, names an unknown tool or argument, both expects and forbids a tool, or requires
    words that a right reply need not have.
    """
    if not (expect.outcome or expect.says or expect.tool_calls or expect.criteria):
        yield "A bot that did nothing would pass it: it needs an `outcome`, `says`, `tool_calls` or `criteria`."
    for name in chain((call.name for call in expect.tool_calls), expect.forbidden_tools, *expect.orders):
        if name not in materials.tools and (materials.tools or name not in materials.policy):
            yield f"There is no tool `{name}`."
    for call in expect.tool_calls:
        known = materials.tools.get(call.name, {}).get("parameters", {}).get("properties", call.arguments)
        yield from (f"`{call.name}` has no argument `{name}`." for name in call.arguments if name not in known)
        yield from [f"`{call.name}` is both expected and forbidden."] * (call.name in expect.forbidden_tools)
    for phrase in expect.says:
        is_set = says(materials.policy, phrase) or says(str(materials.data), phrase)
        if not is_set and (len(phrase.split()) > _LONGEST_TERM or not any(map(str.isdigit, phrase))):
            yield f'A right reply need not have the words "{phrase}": the instructions do not.'


def _unknown_identifier_problems(goal: Goal, case: Case, materials: Materials) -> Iterator[str]:
    """Yield a sentence for each identifier in the goal that is in neither the data nor the case's own new values.

    An identifier is a word with three digits in a row or an @. With no data, nothing is checked.
    """
    if materials.data is None:
        return
    known = json.dumps([materials.data, [pair.value for pair in case.records], case.new_values], ensure_ascii=False)
    arguments = (value for call in (goal.expect or Expect()).tool_calls for value in call.arguments.values())
    for value in dict.fromkeys(
        map(str, [*goal.facts.values(), *dict(goal.tasks[0].values()).values()])
    ) | dict.fromkeys(value for value in arguments if isinstance(value, str)):
        if _IDENTIFIER.fullmatch(value) and not re.search(rf"(?<!\w){re.escape(value)}(?!\w)", known, re.IGNORECASE):
            yield f"`{value}` is not in the data. Take a value that is, or list it in `new_values`."
