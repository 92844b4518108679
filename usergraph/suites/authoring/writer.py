"""Goals from a policy's rules and from tools. A large model writes, and code checks each quote and each goal."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from usergraph.models.model import Call, FormError, Model
from usergraph.prompts.builder import render_prompt
from usergraph.reading.plain_text import plain_text
from usergraph.schema.dialogue import Usage
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.suites.authoring.cases import Cases, case_to_goal
from usergraph.suites.authoring.materials import Materials
from usergraph.suites.authoring.samples import json_sample
from usergraph.support.console import print_notice
from usergraph.support.secrets import hide_in_text
from usergraph.support.seeds import derive_seed
from usergraph.values.text import find_quote

_TRIES, _MOST_CASES = 2, 4
# Rules are listed for this much of a policy at a time, so that no answer is cut off.
_POLICY_PART_LENGTH = 12_000


class Rule(BaseModel):
    name: str
    quote: str


class Rules(BaseModel):
    """The rules of an assistant's instructions."""

    rules: list[Rule]


@dataclass
class GoalWriter:
    """Has a model write goals from a policy and tools, and checks them.

    What fails a check goes back to the model once, with the reason. After that it is left out, with a notice.
    """

    materials: Materials
    model: Model
    seed: int = 0
    usage: Usage = field(default_factory=Usage)

    async def rules(self) -> dict[str, str]:
        """The policy's rules as the model lists them: by a unique name, the policy's words that state each.

        A rule whose quote is not in the policy after a second try is left out, with a notice.
        """
        found: dict[str, str] = {}
        for part in _split_policy(self.materials.policy):
            faults: list[str] = []
            for _ in range(_TRIES):
                listed = await self.model.fill(self._build_call("rules", policy=part, faults=faults), Rules, self.usage)
                quotes = [(rule, _find_rule_quote(rule.quote, part)) for rule in listed.rules]
                faults = [
                    f'The quote of `{r.name}` is not in the text: "{r.quote}"' for r, quote in quotes if not quote
                ]
                if not faults:
                    break
            for fault in faults:
                print_notice(f"A rule is left out. {fault}")
            for rule, quote in quotes:
                found |= {unique_slug(rule.name, found): " ".join(quote.split())} if quote else {}
        return found

    async def goals_for_rule(self, name: str, quote: str) -> list[Goal]:
        """Up to four model-written goals for the rule, tagged `within` or `beyond`. A notice says if all have one tag.

        `quote` is the policy's words for the rule. Empty if no valid goal was written.
        """
        goals = await self._write_goals(name, {"rules": [name]}, rule=f'{name}: "{quote}"', tool=None)
        if len({tag for goal in goals for tag in goal.tags}) == 1:
            print_notice(f"Rule `{name}` has goals on one side only.")
        return goals

    async def goals_for_tool(self, name: str) -> list[Goal]:
        """A model-written goal that leads to a call of the tool, and copies that each withhold a required argument.

        Only arguments that the goal has a value for get a copy. Empty if no valid goal was written.
        """
        declared = self.materials.tools[name]
        written = await self._write_goals(name, {"tags": ["tool"]}, rule=None, tool=name)
        goals = [goal.model_copy(update={"id": name}) for goal in written[:1]]
        for goal in list(goals):
            known = {*goal.facts, *dict(goal.tasks[0].values())}
            for argument in map(str, declared["parameters"].get("required", [])):
                if (slot := argument.replace("_", " ").lower()) in known:
                    update = {"id": f"{name}-without-{argument}", "opening": None, "withhold": [slot]}
                    goals.append(goal.model_copy(update=update))
        return goals

    async def _write_goals(
        self, name: str, labels: dict[str, Any], *, rule: str | None, tool: str | None
    ) -> list[Goal]:
        """Up to four valid goals that the model writes for the `rule` or the `tool`, each with `labels` as fields.

        If any case is invalid, the model tries once more. If that fails too, the attempt with more valid goals comes
        back, with a notice.
        """
        faults, goals = list[str](), list[Goal]()
        for _ in range(_TRIES):
            call = self._build_call("cases", **self._prompt_context, rule=rule, tool=tool, faults=faults)
            faults, latest = [], list[Goal]()
            try:
                cases = (await self.model.fill(call, Cases, self.usage)).cases[:_MOST_CASES]
            except FormError as error:
                cases, faults = [], [str(error)]
            for number, case in enumerate(cases, start=1):
                own = {"id": unique_slug(f"{name}-{case.side}", [goal.id for goal in latest]), "tags": [case.side]}
                try:
                    if tool and all(call.name != tool for call in case.tool_calls):
                        raise InputError(f"It does not expect a call of `{tool}`.")
                    latest.append(case_to_goal(case, own | labels, self.materials))
                except InputError as error:
                    faults.append(f"Case {number}: {error}")
            faults, goals = faults or ["It has no case."] * (not cases), max(latest, goals, key=len)
            if not faults:
                return goals
        print_notice(f"Left out for `{name}`. {' '.join(faults)}")
        return goals

    @cached_property
    def _prompt_context(self) -> dict[str, Any]:
        """The prompt values that all cases share: the policy, the tools, sample data, and whether there is a state.

        They come first in the prompt, so that a provider can cache them.
        """
        materials = self.materials
        tools = [json.dumps(tool, ensure_ascii=False) for tool in materials.tools.values()]
        data = None if materials.data is None else json_sample(materials.data)
        return {"policy": materials.policy, "tools": tools, "data": data, "state": bool(materials.toolkit)}

    def _build_call(self, template: str, **values: Any) -> Call:
        """An unsent `Call` of the filled template, with secrets hidden and a seed derived from the prompt."""
        prompt = hide_in_text(render_prompt(template, **values))
        return Call(prompt, seed=derive_seed(self.seed, prompt))


def _split_policy(policy: str) -> Iterator[str]:
    """Yield the policy in parts of whole paragraphs, of at most 12,000 characters unless one paragraph is longer."""
    part = ""
    for paragraph in re.split(r"(?<=\n\n)", policy):
        if part and len(part) + len(paragraph) > _POLICY_PART_LENGTH:
            yield part
            part = ""
        part += paragraph
    yield from filter(None, [part])


def _find_rule_quote(quote: str, text: str) -> str | None:
    """The words of `text` that match `quote`, as written or else with markup removed from both. None if none do."""
    return find_quote(text, quote) or find_quote(plain_text(text), plain_text(quote))


def unique_slug(wanted: str, taken: Collection[str]) -> str:
    """`wanted` in lower case with hyphens, and with a number from 2 up if that is among `taken`.

    "Late fee" gives `late-fee` or `late-fee-2`, and a text with no letter or digit gives `rule`.
    """
    name = re.sub(r"[\W_]+", "-", wanted.lower()).strip("-") or "rule"
    return next(each for each in (name, *(f"{name}-{n}" for n in range(2, len(taken) + 3))) if each not in taken)
