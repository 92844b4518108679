"""The worksheet agent on people's words, beside a function-calling agent with the same model and beside `rules`.

    python benchmarks/worksheet_parser.py SGD/dev --model openai:NAME --base-url URL

At each user turn of a Schema-Guided Dialogue, an agent gets the corpus's history, whatever it replied itself before.
It is scored by the corpus's labels: the state after the turn, and the service call that follows it.

- The function-calling agent has the service's intents as tools, and the corpus's earlier calls with their results.
  Its first answer counts: the history already holds every result that the transaction needs.
- The worksheet agent keeps its own state, errors too. Since the corpus's system speaks in its place, it is told which
  slot that asked for and which row it offered. It is not told of a read-back, and gets no label of a user's turn.
- The state leaves out the offered row, and ends with the transaction, after which the corpus clears it.
- All dialogues go one turn at a time, so that no request shows what another one is about to be scored on.
"""

import asyncio
import json
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import typer
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from sgd_turns import Service

from usergraph.agents.agent import build_agent_model
from usergraph.agents.worksheet.agent import WorksheetBot
from usergraph.agents.worksheet.work import FormProgress, WorksheetMemory
from usergraph.evaluation.metrics.statistics import paired_difference, rate
from usergraph.nodes.base.context import Context
from usergraph.schema.dialogue import Turn, Usage

WORKSHEETS = Path(__file__).parent / "sgd_worksheets"
DIALOGUES = {"RideSharing_1": 9, "Banks_2": 7, "Homes_1": 6}
ROW_NAME = "property_name"
# A knowledge base's column has no description, so its name has to say what it is.
COLUMNS = {ROW_NAME: "name", "number_of_beds": "bedrooms", "number_of_baths": "baths"}
SLOTS = {column: slot for slot, column in COLUMNS.items()}
PROMPT = """You are the assistant of this service: {description}. Today is Friday, 2019-03-01.
Help the customer, and use the tools for every fact and every action. Never make up a value or a result.
Ask for any required argument that the customer has not given. Keep what they said earlier, unless they change it.
{action} changes something in the world. Before you call it, read its details back and ask the customer to confirm them.
Call it as soon as they agree to those details, even if they also ask a question.
If they change a detail, read the details back again.
Do not call it twice for one request. Other tools need no confirmation.
Write dates as YYYY-MM-DD, and amounts as bare figures. Keep your replies short."""


class Answer(NamedTuple):
    """The arguments of each call of the transaction in one turn, and the state after it, if the agent has one."""

    calls: list[dict]
    state: dict | None = None


class WorksheetAgent:
    def __init__(self, service: Service, folder: Path, model: dict | None) -> None:
        words = {"True": "yes", "False": "no"}
        rows = [{COLUMNS.get(k, k): words.get(v, v) for k, v in row.items()} for row in service.rows]
        (folder / "rows.json").write_text(json.dumps(rows))
        actions = {intent["name"]: lambda: None for intent in service.schema["intents"]}
        file = str(shutil.copy(WORKSHEETS / f"{service.name}.yaml", folder))
        self._bot = WorksheetBot(file, model, "model" if model else "rules", actions)
        self._model, self._action, self.usage = model and build_agent_model(model), service.action["name"], Usage()
        self._memories: dict[str, WorksheetMemory] = defaultdict(WorksheetMemory)
        [self._domain] = self._bot.ontology.domains

    async def answer(self, name: str, turns: list[dict]) -> Answer:
        memory = self._memories[name]
        acts = turns[-2]["frames"][0]["actions"] if turns[1:] else []
        asked = [COLUMNS.get(act["slot"], act["slot"].replace("_", " ")) for act in acts if act["act"] == "REQUEST"]
        memory.asked = (self._domain, asked[0]) if asked else None
        for act in (act for act in acts if (act["act"], act["slot"]) == ("OFFER", ROW_NAME)):
            memory.sheets.setdefault(self._domain, FormProgress()).values["name"] = act["canonical_values"][0]
        history = [Turn(speaker=turn["speaker"].lower(), text=turn["utterance"]) for turn in turns]
        context = Context(self._model, self._bot.ontology, 0, self.usage)
        left = await self._bot.graph.ainvoke({"history": history, "memory": memory}, context=context)
        self._memories[name] = left["memory"]
        held = left["state"].get(self._domain, {})
        state = {SLOTS.get(slot, slot.replace(" ", "_")): value for slot, value in held.items() if slot != "name"}
        return Answer([call["arguments"] for call in left["calls"] if call["name"] == self._action], state)


