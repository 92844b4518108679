"""Sentences about ranked rows: who leads, who ties, and whose value is not known."""

from collections.abc import Mapping, Sequence

from usergraph.agents.speech import Speech
from usergraph.agents.worksheet.knowledge import Knowledge, Limit, Ranking
from usergraph.prompts.goals import join_with_and
from usergraph.schema.database import Row

MOST_NAMED = 10
_MOST_OTHERS = 3


def ranking_sentences(base: Knowledge, rows: Sequence[Row], ranking: Ranking, count: int) -> list[str]:
    """Sentences that name the first `count` of the ranked `rows`, ten at most.

    They also name the rows that tie with the last of those, and the rows that have no value to rank by.
    """
    column, first = ranking
    ranked = [row for row in rows if base.size(column, row.get(column)) is not None]
    leaders, said = ranked[: min(count, MOST_NAMED)], []
    last = base.size(column, leaders[-1][column]) if leaders else None
    tied = [row for row in ranked[len(leaders) :] if base.size(column, row[column]) == last]
    if len(leaders) > 1 and base.size(column, leaders[0][column]) == last:
        leaders, tied = leaders[:1], [*leaders[1:], *tied]
    if len(leaders) > 1:
        places = join_with_and([f"{row['name']} ({row[column]})" for row in leaders])
        said.append(f"By {column}, the {first} first: {places}.")
        said += [f"{_list_names([leaders[-1], *tied])} tie."] * bool(tied)
    elif tied:
        said.append(f"{_list_names([*leaders, *tied])} tie for the {first} {column}: {leaders[0][column]}.")
    elif leaders and len(ranked) == 1:
        said.append(f"The {column} of {leaders[0]['name']} is {leaders[0][column]}.")
    elif leaders:
        said.append(f"{leaders[0]['name']} has the {first} {column}: {leaders[0][column]}.")
    if unknown := rows[len(ranked) :]:
        said.append(f"I have no {column} to compare for {_list_names(unknown)}.")
    return said


def no_match(speech: Speech, wishes: Mapping[str, str], limits: Sequence[Limit]) -> str:
    """The sentence that says that no row matches the wishes and the limits."""
    bounds = join_with_and([f"{column} is {test} {value}" for column, test, value in limits]) if limits else ""
    return f"{speech.no_match(wishes)[:-1]} whose {bounds}." if bounds else speech.no_match(wishes)


def _list_names(rows: Sequence[Row]) -> str:
    """The rows' names as a list in words. Of five or more, three are named and the others counted."""
    names, more = [row["name"] for row in rows], len(rows) - _MOST_OTHERS
    return join_with_and([*names[:_MOST_OTHERS], f"{more} others"] if more > 1 else names)
