"""Three small movie recommenders, as in `--system python:examples.movies.bot:personalised`.

They read `movies.csv` and `ratings.csv` from the folder that the variable MOVIES names, or else from this one.
"""

import csv
import os
import random
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path


@cache
def catalogue():
    """Each title's genres, the most often rated first."""
    folder = Path(os.environ.get("MOVIES", Path(__file__).parent))
    movies, ratings = (
        list(csv.DictReader((folder / name).read_text("utf-8").splitlines())) for name in ("movies.csv", "ratings.csv")
    )
    counts = Counter(rating["movieId"] for rating in ratings)
    movies.sort(key=lambda movie: -counts[movie["movieId"]])
    return {spoken(movie["title"]): movie["genres"].lower().split("|") for movie in movies}


def spoken(title):
    return re.sub(r"^(.*), (The|An?) \(", r"\2 \1 (", re.sub(r" \(.*\)(?= \(\d{4}\))", "", title))


def recommender(pick):
    """A bot that offers `pick(titles, scores of genres, session's words so far)`, and never the same title twice."""
    seen, scores, heard = defaultdict(set), defaultdict(Counter), defaultdict(str)

    def reply(message, session_id):
        movies, said = catalogue(), message.lower()
        heard[session_id] += message
        titles = sorted((title for title in movies if title in message), key=len)[-1:] if "(" in message else []
        seen[session_id].update(titles)
        rest = said.replace(titles[0].lower(), "") if titles else said
        if re.search(r"bye|all set|never mind|forget it", rest):
            return "Enjoy the film!"
        if titles and re.search(r"tell me|what kind", rest):
            return f"{titles[0]} is {' and '.join(movies[titles[0]])}."
        sign = -1 if re.search(r"n't|\bnot?\b", rest) else 1
        for genre in {genre for genres in movies.values() for genre in genres}:
            scores[session_id][genre] += sign * (2 * (genre in rest) + any(genre in movies[t] for t in titles) / 2)
        if re.match(r"hello|hi\b", said):
            return "Hello! What kind of films do you like?"
        if not (left := [title for title in movies if title not in seen[session_id]]):
            return "Sorry, I have nothing more."
        seen[session_id].add(title := pick(left, scores[session_id], heard[session_id]))
        return f"You could try {title}."

    return reply


def by_taste(titles, scores, _):
    return max(titles[:300], key=lambda title: sum(scores[g] for g in catalogue()[title]) / len(catalogue()[title]))


personalised = recommender(by_taste)
popular = recommender(lambda titles, *_: titles[0])
at_random = recommender(lambda titles, _, words: random.Random(words).choice(titles))
