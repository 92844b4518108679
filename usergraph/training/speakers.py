"""Train the model that tells a bot's sentence from a customer's: `python -m usergraph.training.speakers SGD.zip`."""

import json
import random
from pathlib import Path

import typer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from usergraph.reading.plain_text import plain_text
from usergraph.reading.speakers import WEIGHTS, features_of, sentences_of
from usergraph.training.reader.labelled import labelled_tasks
from usergraph.training.reader.public import read_sgd_archive
from usergraph.training.voice.lines import written_lines

_SGD_DIALOGUES, _LEAST_WEIGHT = 2500, 0.12


def main(sgd: Path) -> None:
    """Write the weights into the package, from the model-written messages and replies, and SGD's turns."""
    tasks = labelled_tasks(set_aside=False)
    replies = [reply for task in tasks for reply in task.replies]
    said = {
        False: [*(line.message for line in written_lines()), *(each.customer for each in replies)],
        True: [plain_text(each.reply) for each in replies],
    }
    said[False] += [opening for task in tasks for opening in task.openings]
    for dialogue in random.Random(0).sample(read_sgd_archive(sgd), _SGD_DIALOGUES):
        for turn in dialogue["turns"]:
            said[turn["speaker"] == "SYSTEM"].append(turn["utterance"])
    pairs = sorted({(each, is_bot) for is_bot, texts in said.items() for text in texts for each in sentences_of(text)})
    counter = CountVectorizer(analyzer=features_of, min_df=4)
    counts = counter.fit_transform([sentence for sentence, _ in pairs])
    model = LogisticRegression(C=0.5, fit_intercept=False, class_weight="balanced", max_iter=500)
    weights = zip(
        counter.get_feature_names_out(), model.fit(counts, [is_bot for _, is_bot in pairs]).coef_[0], strict=True
    )
    kept = {name: round(weight, 2) for name, weight in weights if abs(weight) >= _LEAST_WEIGHT}
    WEIGHTS.write_text(json.dumps(kept, separators=(",", ":")), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
