"""Inferring a goal's tasks from its description. A model proposes them, and only values that the prose has are kept."""

import re
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from usergraph.language.conventions import conventions_for
from usergraph.models.model import Call, FormError, Model
from usergraph.prompts.builder import one_line, render_prompt
from usergraph.reading.particulars import facts_in_prose, names_with_slots, shaped_values, wishes_in, without_facts
from usergraph.reading.situation import Situation
from usergraph.reading.utterances import read_utterance
from usergraph.schema.dialogue import Usage
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.support.seeds import derive_seed
from usergraph.support.validation import closest_name
from usergraph.values.shapes import as_amount, as_time
from usergraph.values.text import contains_phrase, ngrams, words

_TRIES = 3
_LINES = ("Topic", "Action", "Details", "Asks for", "About them")
_MOST_VALUES_SHOWN = 8


class Pair(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str
    value: str


class Errand(BaseModel):
    domain: str
    intent: str | None = None
    constraints: list[Pair] = []
    fallback: list[Pair] = []
    booking: list[Pair] = []
    booking_fallback: list[Pair] = []
    requests: list[str] = []


class Plan(BaseModel):
    """What the customer wants."""

    tasks: list[Errand]
    facts: list[Pair] = []


async def infer_tasks(goal: Goal, model: Model, ontology: Ontology, *, is_closed: bool) -> Goal:
    """A copy of `goal` with the tasks and facts that `model` finds in its description, marked as `inferred`.

    Values that the description does not state are dropped, and the goal's own facts win. With `is_closed`, only the
    ontology's domains and slots may be used. Raises `FormError` if three tries find no task.
    """
    prose = goal.description or ""
    for attempt in range(_TRIES):
        call = Call("", seed=derive_seed(prose, attempt))
        try:
            plan = await (_plan_by_lines if model.only_chooses else _plan_by_form)(prose, model, ontology, call)
            if model.only_chooses and is_closed:
                plan = _plan_by_rules(prose, plan, ontology)
            if tasks := [
                task for errand in plan.tasks if (task := _errand_to_task(errand, prose, ontology, is_closed))
            ]:
                facts = {
                    pair.name: pair.value
                    for pair in plan.facts
                    if contains_phrase(prose, pair.value) and pair.name.strip()
                }
                facts |= {
                    name: fact
                    for name, fact in facts_in_prose(prose).items()
                    if not contains_phrase(str([tasks, facts]), fact)
                }
                made = Goal.model_validate({"tasks": tasks, "facts": facts})
                return goal.model_copy(update={"tasks": made.tasks, "facts": made.facts | goal.facts, "inferred": True})
        except (FormError, ValidationError):
            continue
    raise FormError("The model found no task in it. Write its `tasks`, or use --strategy zero-shot.")


async def _plan_by_form(prose: str, model: Model, ontology: Ontology, call: Call) -> Plan:
    """The plan that the model fills in as a form for `prose`, given the ontology's slots and some of their values."""
    known = {
        name: {slot: described.values[:_MOST_VALUES_SHOWN] for slot, described in domain.slots.items()}
        for name, domain in ontology.domains.items()
    }
    return await model.fill(
        replace(call, prompt=render_prompt("structure", prose=one_line(prose), known=known)), Plan, Usage()
    )


async def _plan_by_lines(prose: str, model: Model, _: Ontology, call: Call) -> Plan:
    """A plan with one task, from five labelled lines that the model writes for `prose`, corrected by rules.

    It is for a small model, which cannot fill in the form but can continue a row of worked examples.
    """
    prompt = render_prompt("structure_lines", prose=one_line(prose))
    written = await model.complete(replace(call, prompt=prompt, cue="Topic:", lines=len(_LINES), max_tokens=120))
    found = dict(reversed(re.findall(rf"(?m)^({'|'.join(_LINES)}): *(.*)", f"Topic:{written.text}")))
    topic, action, details, asks, facts = (found.get(name, "").strip(" .").removesuffix("none") for name in _LINES)

    def pairs(line: str) -> list[Pair]:
        """The pairs in a line of the form `name=value; name=value`."""
        return [Pair(name=name.strip(), value=value.strip()) for name, value in re.findall(r"([^;=]+)=([^;]+)", line)]

    own = facts_in_prose(prose)
    verb, noun = next(iter(wishes_in(wish := without_facts(prose))), ("", ""))
    topic = topic if contains_phrase(wish, topic) and topic else noun or topic
    values = _merge_values([*pairs(details), *pairs(facts)], wish, own, topic)
    errand = Errand(
        domain=topic,
        intent=verb or (action if action and contains_phrase(prose, action) else None),
        constraints=[] if verb else values,
        booking=values if verb else [],
        requests=[name for name in map(str.strip, asks.split(";")) if _is_asked(name, prose)],
    )
    return Plan(tasks=[errand], facts=[Pair(name=name, value=value) for name, value in own.items()])


def _merge_values(proposed: list[Pair], prose: str, own: dict[str, str], topic: str) -> list[Pair]:
    """A task's named values: those found by their shape in `prose`, then the `proposed` that it has, then proper names.

    `proposed` are a small model's, which drops values and misnames them, so they are not enough. A value that overlaps
    an earlier one or one of the user's `own` facts is dropped. A repeated name becomes "second <name>", and a name that
    is the task's domain, `topic`, becomes "type".
    """
    held = [(pair.name, pair.value) for pair in proposed if contains_phrase(prose, pair.value) and pair.value != topic]
    values: dict[str, str] = {}
    for name, value in (*shaped_values(prose), *held, *names_with_slots(prose)):
        if not any(
            contains_phrase(known, value) or contains_phrase(value, known)
            for known in (*own.values(), *values.values())
        ):
            free = (label for label in ("type" if name == topic else name, f"second {name}") if label not in values)
            values[next(free, f"{name} {len(values)}")] = value
    return [Pair(name=name, value=value) for name, value in values.items()]


def _is_asked(name: str, prose: str) -> bool:
    """Whether `name`'s last word, or a usual question for it, comes after a word such as "ask" or "what" in `prose`."""
    question = re.search(r"\b(?:ask|find out|know|check|get|how|what|when|where|whether)\b(.*)", prose.lower())
    ways = [*name.split()[-1:], *conventions_for("", name)["questions"]] if name else []
    return bool(question and any(contains_phrase(question[0], way) for way in ways))


def _plan_by_rules(prose: str, plan: Plan, ontology: Ontology) -> Plan:
    """`plan` with its tasks replaced by those that the rules read from `prose` into the ontology's slots, if any.

    Where the slots are known, the rules place values in them better than a small model does.
    """
    errands: dict[str, Errand] = {}
    situation = Situation()
    for sentence in re.split(r"(?<=[a-z\d]{2}[.?!]) +", without_facts(prose)):
        wish = re.sub(r"(?i)\b(find out|ask (about|for))\b", "get", sentence)
        acts = read_utterance(wish, "user", ontology, situation).acts()
        situation = Situation.after([acts], situation.topics)
        is_second = bool(
            re.match(r"(?i)if (there is no|there are no|nothing|not|the booking|that)|otherwise", sentence)
        )
        for act in (act for act in acts if act.slot and act.domain in ontology.domains and act.intent != "reject"):
            errand = errands.setdefault(act.domain, Errand(domain=act.domain))
            part = "booking" if act.slot in ontology.domains[act.domain].booking else "constraints"
            part = {"booking": "booking_fallback", "constraints": "fallback"}[part] if is_second else part
            if act.intent == "request":
                errand.requests.append(act.slot)
            else:
                getattr(errand, part).append(Pair(name=act.slot, value=act.value))
        situation = Situation(situation.topics)
    return Plan(tasks=list(errands.values()) or plan.tasks, facts=plan.facts)


def _errand_to_task(errand: Errand, prose: str, ontology: Ontology, is_closed: bool) -> dict[str, Any] | None:
    """The errand, a task as the model proposed it, as the fields of a `Task`, with only the values that `prose` states.

    Names are spelt as in the ontology. None if it has no value, request or intent left or, with `is_closed`, if its
    domain is unknown. A closed ontology's only domain is taken whatever the errand names.
    """

    def known_spelling(name: str, known: Any) -> str | None:
        """The name in `known` that is close to `name`, or else `name` in lower case, or None with `is_closed`."""
        return closest_name(name, known, 0.8) or (None if is_closed else " ".join(name.lower().split()))

    lone = next(iter(ontology.domains)) if is_closed and len(ontology.domains) == 1 else None
    if not (domain := lone or known_spelling(errand.domain, ontology.domains)):
        return None
    slots, task = ontology.slots(domain), dict[str, Any](domain=domain, intent=errand.intent)
    for part in ("constraints", "fallback", "booking", "booking_fallback"):
        named = ((known_spelling(pair.name, slots), pair.value) for pair in getattr(errand, part))
        task[part] = {
            name: value for name, value in named if name and _is_stated(value, prose, ontology.slot(domain, name))
        }
    given = task["constraints"] | task["booking"]
    task["requests"] = list(
        dict.fromkeys(n for name in errand.requests if (n := known_spelling(name, slots)) and n not in given)
    )
    return task if given or task["requests"] or errand.intent else None


def _is_stated(value: str, prose: str, slot: Any) -> bool:
    """Whether `prose` states `value`: in these words, or as a synonym or the same time or amount.

    "yes" and "no" always count, and placeholders such as "none" and "any" never do.
    """
    if not words(value) or value.lower() in ("none", "null", "unknown", "any"):
        return False
    if value.lower() in ("yes", "no") or any(
        contains_phrase(prose, said) for said in (value, *slot.synonyms.get(value, []))
    ):
        return True
    spans = [span for length in range(1, 7) for span in ngrams(words(prose), length)]
    return any((meant := read(value)) and meant in map(read, spans) for read in (as_time, as_amount))
