"""Figures as tables of text, for the terminal, for papers and for the page."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from usergraph.evaluation.metrics.comparison import LEVEL, Results
from usergraph.report.rates import is_exploration, probing

Figure = Mapping[str, Any]
_SCORES = {
    "precision": "inform precision",
    "recall": "inform recall",
    "f1": "inform F1",
    "successful_turns": "turns, when successful",
}
MEASURES = {
    "length": "words a turn",
    "distinct_1": "distinct words",
    "distinct_2": "distinct bigrams",
    "distinct_3": "distinct trigrams",
    "entropy": "entropy",
    "conditional_entropy": "conditional entropy",
    "msttr": "MSTTR",
    "mtld": "MTLD",
}


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def number(value: float | None, digits: int = 3) -> str:
    return "-" if value is None else f"{value:.{digits}f}"


def short(value: float | None) -> str:
    return "-" if value is None else f"{value:.0f}" if value >= 100 or value % 1 == 0 else f"{value:.3g}"


def interval(figure: Figure, sign: str = "") -> str:
    return "" if figure["low"] is None else f"{figure['low']:{sign}.2f} to {figure['high']:{sign}.2f}"


def cells(figure: Figure) -> list[str]:
    """The figure, its interval and its count. A rate that falls short of 1, or of 0, is not rounded to it."""
    rate = figure.get("rate")
    digits = next((digits for digits in range(3, 8) if 0 < round(rate or 0, digits) < 1), 3)
    return [number(figure.get("rate", figure.get("mean")), digits), interval(figure), str(figure["n"])]


def named_figures(summary: Figure, *, with_success: bool = True) -> Iterator[tuple[str, Figure]]:
    """Each figure after its name. Without success, as for an exploration, only the turns are left."""
    yield from _success_figures(summary) if with_success else ()
    yield "turns", summary["turns"]


def _success_figures(summary: Figure) -> Iterator[tuple[str, Figure]]:
    yield "success", summary["success"]
    yield "success, when the user made no slip", summary["success_without_slips"]
    yield from ((f"pass^{k}", figure) for k, figure in summary["pass_k"].items())
    for key, name in (("by_domain", "success in {}"), ("by_domain_count", "success, goals of {} domain(s)")):
        yield from ((name.format(part), figure) for part, figure in summary[key].items() if len(summary[key]) > 1)
    for key, name in (("by_behaviour", "success, behaviour {}"), ("by_tag", "success, tag {}")):
        yield from ((name.format(part), figure) for part, figure in summary.get(key, {}).items())
    yield from _scorer_figures(summary)


def _scorer_figures(summary: Figure) -> Iterator[tuple[str, Figure]]:
    for scorer, scores in summary["scores"].items():
        yield from ((f"{scorer} {_SCORES.get(name, name)}", figure) for name, figure in scores.items())


def figures_table(summary: Figure, *, with_success: bool = True) -> Table:
    figures = named_figures(summary, with_success=with_success)
    return Table(["", "mean", "95% interval", "of"], [[name, *cells(figure)] for name, figure in figures])


def side_by_side(runs: Sequence[Results]) -> Table:
    columns = [dict(named_figures(run.summary, with_success=not is_exploration(run))) for run in runs]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [[name, *(_whole(column.get(name)) for column in columns)] for name in names]
    return Table(["mean (95% interval; of)", *(run.name for run in runs)], rows)


def diversity_table(summary: Figure) -> Table:
    ours = summary["diversity"]
    rows = [[label, short(ours[name]), short(ours["people"][name])] for name, label in MEASURES.items()]
    return Table([f"diversity, in {short(ours['words'])} words", "user", "people"], rows)


def likeness_table(likeness: Figure) -> Table:
    sides = [likeness, *([likeness["people"]] if "people" in likeness else [])]
    labels = {"user_turns": "user turns", "user_share": "user's share of acts"}
    rows = [[label, *(_whole(side[name]) for side in sides)] for name, label in labels.items()]
    rows += (
        [["DS-KL", number(likeness["ds_kl"]), "no act in common" * (likeness["ds_kl"] is None)]]
        if len(sides) > 1
        else []
    )
    measures = {"told_apart": "told from people's, by a classifier", "trigrams": "distinct trigrams, of people's"}
    rows += [[label, number(likeness[name]), ""] for name, label in measures.items() if likeness.get(name) is not None]
    return Table(["likeness", "these", "people"][: len(sides) + 1], rows)


def usage_table(runs: Sequence[Results]) -> Table:
    rows = []
    for run in runs:
        usage = run.summary["usage"]
        for side, used in (("simulator", usage | {"turns": usage["user_turns"]}), ("bot", usage["bot"])):
            counts = [str(used[key]) for key in ("turns", "calls", "input_tokens", "output_tokens")]
            seconds = [number((used["seconds"] or {}).get(key)) for key in ("median", "p95")]
            rows.append([f"{run.name}: {side}" if runs[1:] else side, *counts, *seconds, number(used["cost"], 4)])
    return Table(["", "turns", "model calls", "tokens read", "written", "reply, median s", "95th pct. s", "cost"], rows)


def comparison_table(runs: Sequence[Results], entries: Sequence[Figure]) -> Table:
    rows = []
    for run, entry in zip(runs, [{}, *entries], strict=True):
        tested = ["-"] * 6
        if "p" in entry and not (is_exploration(run) or is_exploration(runs[0])):
            tested = [f"{entry['difference']:+.3f}", interval(entry, "+"), f"{entry['p']:.2g}"]
            tested += [str(entry["n"]), str(len(entry["better"])), str(len(entry["worse"]))]
        success = [probing(run), "", "-"] if is_exploration(run) else cells(run.summary["success"])
        rows.append([run.name, *success, *tested])
    header = [
        "run",
        "success",
        "95% interval",
        "dialogues",
        "difference",
        "its interval",
        "p, Holm" if entries[1:] else "p",
        "paired goals",
    ]
    return Table([*header, "better", "worse"], rows)


def scores_table(runs: Sequence[Results], *, with_counts: bool = True) -> Table:
    """The scorers' means, a row a run. One over fewer dialogues than were scored may have their number beside it."""
    columns = [dict(_scorer_figures(run.summary)) for run in runs]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = []
    for run, column in zip(runs, columns, strict=True):
        figures = (cells(column.get(name, {"low": None, "n": 0})) for name in names)
        usual = ("0", str(run.summary["scored"]))
        rows.append(
            [run.name, *(f"{mean} ({n})" if with_counts and n not in usual else mean for mean, _, n in figures)]
        )
    return Table(["run", *names], rows)


