"""Act F1 of the MultiWOZ reader on human dialogues: `python benchmarks/nlu_f1.py val.json.zip`.

ConvLab's templates come from every split of the corpus, so the reader is trained afresh without each template that
matches a scored turn. An act is right when its intent, domain, slot and value all are. The reader sees only text:
its context is its own reading of the turns before.
"""

import json
import sys
import zipfile
from collections import Counter
from typing import Any

from usergraph.multiwoz.names import from_corpus
from usergraph.multiwoz.nlu.loading import SPEAKERS, train_speaker
from usergraph.multiwoz.nlu.reader import ActReader
from usergraph.multiwoz.ontology import ontology
from usergraph.multiwoz.templates import templates, without_overlap
from usergraph.schema.act import Act
from usergraph.values.mentions import Spotter
from usergraph.values.text import words


def labelled(turn: dict[str, Any]) -> set[Act]:
    return {
        from_corpus(*reversed(name.split("-")), slot, value.lower().strip())
        for name, pairs in turn["dialog_act"].items()
        for slot, value in pairs
    }


def canonical(act: Act, spotter: Spotter) -> Act:
    """`act` with its value in the ontology's spelling: `4` for `four`, `moderate` for `moderately priced`."""
    spellings = [v for m in spotter.find(words(act.value)) for (_, slot), v in m.readings.items() if slot == act.slot]
    return act._replace(value=spellings[0]) if spellings else act


def in_corpus_terms(act: Act) -> Act:
    """The corpus does not say what a table or a room is booked for: it files those acts under `booking`."""
    about_booking = act.intent in ("book", "nobook", "offerbook") or act.slot in ("day", "people", "stay", "time")
    return act._replace(domain="booking") if about_booking and act.domain in ("hotel", "restaurant") else act


def score(reader: ActReader, dialogues: list[dict[str, Any]]) -> dict[str, dict[str, float]]:
    spotter = Spotter(ontology())
    counts: dict[str, Counter[str]] = {}
    for dialogue in dialogues:
        earlier: list[list[Act]] = []
        for index, turn in enumerate(dialogue["log"]):
            speaker = SPEAKERS[index % 2]
            earlier.append(reader.read(turn["text"], speaker, earlier))
            read = set(earlier[-1] if speaker == "user" else map(in_corpus_terms, earlier[-1]))
            truth = labelled(turn)
            for name, gold in (("as labelled", truth), ("values normalised", {canonical(a, spotter) for a in truth})):
                tally = counts.setdefault(f"{speaker}, {name}", Counter())
                tally.update(turns=1, right=len(read & gold), read=len(read), gold=len(gold))
    return {
        name: {
            "turns": tally["turns"],
            "precision": round(tally["right"] / tally["read"], 3),
            "recall": round(tally["right"] / tally["gold"], 3),
            "f1": round(2 * tally["right"] / (tally["read"] + tally["gold"]), 3),
        }
        for name, tally in counts.items()
    }


def held_out_reader(dialogues: list[dict[str, Any]]) -> ActReader:
    heads = {}
    for side, speaker in enumerate(SPEAKERS):
        source = templates(speaker)
        kept = without_overlap(source, [turn["text"] for dialogue in dialogues for turn in dialogue["log"][side::2]])
        print(f"{speaker}: {len(source) - len(kept)} of {len(source)} templates removed", file=sys.stderr)
        heads[speaker] = train_speaker(kept, speaker)
    return ActReader(ontology(), heads)


def load(path: str) -> list[dict[str, Any]]:
    with zipfile.ZipFile(path) as archive:
        return list(json.loads(archive.read(archive.namelist()[0])).values())


if __name__ == "__main__":
    corpus = load(sys.argv[1])
    trained = held_out_reader(corpus)
    # The reader's few constants were chosen on the first 300 dialogues.
    print(json.dumps({"all": score(trained, corpus), "after the first 300": score(trained, corpus[300:])}, indent=1))
