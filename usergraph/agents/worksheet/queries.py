"""Answering the customer's questions, and searching for what they want."""

from usergraph.agents.speech import Speech
from usergraph.agents.worksheet.form import Form
from usergraph.agents.worksheet.knowledge import MOST_ROWS, Knowledge
from usergraph.agents.worksheet.standings import no_match, ranking_sentences
from usergraph.agents.worksheet.work import FormProgress, TurnWork
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE


def answer_queries(work: TurnWork) -> None:
    """Run the turn's searches and answer its questions, adding the sentences to `work.said`.

    If the bot had asked what to change, naming a filled field clears it.
    """
    for domain, sheet in work.memory.sheets.items():
        form, speech = work.forms[domain], Speech(work.ontology, domain)
        asked = [act.slot for act in work.heard if act.intent == "request" and act.domain == domain]
        facts = [slot for slot in asked if form.knowledge and slot in form.knowledge.columns]
        wants_another = "another" in work.intents and sheet is [*work.memory.sheets.values()][-1]
        if subjects := [act for act in work.heard if act.intent == "about" and act.domain == domain]:
            names = [act for act in subjects if act.slot == "name"]
            if sheet.is_started or names[1:] or any(act.slot in form.blanks and act.slot != "name" for act in subjects):
                _answer_side_question(work, form, subjects, facts)
                asked = facts = []
        if form.knowledge and (facts or domain in work.searched or (wants_another and "name" in sheet.values)):
            _search_and_offer(work, form, sheet, facts, wants_another=wants_another and domain not in work.searched)
        for slot in (slot for slot in asked if slot not in facts and work.memory.asked != (domain, slot)):
            if work.is_changing and slot in sheet.values:
                del sheet.values[slot]
            elif sheet.values.get(slot, DONT_CARE) != DONT_CARE:
                work.said.append(speech.fact(slot, sheet.values[slot]))
            elif options := work.ontology.slot(domain, slot).values:
                work.said.append(speech.options(slot, options))


def _answer_side_question(work: TurnWork, form: Form, subjects: list[Act], facts: list[str]) -> None:
    """Add the `facts` about the rows that `subjects` describe to the reply, and leave the chosen row as it is."""
    speech, base = Speech(work.ontology, form.domain), form.knowledge
    names = [{"name": act.value} for act in subjects if act.slot == "name"]
    is_known = base and facts and all(act.slot in base.columns for act in subjects)
    for wishes in (names or [{act.slot: act.value for act in subjects}]) if is_known else ():
        rows = base.find(wishes, 1) if base else []
        work.said += [f"{row['name']}: {speech.fact(slot, row.get(slot))}" for row in rows for slot in facts]
        work.said += [] if rows else [speech.no_match(wishes)]
    work.said += [] if is_known else ["I don't know that."]


def _search_and_offer(
    work: TurnWork, form: Form, sheet: FormProgress, facts: list[str], *, wants_another: bool
) -> None:
    """Search the knowledge base, store the chosen row's name in `sheet`, and add the offer and `facts` to the reply.

    `facts` are the columns asked about. The earlier choice stays if it still matches, unless a ranked search has just
    changed; `wants_another` takes the next row. If no row can be chosen, it says why and sets `work.is_stuck`.
    """
    assert form.knowledge
    base, speech, before = form.knowledge, Speech(work.ontology, form.domain), sheet.values.pop("name", None)
    wishes = {slot: value for slot, value in sheet.wishes.items() if value != DONT_CARE}
    if not (sheet.wishes or sheet.limits or sheet.ranking or before or len(base.rows) == 1):
        work.said.append(f"Which {form.domain} do you mean?")
        work.is_stuck = True
        return
    rows = base.find(wishes, MOST_ROWS if sheet.ranking else 1000, sheet.limits, sheet.ranking)
    place = next((n + wants_another for n, row in enumerate(rows) if row["name"] == before), 0)
    if not rows:
        work.said.append(no_match(speech, wishes, sheet.limits))
        work.is_stuck = True
        _drop_limits(work, base, sheet, wishes, before)
        return
    if sheet.ranking and form.domain in work.searched:
        place, count = 0, work.counts.get(form.domain, 1)
        work.said += ranking_sentences(base, rows, sheet.ranking, count)
        if base.size(sheet.ranking.column, rows[0].get(sheet.ranking.column)) is None:
            sheet.ranking, work.is_stuck = None, True
            return
        compared = []
    else:
        compared = [each.column for each in (*sheet.limits, sheet.ranking) if each]
    row = rows[place % len(rows)]
    sheet.values["name"] = row["name"]
    if (row["name"] != before and "name" not in wishes) or not facts:
        work.said += ["That is the only one."] * (wants_another and len(rows) == 1)
        work.said.append(speech.offer(row["name"], {slot: row[slot] for slot in wishes if slot != "name"}))
        facts = list(dict.fromkeys([*compared, *facts]))
    work.said += [speech.fact(slot, row.get(slot)) for slot in facts]


def _drop_limits(
    work: TurnWork, base: Knowledge, sheet: FormProgress, wishes: dict[str, str], chosen: str | None
) -> None:
    """Drop the limits that this turn added, or all if it added none, and say so. Restore `chosen` if it still fits.

    Limits that no row meets would block every later search. `chosen` is the name of the row on offer before. If the
    sheet has no limits, nothing is done, and `chosen` is not restored.
    """
    if sheet.limits:
        sheet.limits = [limit for limit in sheet.limits if work.new_limits and limit not in work.new_limits]
        work.said.append("I have dropped that limit.")
        if chosen and base.find(wishes | {"name": chosen}, 1, sheet.limits):
            sheet.values["name"] = chosen
