"""A small world that has nothing of MultiWOZ in it: coaches, and cabins with a database."""

from usergraph import Dialogue, Goal, Ontology, Turn
from usergraph.evaluation.judging import judge_dialogue
from usergraph.evaluation.scoring import Scoring
from usergraph.language.derivation import derive_ontology
from usergraph.reading.reader import with_readings
from usergraph.reading.rules.reader import RulesReader
from usergraph.reading.specs import build_reader
from usergraph.support.threads import run_coroutine

TOWNS = ["aldport", "brinley", "corwick"]
DAYS = ["monday", "tuesday", "friday"]
WRITTEN = {
    "domains": {
        "coach": {
            "slots": {
                "origin": {"values": TOWNS, "cues": ["from"], "phrase": "from {}"},
                "destination": {"values": TOWNS, "cues": ["to"], "phrase": "to {}"},
                "leave at": {"kind": "time", "match": "at_least", "cues": ["leave", "after"], "phrase": "after {}"},
                "arrive by": {"kind": "time", "match": "at_most", "cues": ["arrive", "by"], "phrase": "arriving by {}"},
                "fare": {"informable": False},
            }
        },
        "cabin": {
            "slots": {
                "view": {"values": ["lake", "forest", "glacier"], "phrase": "with a {} view"},
                "sauna": {"kind": "boolean"},
                "day": {"values": DAYS, "phrase": "on {}"},
                "people": {"kind": "number", "cues": ["people", "for"], "phrase": "for {} people"},
                "nights": {"kind": "number", "cues": ["night"], "phrase": "for {} nights"},
                "phone": {"kind": "phone", "informable": False},
            }
        },
    }
}
DATABASE = {
    "cabin": [
        {"name": "Otter Lodge", "view": "lake", "sauna": "yes", "phone": "0155501001"},
        {"name": "Pine Nook", "view": "forest", "sauna": "no", "phone": "0155501002"},
    ]
}
ONTOLOGY = derive_ontology([], Ontology.model_validate(WRITTEN), DATABASE)
CABIN = {
    "domain": "cabin",
    "constraints": {"view": "lake"},
    "booking": {"day": "friday", "people": 2},
    "requests": ["phone"],
}
COACH = {"domain": "coach", "constraints": {"origin": "aldport", "destination": "corwick"}, "requests": ["fare"]}


def judged_by_rules(dialogue, ontology, database):
    turns = run_coroutine(with_readings(dialogue.turns, dialogue.goal, ontology, RulesReader()))
    return judge_dialogue(dialogue.model_copy(update={"turns": turns}), ontology, database)


def verdict(*lines, tasks=(CABIN,), end="user_done", **goal):
    """The judged dialogue of these lines, of which the user has the first."""
    turns = [Turn(speaker="system" if place % 2 else "user", text=line) for place, line in enumerate(lines)]
    played = Dialogue(id="g", goal=Goal(id="g", tasks=list(tasks), **goal), turns=turns, end_reason=end)
    return judged_by_rules(played, ONTOLOGY, DATABASE)


def scored_lines(lines, goal, reader, **options):
    """The dialogue of these lines as `reader` has it scored, by the goal alone."""
    turns = [Turn(speaker="system" if place % 2 else "user", text=line) for place, line in enumerate(lines)]
    played = Dialogue(id="g", goal=Goal(id="g", **goal), turns=turns, end_reason="user_done")
    return run_coroutine(Scoring(derive_ontology([played.goal]), build_reader(reader, options))(played))


def replying(*replies):
    """A bot that gives these replies in turn, and then the last for ever."""
    left = list(replies)
    return lambda message, session_id: left.pop(0) if len(left) > 1 else left[0]
