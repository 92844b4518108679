"""Reading the customer's utterance as acts, with a model."""

from collections.abc import Mapping, Sequence
from typing import Any

from usergraph.agents.worksheet.form import Form
from usergraph.agents.worksheet.ranking_form import RankingForm
from usergraph.models.model import FormError
from usergraph.nodes.base.context import Context, fill_form
from usergraph.nodes.base.forms import field_name, field_text, make_form, one_of
from usergraph.prompts.builder import one_line, render_prompt, transcript
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Turn

_ABOUT = "What the customer's last line says."
_MOST_LISTED = 50
_REPLIES = {"yes": "affirm", "no": "deny", "wants another offer": "another", "goodbye": "bye"}


async def disambiguate_values(acts: list[Act], history: Sequence[Turn], context: Context) -> list[Act]:
    """`acts` with one value for each slot: where the rules found several, the model picks one.

    This is for a local model, which is too small to fill in a whole form. If it picks none, all that slot's informs are
    dropped. Raises `FormError` if its form is unusable.
    """
    options: dict[tuple[str, str], list[str]] = {}
    for act in (act for act in acts if act.intent == "inform" and act.value):
        options.setdefault((act.domain, act.slot), []).append(act.value)
    if not (open_ := {key: values for key, values in options.items() if len(set(values)) > 1}):
        return acts
    form = make_form({field_name(*key): one_of(values) for key, values in open_.items()}, _ABOUT)
    picked = dict(
        await fill_form(context, render_prompt("parse", fields=[], ranks=False, latest=transcript(history[-2:])), form)
    )
    return [a for a in acts if a.intent != "inform" or a[1:3] not in open_ or a.value == picked[field_name(*a[1:3])]]


async def read_by_model(
    history: Sequence[Turn], forms: Mapping[str, Form], ranking: RankingForm, context: Context
) -> list[Act]:
    """The acts of the customer's last turn, from a form that the model fills in. Empty if its form is unusable."""
    slots = {(domain, name): slot for domain in forms for name, slot in context.ontology.slots(domain).items()}
    wishes = {field_name(*key): key for key, slot in slots.items() if slot.informable}
    questions, notes = {f"{domain}: {name}": (domain, name) for domain, name in slots}, []
    for name, (domain, slot) in wishes.items():
        blank, definition = forms[domain].blanks.get(slot), slots[domain, slot]
        values = ["yes", "no"] if definition.kind == "boolean" else definition.values[:_MOST_LISTED]
        values += ["and others"] * (len(definition.values) > _MOST_LISTED)
        about = [blank.definition.description if blank else None, ", ".join(values) or definition.kind]
        notes.append(one_line(f"{name}: {'. '.join(filter(None, about))}"))
    types: dict[str, Any] = dict.fromkeys(wishes, str | None)
    types["asks"] = list[one_of(list(questions))] | None  # type: ignore[misc]
    types["about"] = str | None
    types["starts"] = types["drops"] = list[one_of(list(forms))] | None  # type: ignore[misc]
    types["reply"] = one_of(list(_REPLIES)) | None
    types |= ranking.types
    prompt = render_prompt(
        "parse", fields=notes, ranks=bool(ranking.types), columns=ranking.notes, latest=transcript(history[-2:])
    )
    try:
        form = dict(await fill_form(context, prompt, make_form(types, _ABOUT)))
    except FormError:
        return []
    given = {key: value for name, key in wishes.items() if (value := field_text(form[name]))}
    return [
        *(Act("drop", domain) for domain in form["drops"] or []),
        *(Act("about", questions[asked][0], "name", form["about"]) for asked in form["asks"] or [] if form["about"]),
        *(Act("book", domain) for domain in form["starts"] or []),
        *(Act("inform", *key, value) for key, value in given.items()),
        *(Act("request", *questions[question]) for question in form["asks"] or []),
        *([Act(_REPLIES[form["reply"]])] if form["reply"] else []),
        *([Act("consent")] if form["reply"] == "yes" else []),
        *ranking.acts(form),
    ]
