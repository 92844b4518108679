"""Entering the customer's rankings and limits into the search, or answering them without changing the choice."""

from collections.abc import Sequence

from usergraph.agents.speech import Speech
from usergraph.agents.worksheet.knowledge import MOST_ROWS, Knowledge, Limit, Ranking
from usergraph.agents.worksheet.standings import no_match, standings
from usergraph.agents.worksheet.work import Sheet, Work
from usergraph.reading.rankings import ENDS, RANKING_INTENTS, TESTS
from usergraph.schema.act import Act
from usergraph.schema.database import Row
from usergraph.schema.dialogue import DONT_CARE
from usergraph.values.mentions import values_in


class _UnanswerableError(Exception):
    """Its text tells the customer why."""


def compare(work: Work) -> None:
    """Take the acts that rank or compare out of `work.heard`. A yes beside one confirms nothing."""
    for domain in dict.fromkeys(act.domain for act in work.heard if act.intent in RANKING_INTENTS):
        base, sheet = work.forms[domain].knowledge, work.memory.sheets.get(domain, Sheet())
        assert base
        own = [act for act in work.heard if act.domain == domain and _is_of_the_query(act, base)]
        work.heard, work.has_changed = [act for act in work.heard if act not in own], True
        comparison = _Comparison(work, domain, base, sheet, own)
        try:
            comparison.settle()
        except _UnanswerableError as error:
            work.said.append(str(error))
            comparison.pass_on_wishes()
            # What was asked for cannot be found, so no other row may be chosen and acted on in its place.
            work.is_stuck = True


def _is_of_the_query(act: Act, base: Knowledge) -> bool:
    return act.intent in RANKING_INTENTS or (act.intent in ("inform", "about", "request") and act.slot in base.columns)


