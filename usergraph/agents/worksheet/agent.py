"""`--system worksheet:FILE`, as the graph parse -> decide."""

from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from pydantic import PositiveFloat

from usergraph.agents.agent import Agent, build_agent_model
from usergraph.agents.worksheet.comparisons import apply_comparisons
from usergraph.agents.worksheet.form import Checkpoint, action_name
from usergraph.agents.worksheet.parsing import disambiguate_values, read_by_model
from usergraph.agents.worksheet.policy import run_policy
from usergraph.agents.worksheet.queries import answer_queries
from usergraph.agents.worksheet.ranking_form import RankingForm
from usergraph.agents.worksheet.updates import apply_updates
from usergraph.agents.worksheet.work import WHAT_TO_CHANGE, TurnWork, WorksheetMemory
from usergraph.agents.worksheet.workbook import Workbook
from usergraph.nodes.base.context import Context
from usergraph.reading.forms import FormOutline, read_for_forms
from usergraph.reading.rankings import read_rankings
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Turn
from usergraph.schema.errors import InputError
from usergraph.support.callbacks import Callback
from usergraph.support.plugins import add_to_import_path
from usergraph.support.validation import suggest_name


class State(TypedDict, total=False):
    """The state of the agent's graph during one turn."""

    history: list[Turn]
    memory: WorksheetMemory
    heard: list[Act]
    reply: str
    calls: list[dict[str, Any]]
    state: dict[str, dict[str, str]]


class WorksheetBot(Agent):
    """A bot that fills in the forms of a worksheet file, searches its knowledge bases and calls its actions.

    `actions` registers functions by name, and overrides those that the file registers.
    """

    def __init__(
        self,
        file: str,
        /,
        model: Any = "local",
        reading: Literal["model", "rules"] = "model",
        actions: dict[str, Any] | None = None,
        timeout: PositiveFloat = 120,
    ) -> None:
        """Load the worksheet file and its actions, and build the graph. Raises `InputError` if either is invalid."""
        super().__init__(build_agent_model(model) if reading == "model" else None, WorksheetMemory())
        workbook = Workbook(Path(file).expanduser())
        self._forms, self._timeout = workbook.forms, timeout
        self._actions = _resolve_actions(workbook, workbook.actions | (actions or {}))
        self.ontology = workbook.ontology(with_examples=False)
        self.files = (file, *(str(base.path) for base in workbook.bases.values()))
        self.reachable = {
            "fields": [f"{form.domain}.{slot}" for form in self._forms.values() for slot in form.blanks],
            "actions": list(dict.fromkeys(map(action_name, self._actions))),
        }
        graph = StateGraph(State, Context).add_node("parse", self._parse).add_node("decide", self._decide)
        self.graph = graph.add_edge(START, "parse").add_edge("parse", "decide").compile(name="worksheet")

    @cached_property
    def _ranking_form(self) -> RankingForm:
        return RankingForm(self._forms)

    async def _parse(self, state: State, runtime: Runtime[Context]) -> State:
        """A state update with `heard`: the acts of the customer's last turn.

        A hosted model reads them. Otherwise rules do, and a local model, if any, picks among a slot's several values.
        """
        history, memory = state["history"], state["memory"]
        if self._model and not self._model.only_chooses:
            return {"heard": await read_by_model(history, self._forms, self._ranking_form, runtime.context)}
        topics = tuple(dict.fromkeys([*reversed(memory.sheets), *self._forms]))
        asked = frozenset(filter(None, [memory.asked]))
        situation = Situation(topics, asked).about(memory.asked[0]) if memory.asked else Situation(topics)
        outlines = {name: FormOutline(list(f.blanks), f.description, bool(f.steps)) for name, f in self._forms.items()}
        columns = {name: form.knowledge.columns for name, form in self._forms.items() if form.knowledge}
        ranked, rest = read_rankings(history[-1].text, columns, self.ontology, situation)
        situation = situation.about(ranked[0].domain) if ranked else situation
        heard = [*ranked, *read_for_forms(rest, outlines, self.ontology, situation)]
        return {"heard": await disambiguate_values(heard, history, runtime.context) if self._model else heard}

    async def _decide(self, state: State) -> State:
        """A state update with the reply, calls, state and new memory, after applying `heard` and running actions."""
        memory, before = state["memory"].model_copy(deep=True), state["history"][-2:][0].text
        work = TurnWork(self._forms, self.ontology, memory, [*state["heard"]], before.endswith(WHAT_TO_CHANGE))
        apply_comparisons(work)
        apply_updates(work)
        answer_queries(work)
        await run_policy(work, self._actions, self._timeout)
        sheets = memory.sheets.items()
        return {
            "memory": memory,
            "reply": " ".join(work.said),
            "calls": work.calls,
            "state": {domain: sheet.wishes | self._forms[domain].active(sheet.values)[1] for domain, sheet in sheets},
        }


def _resolve_actions(workbook: Workbook, functions: dict[str, Any]) -> dict[str, Callback]:
    """A callback for each action that the forms use, by name. Raises `InputError` if one is not in `functions`.

    A name that starts with `python:` need not be. The worksheet's folder is added to the import path.
    """
    add_to_import_path(workbook.path.parent)
    keys: dict[str, set[str]] = {}
    for form in workbook.forms.values():
        for name in (step.action for step in form.steps if isinstance(step, Checkpoint) and step.action):
            keys[name] = keys.get(name, set(form.keys.values())) & set(form.keys.values())
    if unknown := next((name for name in keys if name not in functions and not name.startswith("python:")), None):
        raise InputError(
            f"{workbook.path}: the action `{unknown}` is not registered. Write it as python:module:attr, or give "
            f"--set system.actions.NAME=python:module:attr. {suggest_name(unknown, functions) if functions else ''}"
        )
    return {
        name: Callback(functions.get(name, name), ["fields", *sorted(keys[name])], f"The action `{name}`", by_name=True)
        for name in keys
    }
