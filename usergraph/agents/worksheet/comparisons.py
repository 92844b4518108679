"""Entering the customer's rankings and limits into the search, or answering them without changing the choice."""

from collections.abc import Sequence

from usergraph.agents.speech import Speech
from usergraph.agents.worksheet.knowledge import MOST_ROWS, Knowledge, Limit, Ranking
from usergraph.agents.worksheet.standings import no_match, ranking_sentences
from usergraph.agents.worksheet.work import FormProgress, TurnWork
from usergraph.reading.rankings import ENDS, RANKING_INTENTS, TESTS
from usergraph.schema.act import Act
from usergraph.schema.database import Row
from usergraph.schema.dialogue import DONT_CARE
from usergraph.values.mentions import values_in


class _UnanswerableError(Exception):
    """A comparison cannot be answered. Its text tells the customer why."""


def apply_comparisons(work: TurnWork) -> None:
    """Take the acts that rank or compare out of `work.heard`, and answer them or enter them into the search.

    A turn that has any counts as a change, so a yes in it confirms nothing. Answers go into `work.said`, and a
    comparison that cannot be answered sets `work.is_stuck`.
    """
    for domain in dict.fromkeys(act.domain for act in work.heard if act.intent in RANKING_INTENTS):
        base, sheet = work.forms[domain].knowledge, work.memory.sheets.get(domain, FormProgress())
        assert base
        own = [act for act in work.heard if act.domain == domain and _belongs_to_query(act, base)]
        work.heard, work.has_changed = [act for act in work.heard if act not in own], True
        comparison = _Comparison(work, domain, base, sheet, own)
        try:
            comparison.resolve()
        except _UnanswerableError as error:
            work.said.append(str(error))
            comparison.pass_on_wishes()
            # What was asked for cannot be found, so no other row may be chosen and acted on in its place.
            work.is_stuck = True


def _belongs_to_query(act: Act, base: Knowledge) -> bool:
    """Whether the act ranks or compares, or gives or asks about a column of the knowledge base."""
    return act.intent in RANKING_INTENTS or (act.intent in ("inform", "about", "request") and act.slot in base.columns)


