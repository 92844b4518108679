"""A service of the Schema-Guided Dialogue corpus, as `worksheet_parser.py` needs it. Only its labels judge a value."""

import json
import random
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

_BOOLEANS = {"yes": "true", "no": "false"}


@dataclass
class Service:
    schema: dict
    dialogues: list[dict]

    @classmethod
    def read(cls, split: Path, names: list[str]) -> list["Service"]:
        dialogues = [each for file in sorted(split.glob("dialogues_*.json")) for each in json.loads(file.read_text())]
        schemas = {each["service_name"]: each for each in json.loads((split / "schema.json").read_text())}
        return [cls(schemas[name], [each for each in dialogues if each["services"] == [name]]) for name in names]

    @property
    def name(self) -> str:
        return self.schema["service_name"]

    @cached_property
    def action(self) -> dict:
        [intent] = [intent for intent in self.schema["intents"] if intent["is_transactional"]]
        return intent

    @cached_property
    def rows(self) -> list[dict]:
        """Every row that a search returned in this split, so that the knowledge gives no one dialogue away."""
        frames = (turn["frames"][0] for each in self.dialogues for turn in each["turns"])
        searches = (frame for frame in frames if "service_call" in frame and not self.action_in(frame))
        unique = {json.dumps(row, sort_keys=True) for frame in searches for row in frame["service_results"]}
        return [json.loads(row) for row in sorted(unique)]

    def action_in(self, frame: dict) -> dict | None:
        """The arguments with which a system turn calls the transaction, if it does."""
        call = frame.get("service_call", {})
        return call["parameters"] if call.get("method") == self.action["name"] else None

    def sample(self, n: int, seed: int) -> list[dict]:
        """Dialogues that reach the transaction, each cut one exchange after it, where a second call would show."""
        cut = []
        for each in self.dialogues:
            calls = [place for place, turn in enumerate(each["turns"]) if self.action_in(turn["frames"][0])]
            cut += [each | {"turns": each["turns"][: calls[0] + 3]}] if calls else []
        return random.Random(f"{seed} {self.name}").sample(cut, n)

    def canonical(self, values: dict) -> dict[str, str]:
        """Each value in the corpus's canonical form, if the corpus labels that wording anywhere, less the defaults."""
        spelt = {slot: self._forms.get((slot, _plain(value)), _plain(value)) for slot, value in values.items()}
        defaults = {slot: _plain(value) for slot, value in self.action["optional_slots"].items()}
        return {slot: value for slot, value in spelt.items() if value not in ("none", "dontcare", defaults.get(slot))}

    @cached_property
    def _forms(self) -> dict[tuple[str, str], str]:
        acts = (act for each in self.dialogues for turn in each["turns"] for act in turn["frames"][0]["actions"])
        return {
            (act["slot"], _plain(said)): _plain(meant)
            for act in acts
            for said, meant in zip(act["values"], act["canonical_values"], strict=True)
        }


def _plain(value: object) -> str:
    """Without case, punctuation, "the", an ordinal's ending or the ".0" of a whole number."""
    text = re.sub(r"\bthe\b|(?<=\d)(?:st|nd|rd|th|\.0+)\b", "", str(value).casefold())
    text = re.sub(r"(?!(?<=\d)\.\d)[\W_]", "", text)
    return _BOOLEANS.get(text, text)
