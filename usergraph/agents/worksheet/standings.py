"""Sentences about ranked rows: who leads, who ties, and whose value is not known."""

from collections.abc import Mapping, Sequence

from usergraph.agents.speech import Speech
from usergraph.agents.worksheet.knowledge import Knowledge, Limit, Ranking
from usergraph.prompts.goals import listed
from usergraph.schema.database import Row

MOST_NAMED = 10
_MOST_OTHERS = 3


def standings(base: Knowledge, rows: Sequence[Row], ranking: Ranking, count: int) -> list[str]:
    """The first `count` of `rows`, which are in order, with any that tie with the last and any that have no size."""
    column, first = ranking
    ranked = [row for row in rows if base.size(column, row.get(column)) is not None]
    shown, said = ranked[: min(count, MOST_NAMED)], []
    last = base.size(column, shown[-1][column]) if shown else None
    tied = [row for row in ranked[len(shown) :] if base.size(column, row[column]) == last]
    if len(shown) > 1 and base.size(column, shown[0][column]) == last:
        shown, tied = shown[:1], [*shown[1:], *tied]
    if len(shown) > 1:
        places = listed([f"{row['name']} ({row[column]})" for row in shown])
        said.append(f"By {column}, the {first} first: {places}.")
        said += [f"{_names([shown[-1], *tied])} tie."] * bool(tied)
    elif tied:
        said.append(f"{_names([*shown, *tied])} tie for the {first} {column}: {shown[0][column]}.")
    elif shown and len(ranked) == 1:
        said.append(f"The {column} of {shown[0]['name']} is {shown[0][column]}.")
    elif shown:
        said.append(f"{shown[0]['name']} has the {first} {column}: {shown[0][column]}.")
    if unknown := rows[len(ranked) :]:
        said.append(f"I have no {column} to compare for {_names(unknown)}.")
    return said


def no_match(speech: Speech, wishes: Mapping[str, str], limits: Sequence[Limit]) -> str:
    bounds = listed([f"{column} is {test} {value}" for column, test, value in limits]) if limits else ""
    return f"{speech.no_match(wishes)[:-1]} whose {bounds}." if bounds else speech.no_match(wishes)


def _names(rows: Sequence[Row]) -> str:
    names, more = [row["name"] for row in rows], len(rows) - _MOST_OTHERS
    return listed([*names[:_MOST_OTHERS], f"{more} others"] if more > 1 else names)
