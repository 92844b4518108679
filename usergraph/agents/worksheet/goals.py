"""Goals that go down every branch of a worksheet."""

import random
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from usergraph.agents.worksheet.form import Checkpoint, Form, FormField, action_name, spaced_name
from usergraph.agents.worksheet.workbook import Workbook
from usergraph.inputs.goal_source import DEFAULT_COUNT
from usergraph.language.generation import DEFAULT_VALUES_BY_KIND, Generated
from usergraph.prompts.intents import is_action
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.console import print_notice
from usergraph.support.seeds import derive_seed

_DRAWS = 300
_MOST_OPTIONS = 12
CoveredBranch = tuple[str, int, str]


class BranchCoverageGoals(Generated):
    """A goal source that covers a workbook's branches.

    Its first goals between them reach every field and action, each value that a predicate names, and each choice.
    """

    def __init__(self, workbook: Workbook, no_match: float) -> None:
        """Take the workbook's forms. Raises `InputError` if a required field has no values to draw from."""
        super().__init__(workbook.ontology(with_examples=True), workbook.database, no_match)
        self._forms = list(workbook.forms.values())
        for form in self._forms:
            for slot, blank in form.blanks.items():
                if blank.definition.required and not self._candidate_values(form, blank):
                    raise InputError(f"{workbook.path}: to draw goals, `{slot}` needs `examples` of its value.")

    def goals(self, n: int | None, seed: int) -> list[Goal]:
        """`n` goals: those that cover the branches, then random ones. It prints a notice if `n` cannot cover them.

        For None, it gives all the covering goals, and at least the default number.
        """
        rng = random.Random(derive_seed("branches", seed))
        cover = [(form, values) for form in self._forms for values in self._covering_values(form, rng)]
        if n and n < len(cover):
            print_notice(f"It takes {len(cover)} goals to go down every branch, and -n is {n}.")
        weights = [len(form.steps) + 1 for form in self._forms]
        more = ((form := rng.choices(self._forms, weights)[0], self._draw_values(form, rng)) for _ in count())
        chosen = [*cover, *islice(more, max((n or DEFAULT_COUNT) - len(cover), 0))][:n]
        return [self._build_goal(f"goal-{seed}-{number}", *pair) for number, pair in enumerate(chosen, start=1)]

    def _covering_values(self, form: Form, rng: random.Random) -> Iterator[dict[str, str]]:
        """Yield sets of field values until no new branch is found, then print a notice for each field not reached.

        Each set is grown by changing a few values at a time, so that a branch behind many conditions is found too.
        """
        reached: set[CoveredBranch] = set()
        values = self._draw_values(form, rng)
        while True:
            for _ in range(_DRAWS if form.steps else 0):
                change = rng.choice(list(form.blanks) or [""])
                tried = values | {
                    s: v for s, v in self._draw_values(form, rng).items() if s == change or rng.random() < 0.1
                }
                values = max(tried, values, key=lambda each: len(_covered_branches(form, each) - reached))
            if not (new := _covered_branches(form, values) - reached):
                break
            reached |= new
            yield values
        for place, step in enumerate(form.steps):
            if (form.domain, place, "") not in reached and isinstance(step, FormField):
                print_notice(
                    f"No goal reaches `{step.slot}`. Give it `examples`, or see whether its predicate can hold."
                )

    def _draw_values(self, form: Form, rng: random.Random) -> dict[str, str]:
        """Random values for the form's required fields, and for each optional one with a chance of a half."""
        return {
            slot: rng.choice(options)
            for slot, blank in form.blanks.items()
            if (options := self._candidate_values(form, blank)) and (blank.definition.required or rng.random() < 0.5)
        }

    def _candidate_values(self, form: Form, blank: FormField) -> list[str]:
        """The values to draw a field from: its listed values, its examples or its kind's defaults. May be empty.

        One that lists none and is no boolean also gets those that predicates compare it with and, unless it is text,
        the positive neighbours of such whole numbers.
        """
        slot, named = self.ontology().slot(form.domain, blank.slot), _compared_values(form, blank.slot)
        if slot.kind == "boolean" or blank.definition.values:
            return slot.values or DEFAULT_VALUES_BY_KIND[slot.kind]
        near = [
            str(int(value) + step) for value in named if value.isdigit() for step in (-1, 1) if int(value) + step > 0
        ]
        return [
            *(slot.values or DEFAULT_VALUES_BY_KIND.get(slot.kind, [])),
            *named,
            *(near if slot.kind != "text" else []),
        ]

    def _build_goal(self, name: str, form: Form, values: dict[str, str]) -> Goal:
        """The goal with the id `name` that fills the form with the active `values`, and expects its actions' calls."""
        steps, held = form.active(values)
        task: dict[str, Any] = {"domain": form.domain}
        if form.knowledge:
            task = self._task(form.domain, random.Random(derive_seed(name)))
            if "name" in held and _compared_values(form, "name"):
                task |= {"constraints": {"name": held["name"]}, "fallback": {}}
            held.pop("name", None)
        elif form.description and is_action(form.description):
            task["intent"] = form.description.lower()
        calls = [
            {"name": action_name(step.action), "arguments": {form.keys[s]: held[s] for s in step.slots if s in held}}
            for step in steps
            if isinstance(step, Checkpoint) and step.action
        ]
        expect = {"tool_calls": calls} if calls else None
        return Goal.model_validate({"id": name, "tasks": [task | {"booking": held}], "expect": expect})


def _compared_values(form: Form, slot: str) -> list[str]:
    """The values that the form's predicates compare the slot with."""
    return [value for step in form.steps for each in step.conditions for name, value in each.compared if name == slot]


def _covered_branches(form: Form, values: dict[str, str]) -> set[CoveredBranch]:
    """The branches that these values cover, as `(domain, step index, mark)`, always with one at index -1 for the form.

    The mark is "off" for an inactive step, "" for an active checkpoint or a filled field, and "=VALUE" for a value from
    a short list or one that a predicate names.
    """
    steps, held = form.active(values)
    marks, on = {(form.domain, -1, "")}, set(map(id, steps))
    for place, step in enumerate(form.steps):
        if id(step) not in on:
            marks.add((form.domain, place, "off"))
        elif isinstance(step, Checkpoint) or step.slot in held:
            marks.add((form.domain, place, ""))
        if isinstance(step, FormField) and step.slot in held:
            is_choice = 0 < len(step.definition.values) <= _MOST_OPTIONS and step.slot != "name"
            if is_choice or spaced_name(held[step.slot]) in map(spaced_name, _compared_values(form, step.slot)):
                marks.add((form.domain, place, f"={held[step.slot]}"))
    return marks
