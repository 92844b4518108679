"""Train the models of `reading/drift.py`: `python -m usergraph.training.drift SGD.zip`."""

import json
import random
from collections.abc import Iterable
from pathlib import Path

import typer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from usergraph.corpora.sgd_releases import read_sgd_release
from usergraph.reading.drift import WEIGHTS, Drift, features_of, sentences_of
from usergraph.reading.plain_text import plain_text
from usergraph.training.reader.labelled import labelled_tasks

_SGD_DIALOGUES, _LEAST_WEIGHT = 2500, 0.08


def read_data_lines(name: str) -> list[str]:
    """The lines of the data file `<name>.txt` in this folder."""
    return (Path(__file__).parent / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def read_move_examples() -> list[list[str]]:
    """A [move, message that makes it] pair for each `move => message` line of the files in `moves/`."""
    names = sorted(file.stem for file in (Path(__file__).parent / "moves").glob("*.txt"))
    return [row.split(" => ") for name in names for row in read_data_lines(f"moves/{name}") if row.strip()]


def fit_drift_weights(drift: Drift, drifting: Iterable[str], others: Iterable[str]) -> dict[str, float]:
    """By feature, the weights of a logistic regression that tells sentences of `drifting` from those of `others`.

    Weights are rounded, and those near zero are dropped. The start of a sentence serves as the intercept.
    """
    sides = ((True, drifting), (False, others))
    pairs = sorted({(each, side) for side, texts in sides for text in texts for each in sentences_of(drift, text)})
    counter = CountVectorizer(analyzer=features_of, min_df=3)
    counts = counter.fit_transform([sentence for sentence, _ in pairs])
    model = LogisticRegression(C=0.5, fit_intercept=False, class_weight="balanced", max_iter=500)
    weights = model.fit(counts, [side for _, side in pairs]).coef_[0]
    named = zip(counter.get_feature_names_out(), weights, strict=True)
    return {name: round(weight, 2) for name, weight in named if abs(weight) >= _LEAST_WEIGHT}


def main(sgd: Path) -> None:
    """Train the three drift models and write their weights into the package.

    The data is the model-written messages and replies, and turns from the SGD release at `sgd`.
    """
    tasks, lines = labelled_tasks(set_aside=False), read_move_examples()
    replies = [reply for task in tasks for reply in task.replies]
    staying = [*read_data_lines("in_character"), *(opening for task in tasks for opening in task.openings)]
    staying += [message for move, message in lines if not {"bye", "quit"} & {*move.split(" | ")}]
    customers = [*staying, *(message for _, message in lines), *(each.customer for each in replies)]
    customers += read_data_lines("walking_away")
    said = {
        "USER": [*customers],
        "SYSTEM": [*read_data_lines("serving"), *(plain_text(each.reply) for each in replies)],
    }
    for dialogue in random.Random(0).sample(read_sgd_release(sgd)[1], _SGD_DIALOGUES):
        for turn in dialogue["turns"]:
            said[turn["speaker"]].append(turn["utterance"])
    models = {
        "serving": fit_drift_weights("serving", said["SYSTEM"], said["USER"]),
        "recital": fit_drift_weights("recital", read_data_lines("recital"), customers),
        "walking_away": fit_drift_weights("walking_away", read_data_lines("walking_away"), staying),
    }
    WEIGHTS.write_text(json.dumps(models, separators=(",", ":")), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