def joined(left: Table, right: Table) -> Table:
    """One table of two whose first columns are the same."""
    rows = [[*first, *second[1:]] for first, second in zip(left.rows, right.rows, strict=True)]
    return Table([*left.header, *right.header[1:]], rows)


def agreement_table(agreements: Sequence[Figure]) -> Table:
    rows = [
        [
            *(f"{judge}: {_ranked(scores)}" for judge, scores in zip(entry["between"], entry["scores"], strict=True)),
            f"{entry['pairs_agreed']} of {entry['pairs']}",
            *(number(entry[name], 2) for name in ("kendall", "spearman", "pearson")),
        ]
        for entry in agreements
    ]
    return Table(["ranking", "against", "pairs in the same order", "Kendall", "Spearman", "Pearson"], rows)


def finding(entry: Figure) -> str:
    """A comparison in a sentence."""
    if "p" not in entry:
        return f"{entry['run']} and {entry['against']}:"
    if not entry["significant"] and entry["unadjusted_p"] < LEVEL:
        return f"{entry['run']} differs from {entry['against']}, but not significantly once all the runs are counted."
    if not entry["significant"]:
        return f"{entry['run']} shows no significant difference from {entry['against']}."
    return (
        f"{entry['run']} is significantly {'better' if entry['difference'] > 0 else 'worse'} than {entry['against']}."
    )


def unreached(summary: Figure) -> str:
    lists = [f"{kind} {', '.join(names)}" for kind, names in summary["unreached"].items() if names]
    return f"No dialogue reached the {' or the '.join(lists)}." if lists else "Every field and action was reached."


def _ranked(scores: Mapping[str, float]) -> str:
    levels = sorted(set(scores.values()), reverse=True)
    return " > ".join(" = ".join(bot for bot in scores if scores[bot] == level) for level in levels)


def _whole(figure: Figure | None) -> str:
    if not figure or not figure["n"]:
        return "-"
    value, bounds, n = cells(figure)
    return f"{value} ({'; '.join(filter(None, [bounds, n]))})"