class _Comparison:
    """One turn's query of one knowledge base."""

    def __init__(self, work: Work, domain: str, base: Knowledge, sheet: Sheet, acts: Sequence[Act]) -> None:
        self._work, self._domain, self._base, self._sheet, self._acts = work, domain, base, sheet, acts
        self._speech = Speech(work.ontology, domain)
        self._wishes = {a.slot: a.value for a in acts if a.intent in ("inform", "about") and a.slot != "name"}
        self._facts = [act.slot for act in acts if act.intent == "request"]
        self._ranking = next((Ranking(act.slot, act.intent) for act in acts if act.intent in ENDS), None)
        self._count = next((max(int(a.value), 1) for a in acts if a.intent in ENDS and a.value.isdecimal()), 1)
        is_question = any(act.intent == "wonder" for act in acts)
        self._is_aside = is_question and sheet.is_started and "name" in sheet.values

    def pass_on_wishes(self) -> None:
        """Give the turn's plain wishes back to `work.heard`, unless they were part of a question in mid-form."""
        self._work.heard += [Act("inform", self._domain, *wish) for wish in self._wishes.items() if not self._is_aside]

    def settle(self) -> None:
        for column in (act.slot for act in self._acts if act.intent in (*ENDS, *TESTS)):
            if not self._base.can_rank(column):
                reason = f"{column}: its values have no order that I know" if column else "that"
                raise _UnanswerableError(f"Sorry, I can't rank or compare by {reason}.")
        if named := [self._row(act.value) for act in self._acts if act.intent == "among"]:
            self._compare_named(named)
        elif self._is_aside:
            self._answer_aside(self._limits())
        else:
            self._enter(self._limits())

    def _row(self, name: str) -> Row:
        """The row of that name. Among namesakes, one that the search finds."""
        slot = self._work.ontology.slot(self._domain, "name")
        rows = list(self._base.rows.with_value("name", slot, name))
        if not rows and (spotted := values_in(name, self._domain, "name", self._work.ontology)):
            rows = self._base.find({"name": spotted[0]}, MOST_ROWS)
        if not rows:
            raise _UnanswerableError(f"Sorry, I don't know {name}.")
        return next((row for row in rows if self._sheet.wishes.items() <= row.items()), rows[0])

    def _limits(self) -> list[Limit]:
        """A limit without a value is set by the row in `than`, or else by the one on offer."""
        limits = []
        others = {act.slot: act.value for act in self._acts if act.intent == "than"}
        for test, _, column, value in (act for act in self._acts if act.intent in TESTS):
            name = others.get(column) or self._sheet.values.get("name")
            if not (value or name):
                self._ranking = self._ranking or Ranking(column, "lowest" if test in TESTS[:2] else "highest")
                continue
            bound = value or self._row(name or "").get(column, "")
            if bound != DONT_CARE and self._base.size(column, bound) is None:
                reason = f"I can't compare the {column} with {value}" if value else f"I have no {column} for {name}"
                raise _UnanswerableError(f"Sorry, {reason}.")
            limits.append(Limit(column, test, bound))
        return limits

    def _merged(self, limits: Sequence[Limit]) -> list[Limit]:
        """A limit replaces the earlier ones of its column, but for one on the other side that leaves room."""
        kept = [old for old in self._sheet.limits if all(self._can_stand(old, new) for new in limits)]
        return [*kept, *(limit for limit in limits if limit.value != DONT_CARE)]

    def _can_stand(self, old: Limit, new: Limit) -> bool:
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

    def _standing_wishes(self, limits: Sequence[Limit]) -> dict[str, str]:
        """The earlier wishes, less a name and those for a column that is now ranked or limited."""
        replaced = {"name", *(limit.column for limit in limits), *(self._ranking or ())[:1]}
        return {slot: value for slot, value in self._sheet.wishes.items() if slot not in replaced}

    def _enter(self, limits: Sequence[Limit]) -> None:
        work, sheet = self._work, self._sheet
        sheet.wishes, sheet.limits = self._standing_wishes(limits), self._merged(limits)
        sheet.ranking = self._ranking or sheet.ranking
        work.memory.sheets.pop(self._domain, None)
        work.memory.sheets[self._domain] = sheet
        work.searched.add(self._domain)
        work.new_limits += limits
        work.counts[self._domain] = self._count
        self.pass_on_wishes()
        work.heard += [Act("request", self._domain, slot) for slot in self._facts]

    def _answer_aside(self, limits: Sequence[Limit]) -> None:
        wishes = {s: value for s, value in (self._standing_wishes(limits) | self._wishes).items() if value != DONT_CARE}
        ranking, limits = self._ranking or self._by_limit(), self._merged(limits)
        rows = self._base.find(wishes, MOST_ROWS, limits, ranking)
        self._work.said += [] if rows else [no_match(self._speech, wishes, limits)]
        self._tell(rows, ranking, self._count)

    def _compare_named(self, rows: Sequence[Row]) -> None:
        """The winner is chosen, unless there is a tie or a gap, or the customer only asks about it in mid-form."""
        column, first = ranking = self._ranking or self._by_limit()
        sizes = {row["name"]: self._base.size(column, row.get(column)) for row in rows}
        sign, unique = -1 if first == "highest" else 1, {row["name"]: row for row in rows}
        names = sorted(sizes, key=lambda name: (sizes[name] is None, sign * (sizes[name] or 0)))
        self._tell([unique[name] for name in names], ranking, len(names))
        if self._is_aside:
            return
        if len(names) > 1 and (None in sizes.values() or sizes[names[0]] == sizes[names[1]]):
            raise _UnanswerableError("Which would you like?")
        self._work.heard.append(Act("inform", self._domain, "name", names[0]))

    def _by_limit(self) -> Ranking:
        if not (act := next((act for act in self._acts if act.intent in TESTS), None)):
            raise _UnanswerableError("What should I compare them by?")
        return Ranking(act.slot, "lowest" if act.intent in TESTS[:2] else "highest")

    def _tell(self, rows: Sequence[Row], ranking: Ranking, count: int) -> None:
        facts = [(row, slot) for row in rows[:count] for slot in self._facts if slot != ranking.column]
        self._work.said += standings(self._base, rows, ranking, count)
        self._work.said += [f"{row['name']}: {self._speech.fact(slot, row.get(slot))}" for row, slot in facts[:10]]
