"""From an utterance to updates and queries, as acts: inform, reject, request, book, affirm, deny, another, bye."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from usergraph.agents.worksheet.form import Form
from usergraph.agents.worksheet.free_text import free_texts
from usergraph.language.rules import english
from usergraph.language.rules.customer import AS_BEFORE
from usergraph.language.rules.heard import is_spottable
from usergraph.language.rules.reading import read
from usergraph.language.rules.topics import Situation
from usergraph.language.text import without, words
from usergraph.models.model import FormError
from usergraph.nodes.context import Context, fill_form
from usergraph.nodes.forms import field_name, make_form, one_of
from usergraph.prompts.builder import fill, one_line, transcript
from usergraph.schema.dialogue import DONT_CARE, Act, Turn
from usergraph.schema.ontology import Ontology

_ABOUT = "What the customer's last line says."
_LONGEST = 2000
_MOST_LISTED = 50
_REPLIES = {"yes": "affirm", "no": "deny", "wants another offer": "another", "goodbye": "bye"}
_ANOTHER = re.compile(r"\b(?:another|a different|some other|any other|something else|what else)\b")
_NO = re.compile(r"^(?:no|nope|nah|wait|wrong)\b|\b(?:not (?:right|correct|yet)|dont|do not|cancel|stop|hold on)\b")
_PLAIN_YES = re.compile(r"\b(?:yes|yeah|yep|sure|correct|go ahead)\b")
_SKIP = re.compile(r"^(?:no(?:ne|thing)?(?: , thanks?(?: you)?)?|skip(?: it| that)?|n a)\W*$|\bdont (?:know|have)\b")
_BUT = re.compile(r"\b(?:but|however|except|instead|actually|change|before|first)\b")


def read_by_rules(text: str, forms: Mapping[str, Form], ontology: Ontology, situation: Situation) -> list[Act]:
    """A field may come with several values, the likeliest first."""
    text = text[:_LONGEST]
    free = [
        Act("inform", domain, name, value)
        for domain in situation.topics[:1]
        for name in forms[domain].blanks
        if not is_spottable(slot := ontology.slot(domain, name))
        for value in free_texts(text, name, slot, ontology, is_asked=(domain, name) in situation.asked)
    ]
    acts = read(without(text, [act.value for act in free if len(act.value) < 40]), "user", ontology, situation)
    named = {(act.domain, name) for act in free for name in (act.slot, *ontology.slot(*act[1:3]).names)}
    acts = [a for a in acts if a.value != AS_BEFORE and not (a[1:3] in named and a.intent == "request")]
    said, intents = " ".join(words(text)), {act.intent for act in acts}
    is_hedged = "?" in said or _BUT.search(said) or english.NEGATION.search(said.replace("no problem", ""))
    if is_hedged or ("bye" in intents and not _PLAIN_YES.search(said)):
        acts = [act for act in acts if act.intent != "affirm"]
    if _SKIP.search(said) and not any(act.value for act in acts):
        return [*acts, Act("deny"), *(Act("inform", *asked, DONT_CARE) for asked in situation.asked)]
    signs = {"deny": _NO, "another": _ANOTHER}
    return [*acts, *free, *(Act(intent) for intent, sign in signs.items() if sign.search(said))]


async def chosen(acts: list[Act], history: Sequence[Turn], context: Context) -> list[Act]:
    """A local model is too small to fill in a form. It settles what the rules leave open: which of several values."""
    options: dict[tuple[str, str], list[str]] = {}
    for act in (act for act in acts if act.intent == "inform" and act.value):
        options.setdefault((act.domain, act.slot), []).append(act.value)
    if not (open_ := {key: values for key, values in options.items() if len(set(values)) > 1}):
        return acts
    form = make_form({field_name(*key): one_of(values) for key, values in open_.items()}, _ABOUT)
    picked = dict(await fill_form(context, fill("parse", fields=[], latest=transcript(history[-2:])), form))
    return [a for a in acts if a.intent != "inform" or a[1:3] not in open_ or a.value == picked[field_name(*a[1:3])]]


async def read_by_model(history: Sequence[Turn], forms: Mapping[str, Form], context: Context) -> list[Act]:
    slots = {(domain, name): slot for domain in forms for name, slot in context.ontology.slots(domain).items()}
    wishes = {field_name(*key): key for key, slot in slots.items() if slot.informable}
    questions, notes = {f"{domain}: {name}": (domain, name) for domain, name in slots}, []
    for name, (domain, slot) in wishes.items():
        blank, definition = forms[domain].blanks.get(slot), slots[domain, slot]
        values = ["yes", "no"] if definition.kind == "boolean" else definition.values[:_MOST_LISTED]
        about = [blank.definition.description if blank else None, ", ".join(values) or definition.kind]
        notes.append(one_line(f"{name}: {'. '.join(filter(None, about))}"))
    types: dict[str, Any] = dict.fromkeys(wishes, str | None)
    types["asks"] = list[one_of(list(questions))] | None  # type: ignore[misc]
    types["starts"] = list[one_of(list(forms))] | None  # type: ignore[misc]
    types["reply"] = one_of(list(_REPLIES)) | None
    prompt = fill("parse", fields=notes, latest=transcript(history[-2:]))
    try:
        form = dict(await fill_form(context, prompt, make_form(types, _ABOUT)))
    except FormError:
        return []
    given = {key: value for name, key in wishes.items() if (value := (form[name] or "").strip())}
    return [
        *(Act("book", domain) for domain in form["starts"] or []),
        *(Act("inform", *key, value) for key, value in given.items() if value.lower() not in ("null", "none")),
        *(Act("request", *questions[question]) for question in form["asks"] or []),
        *([Act(_REPLIES[form["reply"]])] if form["reply"] else []),
    ]
