"""A run's figures, gathered one dialogue at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, repeat
from typing import Any

from usergraph.evaluation.blame.causes import cause_of
from usergraph.evaluation.metrics.coverage import Coverage
from usergraph.evaluation.metrics.diversity import UtteranceSample, human_diversity
from usergraph.evaluation.metrics.statistics import Cluster, Figure, mean, pass_k, rate
from usergraph.evaluation.metrics.usage import UsageMeter
from usergraph.schema.dialogue import UNFINISHED, Dialogue, Turn, is_inconclusive, was_answered

_LARGEST_SCORE = 1e100  # A variance must not overflow.
_MOST_CAUSES, _NO_BEHAVIOUR = 20, "none"


class Tally:
    """The total and count of a measure for each goal, from which rates and means with intervals are made."""

    def __init__(self) -> None:
        self._goals: dict[str, Cluster] = {}
        self._is_share = self._is_non_negative = True

    def add(self, goal: str, value: float) -> None:
        """Count one dialogue's value under its goal's id."""
        total, size = self._goals.get(goal, (0, 0))
        self._goals[goal] = total + value, size + 1
        self._is_share &= 0 <= value <= 1
        self._is_non_negative &= value >= 0

    def rate(self) -> Figure:
        """The share of successes, with its 95% interval clustered by goal."""
        return rate(self._goals.values())

    def mean(self) -> Figure:
        """The mean with its 95% interval, which does not go below zero unless a value did."""
        figure = mean(self._goals.values(), is_share=self._is_share)
        return figure | {"low": max(figure["low"], 0)} if self._is_non_negative and figure["low"] else figure

    def pass_k(self) -> dict[int, Figure]:
        """By k, the chance that k trials of a goal all succeed. Empty unless all values lie between 0 and 1."""
        return pass_k(self._goals.values()) if self._is_share else {}


class Summary:
    """Gathers the figures of `summary.json` from a run's record and its dialogues."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        self._record, self._fallbacks, self._unsure = record, 0, 0
        self._success, self._clean, self._turns = Tally(), Tally(), Tally()
        self._domains: dict[str, Tally] = defaultdict(Tally)
        self._groups: dict[str, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
        self._sizes: dict[int, Tally] = defaultdict(Tally)
        self._scores: dict[str, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
        self._ends, self._errors, self._blame = Counter[str](), Counter[str](), Counter[str]()
        self._causes = Counter[tuple[str, str | None]]()
        self._meters, self._words, self._answered = {"user": UsageMeter(), "system": UsageMeter()}, UtteranceSample(), 0
        self._coverage = Coverage(record)
        self._unreached = {kind: set(names) for kind, names in record.get("reachable", {}).items()}

    def add(self, dialogue: Dialogue) -> None:
        """Count one dialogue. An unfinished one counts for no rate, score or measure of diversity."""
        self._ends[dialogue.end_reason] += 1
        self._coverage.add(dialogue)
        self._errors.update(filter(None, [dialogue.error, dialogue.unscored_reason]))
        self._answered += was_answered(dialogue)
        self._unsure += is_inconclusive(dialogue)
        for turn, seconds in zip(dialogue.turns, chain(dialogue.turn_seconds, repeat(None)), strict=False):
            self._meters[turn.speaker].add(turn, seconds)
            self._fallbacks += turn.source == "template" and bool(turn.tokens and turn.tokens.calls)
            if self._unreached:
                self._unreached["fields"] -= {f"{d}.{slot}" for d, held in (turn.state or {}).items() for slot in held}
                self._unreached["actions"] -= {str(call.get("name")) for call in turn.tool_calls or []}
        if dialogue.end_reason not in UNFINISHED:
            self._words.add(dialogue)
            self._turns.add(dialogue.id, len(dialogue.turns))
            self._add_scores(dialogue)
            if dialogue.success is not None:
                self._add_verdict(dialogue, dialogue.success)

    def figures(self) -> dict[str, Any]:
        """The contents of `summary.json`."""
        record, unreached = self._record, {kind: sorted(names) for kind, names in self._unreached.items()}
        settings, success, measures = record.get("settings", {}), self._success.rate(), self._words.measures()
        user, bot = self._meters["user"], self._meters["system"]
        return {
            "requested": record["requested"],
            "scored": success["n"],
            "unsure": self._unsure,
            "answered": self._answered,
            "success": success,
            "success_without_slips": self._clean.rate(),
            "pass_k": {str(k): figure for k, figure in self._success.pass_k().items()},
            "by_domain": {domain: tally.rate() for domain, tally in sorted(self._domains.items())},
            "by_domain_count": {str(size): tally.rate() for size, tally in sorted(self._sizes.items())},
            **{
                key: {name: tally.rate() for name, tally in sorted(group.items())}
                for key, group in self._groups.items()
                if group.keys() - {_NO_BEHAVIOUR}
            },
            "end_reasons": dict(sorted(self._ends.items())),
            "errors": dict(self._errors.most_common(5)),
            "blame": dict(self._blame.most_common()),
            "causes": [
                {"party": party, "cause": cause, "n": n} for (party, cause), n in self._causes.most_common(_MOST_CAUSES)
            ],
            "turns": self._turns.mean(),
            "scores": {scorer: dict(_score_figures(named)) for scorer, named in self._scores.items()},
            "diversity": measures | {"people": record.get("people") or human_diversity(measures["words"] or 0)},
            **({"likeness": record["likeness"]} if "likeness" in record else {}),
            **({"unreached": unreached} if unreached else {}),
            "coverage": self._coverage.rows(),
            "usage": {
                **user.figures(settings.get("price")),
                "user_turns": user.turns,
                "fallbacks": self._fallbacks,
                "bot": bot.figures(settings.get("bot_price")) | {"turns": bot.turns},
            },
        }

    def _add_verdict(self, dialogue: Dialogue, success: bool) -> None:
        """Count a scored dialogue's success overall and by domain, behaviour and tag, and count its blame."""
        domains = dict(_success_by_domain(dialogue, success))
        sizes = [self._sizes[len(domains)]] if domains else []
        for tally in (self._success, *([] if dialogue.slips else [self._clean]), *sizes):
            tally.add(dialogue.id, success)
        for domain, passed in domains.items():
            self._domains[domain].add(dialogue.id, passed)
        shown = {name for turn in dialogue.turns for name in _behaviours(turn)}
        for key, names in (("by_behaviour", shown or {_NO_BEHAVIOUR}), ("by_tag", {*dialogue.goal.tags})):
            for name in names:
                self._groups[key][name].add(dialogue.id, success)
        if dialogue.blame:
            self._blame[dialogue.blame.party] += 1
            self._causes[dialogue.blame.party, cause_of(dialogue)] += 1

    def _add_scores(self, dialogue: Dialogue) -> None:
        """Count the dialogue's numeric scores, and `successful_turns` for each scorer that reports `success`.

        That is the dialogue's number of turns, counted only if it succeeded.
        """
        for scorer, scores in dialogue.scores.items():
            turns = (
                {"successful_turns": len(dialogue.turns) if scores["success"] else None} if "success" in scores else {}
            )
            for name, value in (scores | turns).items():
                if value is None or isinstance(value, int | float):
                    tally = self._scores[scorer][name]
                    if value is not None and abs(value) < _LARGEST_SCORE:
                        tally.add(dialogue.id, value)


def gate_rate(summary: Mapping[str, Any]) -> float:
    """The success rate that `--min-success` is compared with, in which an unsure dialogue counts as failed."""
    scored, rate = summary["scored"], summary["success"]["rate"] or 0.0
    return float(rate * scored / (scored + summary["unsure"])) if summary["unsure"] else float(rate)


def summarise(dialogues: Iterable[Dialogue], record: Mapping[str, Any]) -> dict[str, Any]:
    """The contents of `summary.json` for these dialogues. An exploration's success rates and scores are left empty."""
    summary = Summary(record)
    for dialogue in dialogues:
        summary.add(dialogue)
    figures = summary.figures()
    if record.get("exploration"):
        # Its dialogues were chosen to fail, so no share of them is the bot's.
        figures |= {key: {} for key in figures if key.startswith(("by_", "pass_", "scores"))}
        figures |= {key: Tally().rate() | {"n": figures[key]["n"]} for key in ("success", "success_without_slips")}
    return figures


def _behaviours(turn: Turn) -> list[str]:
    """The names under `behaviours` in the turn's details, which a strategy of one's own may record too."""
    names = (turn.details or {}).get("behaviours")
    return list(map(str, names)) if isinstance(names, list) else []


def _success_by_domain(dialogue: Dialogue, success: bool) -> Iterator[tuple[str, bool]]:
    """Each domain of the goal, and whether it succeeded: by its own tasks' checks, if there are several domains."""
    domains = [task.domain for task in dialogue.goal.tasks]
    for domain in dict.fromkeys(domains):
        own = [bool(c.passed) for c in dialogue.checks if c.task is not None and domains[c.task] == domain]
        yield domain, all(own) if own and len(set(domains)) > 1 else success


def _score_figures(named: Mapping[str, Tally]) -> Iterator[tuple[str, Figure]]:
    """Each score's name and mean, and then `pass^k` for each k if there is a `success` score."""
    yield from ((name, tally.mean()) for name, tally in named.items())
    for k, figure in named["success"].pass_k().items() if "success" in named else ():
        yield f"pass^{k}", {"mean": figure.pop("rate"), **figure}
