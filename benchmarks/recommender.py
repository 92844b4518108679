"""The recommender user: `python benchmarks/recommender.py ACTS_FOLDER MOVIELENS_FOLDER`.

Likeness: each agent's 25 dialogues are split 50 times into 13 and 12. The user learns from the 13, and its agenda talks
to a stand-in that requests, answers or fails as that agent did in them, and offers one of the 300 most rated films.
Ranking: whole dialogues in words with the three example recommenders. Each opinion is held against the ratings.
"""

import os
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from usergraph import Dialogue, simulate
from usergraph.corpora.ratings import CatalogueItem, read_items, read_ratings
from usergraph.evaluation.metrics.likeness import ds_kl
from usergraph.inputs.transcript_files import read_recorded
from usergraph.nodes.recommender.interaction import ActionOutcome, InteractionModel, action_outcomes
from usergraph.nodes.recommender.population import Population, RecommenderOptions
from usergraph.nodes.recommender.replies import RecommenderReply
from usergraph.nodes.recommender.seeker import Seeker, SeekerAgenda
from usergraph.nodes.recommender.taste import Taste
from usergraph.reading.utterances import stance_of

SPLITS, SIMULATED, MOST_TURNS, GOALS = 50, 50, 100, 200


def actions(dialogues: list[list[ActionOutcome]]) -> Counter[str]:
    return Counter(step.action for dialogue in dialogues for step in dialogue)


def simulated(
    part: list[list[ActionOutcome]], kind: str, tastes: list[Taste], films: list[CatalogueItem], seed: int
) -> Counter[str]:
    rng, interaction, answers, counts = random.Random(seed), InteractionModel(part, kind), defaultdict(list), Counter()
    for step in (step for dialogue in part for step in dialogue):
        answers[step.action].append(step.answer)
    for taste in rng.sample(tastes, SIMULATED):
        seeker, response = Seeker(SeekerAgenda(), interaction, taste, rng), None
        for _ in range(MOST_TURNS):
            counts[action := seeker.next_move(response).action] += 1
            if action == "complete":
                break
            answer = rng.choice(answers[action] or ["fail"])
            response = RecommenderReply(answer, [] if answer == "fail" else [rng.choice(films)], answer != "fail")
    return counts


def opinions(dialogue: Dialogue, population: Population) -> list[bool]:
    """Whether each opinion in the user's words is that of its ratings."""
    taste, agreed = population.taste(dialogue.goal), []
    for turn in (t for t in dialogue.turns if t.details and t.details["action"] in ("disclose", "reveal", "note")):
        items, attributes, rest = population.titles.read(turn.text)
        is_liked = not stance_of(rest).dislikes
        agreed += [taste.likes(thing) == is_liked for thing in (*items, *attributes)]
    return agreed


if __name__ == "__main__":
    acts, movies = Path(sys.argv[1]), Path(sys.argv[2])
    people = read_ratings(movies / "ratings.csv", read_items(movies / "movies.csv"))
    films = [film for film, _ in Counter(film for rated in people.values() for film in rated).most_common(300)]
    tastes = {kind: [Taste(*person, kind) for person in people.items()] for kind in ("pkg", "single")}
    for agent in "ABC":
        real = [action_outcomes(each.turns) for each in read_recorded(acts / f"{agent}.json", "train")[0]]
        splits = [random.Random(100 + n).sample(real, len(real)) for n in range(SPLITS)]
        print(f"{agent}: the real part {fmean(ds_kl(actions(s[:13]), actions(s[13:])) for s in splits):.3f}", end="")
        for kind, taste in (("cir6", "pkg"), ("cir6", "single"), ("qrfa", "pkg"), ("qrfa", "single")):
            gaps = (
                ds_kl(simulated(s[:13], kind, tastes[taste], films, n), actions(s[13:])) for n, s in enumerate(splits)
            )
            print(f", {kind} {taste} {fmean(gaps):.3f}", end="", flush=True)
        print()
    os.environ["MOVIES"] = str(movies)
    files = {"dialogues": acts / "A.json", "ratings": movies / "ratings.csv"}
    population = Population(RecommenderOptions(**files))
    for bot in ("personalised", "popular", "at_random"):
        system = f"python:examples.movies.bot:{bot}"
        run = simulate(
            strategy={"name": "recommender", **files}, system=system, reader="rules", n=GOALS, seed=9, workers=1
        )
        scores, said = run.summary["scores"]["recommender"], [x for d in run.dialogues for x in opinions(d, population)]
        print(bot, *(f"{name} {f['mean']:.2f} ({f['low']:.2f} to {f['high']:.2f});" for name, f in scores.items()))
        print(f"  success {run.summary['success']['rate']:.2f}; {len(said) - sum(said)} of {len(said)} opinions wrong")