class CallingAgent:
    def __init__(self, service: Service, model: dict) -> None:
        self._model, self._action, self.usage = build_agent_model(model), service.action["name"], Usage()
        self._llm = self._model.llm.bind_tools([tool(service, intent) for intent in service.schema["intents"]])
        self._prompt = PROMPT.format(description=service.schema["description"], action=self._action)

    async def answer(self, _name: str, turns: list[dict]) -> Answer:
        messages = [SystemMessage(self._prompt), *(m for n, turn in enumerate(turns) for m in messages_of(turn, n))]
        reply = await self._model.limiter.call(lambda: self._llm.ainvoke(messages))
        counts = reply.usage_metadata or defaultdict(int)
        self.usage.add(Usage(calls=1, input_tokens=counts["input_tokens"], output_tokens=counts["output_tokens"]))
        return Answer([call["args"] for call in reply.tool_calls if call["name"] == self._action])


def tool(service: Service, intent: dict) -> dict:
    """The intent as a function. It lists as many of the knowledge's values as the worksheet's parser is shown."""
    slots, properties = {slot["name"]: slot for slot in service.schema["slots"]}, {}
    for name in (*intent["required_slots"], *intent["optional_slots"]):
        known = sorted({row[name] for row in service.rows if name in row})[:50]
        properties[name] = {"type": "string", "description": slots[name]["description"]}
        if slots[name]["is_categorical"]:
            properties[name]["enum"] = slots[name]["possible_values"]
        elif known:
            properties[name]["description"] += f". Such as: {', '.join(known)}"
        if (default := intent["optional_slots"].get(name, "dontcare")) != "dontcare":
            properties[name]["default"] = default
    parameters = {"type": "object", "properties": properties, "required": intent["required_slots"]}
    function = {"name": intent["name"], "description": intent["description"], "parameters": parameters}
    return {"type": "function", "function": function}


def messages_of(turn: dict, place: int) -> list[BaseMessage]:
    if turn["speaker"] == "USER":
        return [HumanMessage(turn["utterance"])]
    frame, said = turn["frames"][0], AIMessage(turn["utterance"])
    if not (call := frame.get("service_call")):
        return [said]
    made = AIMessage("", tool_calls=[{"id": f"call-{place}", "name": call["method"], "args": call["parameters"]}])
    return [made, ToolMessage(json.dumps(frame["service_results"]), tool_call_id=f"call-{place}"), said]


def scored(service: Service, dialogue: dict, answers: list[Answer], misses: list[str]) -> dict[str, tuple[int, int]]:
    """For each measure, the hits and the chances in one dialogue. What went wrong is added to `misses`."""
    hits, chances, has_acted = Counter[str](), Counter[str](), False

    def count(measure: str, hit: int, chance: int = 1) -> None:
        hits[measure] += hit
        chances[measure] += chance

    is_right = True
    for user, system, answer in zip(dialogue["turns"][::2], dialogue["turns"][1::2], answers, strict=True):
        due, calls = service.action_in(system["frames"][0]), [service.canonical(call) for call in answer.calls]
        wanted = [service.canonical(due)] if due else []
        if due:
            count("action at the corpus's turn", bool(calls))
            count("action at the corpus's turn, with its arguments", calls == wanted)
        else:
            count(
                "turns with a call after the action" if has_acted else "turns with a call before the go-ahead",
                bool(calls),
            )
        if calls != wanted:
            is_right = False
            misses.append(f"{dialogue['dialogue_id']} {user['utterance']!r}: called {calls}, not {wanted}")
        if answer.state is not None and not has_acted:
            labels = user["frames"][0]["state"]["slot_values"]
            true = service.canonical({slot: said[0] for slot, said in labels.items() if slot != ROW_NAME})
            held = service.canonical(answer.state)
            count("joint accuracy", held == true)
            count("slot F1", 2 * len(held.items() & true.items()), len(held) + len(true))
            misses += [f"{dialogue['dialogue_id']} {user['utterance']!r}: held {held}, not {true}"] * (held != true)
        has_acted |= bool(due)
    count("dialogues with every call right", is_right)
    return {measure: (hits[measure], chances[measure]) for measure in chances if chances[measure]}