class _Comparison:
    """One turn's query of one knowledge base."""

    def __init__(self, work: TurnWork, domain: str, base: Knowledge, sheet: FormProgress, acts: Sequence[Act]) -> None:
        """Sort the acts into wishes, requested facts and a ranking, and note whether they are a side question.

        A side question is asked just to know, after a row was chosen and its form started.
        """
        self._work, self._domain, self._base, self._sheet, self._acts = work, domain, base, sheet, acts
        self._speech = Speech(work.ontology, domain)
        self._wishes = {a.slot: a.value for a in acts if a.intent in ("inform", "about") and a.slot != "name"}
        self._facts = [act.slot for act in acts if act.intent == "request"]
        self._ranking = next((Ranking(act.slot, act.intent) for act in acts if act.intent in ENDS), None)
        self._count = next((max(int(a.value), 1) for a in acts if a.intent in ENDS and a.value.isdecimal()), 1)
        is_question = any(act.intent == "wonder" for act in acts)
        self._is_side_question = is_question and sheet.is_started and "name" in sheet.values

    def pass_on_wishes(self) -> None:
        """Put the turn's plain wishes back into `work.heard` as informs, unless they are part of a side question.

        A wish is a column's exact value, such as `area=north`, as against a limit or a ranking.
        """
        self._work.heard += [
            Act("inform", self._domain, *wish) for wish in self._wishes.items() if not self._is_side_question
        ]

    def resolve(self) -> None:
        """Compare the named rows, answer a side question, or else enter the ranking and limits into the search.

        Raises `_UnanswerableError` if it cannot, as for a column whose values have no order.
        """
        for column in (act.slot for act in self._acts if act.intent in (*ENDS, *TESTS)):
            if not self._base.can_rank(column):
                reason = f"{column}: its values have no order that I know" if column else "that"
                raise _UnanswerableError(f"Sorry, I can't rank or compare by {reason}.")
        if named := [self._row_named(act.value) for act in self._acts if act.intent == "among"]:
            self._compare_named(named)
        elif self._is_side_question:
            self._answer_side_question(self._limits())
        else:
            self._update_search(self._limits())

    def _row_named(self, name: str) -> Row:
        """The row of that name, preferably one that meets the wishes. Raises `_UnanswerableError` if there is none."""
        slot = self._work.ontology.slot(self._domain, "name")
        rows = list(self._base.rows.with_value("name", slot, name))
        if not rows and (spotted := values_in(name, self._domain, "name", self._work.ontology)):
            rows = self._base.find({"name": spotted[0]}, MOST_ROWS)
        if not rows:
            raise _UnanswerableError(f"Sorry, I don't know {name}.")
        return next((row for row in rows if self._sheet.wishes.items() <= row.items()), rows[0])

    def _limits(self) -> list[Limit]:
        """The turn's limits. Raises `_UnanswerableError` for a bound that is not on its column's scale.

        A limit without a value ("cheaper") takes it from the row that a `than` act names, or else the one on offer.
        With neither, it is left out and becomes the ranking, if there is none yet.
        """
        limits = []
        others = {act.slot: act.value for act in self._acts if act.intent == "than"}
        for test, _, column, value in (act for act in self._acts if act.intent in TESTS):
            name = others.get(column) or self._sheet.values.get("name")
            if not (value or name):
                self._ranking = self._ranking or Ranking(column, "lowest" if test in TESTS[:2] else "highest")
                continue
            bound = value or self._row_named(name or "").get(column, "")
            if bound != DONT_CARE and self._base.size(column, bound) is None:
                reason = f"I can't compare the {column} with {value}" if value else f"I have no {column} for {name}"
                raise _UnanswerableError(f"Sorry, {reason}.")
            limits.append(Limit(column, test, bound))
        return limits

    def _merge_limits(self, limits: Sequence[Limit]) -> list[Limit]:
        """The sheet's earlier limits that are compatible with `limits`, followed by `limits`.

        One with the value `dontcare` removes its column's earlier limits, and is not added itself.
        """
        kept = [old for old in self._sheet.limits if all(self._are_compatible(old, new) for new in limits)]
        return [*kept, *(limit for limit in limits if limit.value != DONT_CARE)]

    def _are_compatible(self, old: Limit, new: Limit) -> bool:
        """Whether both limits can be kept: they have different columns, or are a lower bound below an upper one."""
        if old.column != new.column:
            return True
        upper, lower = (old, new) if old.test in TESTS[:2] else (new, old)
        most, least = (self._base.size(each.column, each.value) for each in (upper, lower))
        return (
            upper.test in TESTS[:2]
            and lower.test in TESTS[2:]
            and most is not None
            and least is not None
            and least < most
        )

    def _kept_wishes(self, limits: Sequence[Limit]) -> dict[str, str]:
        """The earlier wishes, less a name and those for a column that is now ranked or limited."""
        replaced = {"name", *(limit.column for limit in limits), *(self._ranking or ())[:1]}
        return {slot: value for slot, value in self._sheet.wishes.items() if slot not in replaced}

    def _update_search(self, limits: Sequence[Limit]) -> None:
        """Store the limits and the ranking in the sheet, make it the latest, and mark its domain for a search.

        The turn's plain wishes and requests go back into `work.heard`.
        """
        work, sheet = self._work, self._sheet
        sheet.wishes, sheet.limits = self._kept_wishes(limits), self._merge_limits(limits)
        sheet.ranking = self._ranking or sheet.ranking
        work.memory.sheets.pop(self._domain, None)
        work.memory.sheets[self._domain] = sheet
        work.searched.add(self._domain)
        work.new_limits += limits
        work.counts[self._domain] = self._count
        self.pass_on_wishes()
        work.heard += [Act("request", self._domain, slot) for slot in self._facts]

    def _answer_side_question(self, limits: Sequence[Limit]) -> None:
        """Add the ranked rows that meet the wishes and limits to the reply, without changing the sheet."""
        wishes = {s: value for s, value in (self._kept_wishes(limits) | self._wishes).items() if value != DONT_CARE}
        ranking, limits = self._ranking or self._implied_ranking(), self._merge_limits(limits)
        rows = self._base.find(wishes, MOST_ROWS, limits, ranking)
        self._work.said += [] if rows else [no_match(self._speech, wishes, limits)]
        self._say_standings(rows, ranking, self._count)

    def _compare_named(self, rows: Sequence[Row]) -> None:
        """Add the ranking of `rows` to the reply, and choose the winner unless this is a side question.

        Raises `_UnanswerableError`, to ask the customer, if the best two tie or a row has no value.
        """
        column, first = ranking = self._ranking or self._implied_ranking()
        sizes = {row["name"]: self._base.size(column, row.get(column)) for row in rows}
        sign, unique = -1 if first == "highest" else 1, {row["name"]: row for row in rows}
        names = sorted(sizes, key=lambda name: (sizes[name] is None, sign * (sizes[name] or 0)))
        self._say_standings([unique[name] for name in names], ranking, len(names))
        if self._is_side_question:
            return
        if len(names) > 1 and (None in sizes.values() or sizes[names[0]] == sizes[names[1]]):
            raise _UnanswerableError("Which would you like?")
        self._work.heard.append(Act("inform", self._domain, "name", names[0]))

    def _implied_ranking(self) -> Ranking:
        """The ranking that the first limit implies: lowest first for an upper bound, and else highest first.

        Raises `_UnanswerableError` if the turn has no limit.
        """
        if not (act := next((act for act in self._acts if act.intent in TESTS), None)):
            raise _UnanswerableError("What should I compare them by?")
        return Ranking(act.slot, "lowest" if act.intent in TESTS[:2] else "highest")

    def _say_standings(self, rows: Sequence[Row], ranking: Ranking, count: int) -> None:
        """Add the standings of `rows` to the reply, and up to ten requested facts about the first `count`."""
        facts = [(row, slot) for row in rows[:count] for slot in self._facts if slot != ranking.column]
        self._work.said += ranking_sentences(self._base, rows, ranking, count)
        self._work.said += [f"{row['name']}: {self._speech.fact(slot, row.get(slot))}" for row, slot in facts[:10]]
