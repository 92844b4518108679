"""A table of restaurants of any size, goals for it, and a bot that answers from it."""

import csv
import json
import random
import re
import zlib
from itertools import combinations
from pathlib import Path
from typing import Any

CHOICES = {
    "area": ["north", "south", "east", "west", "centre"],
    "cuisine": ["thai", "greek", "indian", "french", "korean", "mexican", "turkish", "polish"],
    "setting": ["garden", "terrace", "cellar"],
}
_ADJECTIVES = "Golden Silver Little Old Royal Happy Hidden Copper Velvet Lucky Rustic Wild".split()  # noqa: SIM905
_NOUNS = "Kitchen Bistro Grill Tavern Oven Spoon Lantern Pantry Diner Canteen".split()  # noqa: SIM905
_SYLLABLES = [start + vowel + end for start in "bdfhklmnprstvw" for vowel in "aeiou" for end in ("", "l", "n", "r")]


def restaurants(count: int) -> list[dict[str, str]]:
    """Names such as "Golden Halbero Grill". Each owner's name is shared by about four, and each other word by many."""
    rng, names = random.Random(count), dict[str, None]()
    owners = ["".join(rng.choices(_SYLLABLES, k=3)).capitalize() for _ in range(count // 4)]
    while len(names) < count:
        names[" ".join(map(rng.choice, (_ADJECTIVES, owners, _NOUNS)))] = None
    return [
        {"name": name}
        | {slot: rng.choice(values) for slot, values in CHOICES.items()}
        | {"price": f"£{rng.randrange(800, 9000) / 100:.2f}", "phone": f"01{phone:09}"}
        for name, phone in zip(names, rng.sample(range(10**9), count), strict=True)
    ]


def write_ontology(folder: Path, rows: list[dict[str, str]]) -> Path:
    with (folder / "restaurants.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    slots = dict.fromkeys(["name", *CHOICES]) | {slot: {"informable": False} for slot in ("price", "phone")}
    (path := folder / "ontology.json").write_text(
        json.dumps({"domains": {"restaurant": {"database": "restaurants.csv", "slots": slots}}})
    )
    return path


def goals_for(rows: list[dict[str, str]], count: int) -> list[dict[str, Any]]:
    """A third ask by name, and the rest by one or two wishes that many rows meet. Half change their mind or mistype."""
    rng, goals = random.Random(0), []
    for number, row in enumerate(rng.choices(rows, k=count)):
        slots = rng.sample(list(CHOICES), number % 3) or ["name"]
        task = {"domain": "restaurant", "constraints": {s: row[s] for s in slots}, "requests": ["phone", "price"]}
        goals.append(
            {"id": f"g{number}", "tasks": [task], "behaviours": [["changes_mind"], ["typos"], [], []][number % 4]}
        )
    return goals


class Directory:
    """A bot whose own look-ups take constant time. For some wishes it gives a wrong number, or denies any match."""

    def __init__(self, rows: list[dict[str, str]]) -> None:
        self._rows, self._wishes = rows, dict[str, dict[str, str]]()
        self._named = {row["name"].lower(): row for row in rows}
        subsets = [slots for size in range(len(CHOICES) + 1) for slots in combinations(CHOICES, size)]
        self._last = {frozenset((slot, row[slot]) for slot in slots): row for row in rows for slots in subsets}

    def reply(self, message: str, session_id: str) -> str:
        wishes, said = self._wishes.setdefault(session_id, {}), re.findall(r"\w+", message.lower())
        phrases = (" ".join(said[at : at + 3]) for at in range(len(said)))
        wishes.update(("name", phrase) for phrase in phrases if phrase in self._named)
        wishes |= {slot: word for word in said for slot, values in CHOICES.items() if word in values}
        if not wishes:
            return "What kind of restaurant would you like?"
        row = self._named[wishes["name"]] if "name" in wishes else self._last.get(frozenset(wishes.items()))
        fault = zlib.crc32(row["name"].encode()) % 8 if row else 0
        if not row or fault == 0:
            return "Sorry, no restaurant matches."
        phone = self._rows[0]["phone"] if fault == 1 else row["phone"]
        offer = f"I have {row['name']}, which is {row['cuisine']} and in the {row['area']}."
        return f"{offer} Its phone number is {phone}, and the price is {row['price']}."