async def play(cases: list[tuple[Service, dict]], agents: dict[tuple[str, str], Any]) -> dict[tuple[str, str], list]:
    """The answers, by agent and dialogue."""
    answers = defaultdict(list)
    for end in range(1, max(len(dialogue["turns"]) for _, dialogue in cases), 2):
        asked = {
            (name, dialogue["dialogue_id"]): agent.answer(dialogue["dialogue_id"], dialogue["turns"][:end])
            for service, dialogue in cases
            for (name, served), agent in agents.items()
            if served == service.name and end < len(dialogue["turns"])
        }
        for key, answer in zip(asked, await asyncio.gather(*asked.values()), strict=True):
            answers[key].append(answer)
    return answers


def report(name: str, scores: list[dict[str, tuple[int, int]]], services: list[str]) -> None:
    print(f"\n{name}")
    for measure in sorted({measure for score in scores for measure in score}, key=str.casefold):
        parts = {service: [0, 0] for service in services}
        for service, score in zip(services, scores, strict=True):
            parts[service] = [a + b for a, b in zip(parts[service], score.get(measure, (0, 0)), strict=True)]
        figure = rate([score[measure] for score in scores if measure in score])
        each = ", ".join(f"{service} {hit}/{chance}" for service, (hit, chance) in parts.items())
        print(f"  {measure}: {figure['rate']:.3f} ({figure['low']:.3f} to {figure['high']:.3f}); {each}")


def main(split: Path, model: str = "", base_url: str = "", seed: int = 0, times: int = 1, show: bool = False) -> None:
    """Without a model, only `rules` is measured. `times` multiplies the dialogues, and `show` prints each miss."""
    services = Service.read(split, list(DIALOGUES))
    cases = [(each, d) for each in services for d in each.sample(times * DIALOGUES[each.name], seed)]
    print(f"{len(cases)} dialogues, {sum(len(d['turns']) // 2 for _, d in cases)} user turns", flush=True)
    spec, agents = {"name": model, "timeout": 3600} | ({"base_url": base_url} if base_url else {}), {}
    with tempfile.TemporaryDirectory() as folder:
        for service in services:
            agents["worksheet, rules", service.name] = WorksheetAgent(service, Path(folder), None)
            if model:
                agents["worksheet, model", service.name] = WorksheetAgent(service, Path(folder), spec)
                agents["function calling", service.name] = CallingAgent(service, spec)
    answers, scores = asyncio.run(play(cases, agents)), {}
    for name in dict.fromkeys(name for name, _ in agents):
        misses: list[str] = []
        scores[name] = [scored(service, d, answers[name, d["dialogue_id"]], misses) for service, d in cases]
        report(name, scores[name], [service.name for service, _ in cases])
        spent = sum((Counter(agents[name, service.name].usage.model_dump()) for service in services), Counter())
        print(f"  usage: {dict(spent)}", *(misses if show else []), sep="\n  ")
    if model:
        measure = "dialogues with every call right"
        pairs = zip(scores["function calling"], scores["worksheet, model"], strict=True)
        print(
            f"\nworksheet less function calling, {measure}:",
            paired_difference([(a[measure], b[measure]) for a, b in pairs]),
        )


if __name__ == "__main__":
    typer.run(main)
