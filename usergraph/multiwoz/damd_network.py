"""DAMD's network (Zhang et al. 2020), whose weights are in ConvLab's release. One serves all dialogues, in turn."""

import shutil
import threading
from collections.abc import Sequence
from copy import copy
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from usergraph.multiwoz.damd_text import belief_span, from_constraints, tokenise
from usergraph.multiwoz.install import VERSION, convlab_root
from usergraph.multiwoz.runtime import import_aside
from usergraph.multiwoz.tracker import State
from usergraph.support.cache import cached

_MODULES = {
    name: f"e2e.damd.multiwoz.{name}" for name in ("clean_dataset", "config", "damd", "db_ops", "reader", "utils")
}
_STAND_INS: dict[str, dict[str, Any]] = {
    "spacy": {"load": lambda _: None},
    "convlab.util.file_util": {"cached_path": None},
}
_LONGEST_SPAN = 30
_answering = threading.Lock()


class DamdDialogue:
    """What DAMD remembers of one dialogue. Call it within `drawing_from`."""

    def __init__(self) -> None:
        self._agent = copy(network().agent)
        self._agent.reader = copy(self._agent.reader)
        self._agent.init_session()

    @property
    def state(self) -> State:
        return from_constraints(self._agent.reader.constraint_dict)

    def respond(self, message: str, state: State | None = None) -> str:
        """DAMD's reply. It tracks the state itself, unless it is given one."""
        return self._decode(message, {} if state is None else {"bspn": [*belief_span(state), "<eos_b>"]})

    def track(self, message: str, last_reply: str) -> State:
        """The state after `message`, which answers another bot's `last_reply`, delexicalised. It decodes no reply."""
        reader = self._agent.reader
        words = [*reader.preprocess_utterance(last_reply)[0].split(), "<eos_r>"]
        reader.py_prev["pv_resp"] = [reader.vocab.sentence_encode(words)]
        self._decode(message, {"aspn": ["<eos_a>"], "resp": ["<eos_r>"]})
        return self.state

    def _decode(self, message: str, given: dict[str, list[str]]) -> str:
        import torch

        agent = self._agent
        with _answering, torch.inference_mode():
            agent.m.reader = agent.reader
            network().settings.max_span_length = max(_LONGEST_SPAN, len(given.get("bspn", ())))
            for name, decoder in agent.m.decoders.items():
                decoder.given = agent.reader.vocab.sentence_encode(given.get(name, ()))
            return str(agent.response(tokenise(message)))


class _Decoder:
    """One of DAMD's decoders, which can be `given` its words, and rests once its sequence has ended.

    DAMD runs each for a fixed number of steps, and masks those after the end. They are over half of its work.
    """

    def __init__(self, decoder: Any, end: int) -> None:
        self.given: Sequence[int] = ()
        self._decoder, self._end = decoder, end
        self._step, self._has_ended = 0, False

    def __call__(self, inputs: Any, states: Any, word: Any, hidden: Any, *flags: bool, mode: str) -> Any:
        _, is_first_step = flags
        self._step = 0 if is_first_step else self._step + 1
        self._has_ended = int(word) == self._end
        return hidden if self._has_ended else self._decoder(inputs, states, word, hidden, *flags, mode=mode)

    def get_probs(self, *arguments: Any) -> Any:
        """A score for each word. DAMD takes the highest."""
        import torch

        if not self._has_ended and not self.given:
            return self._decoder.get_probs(*arguments)
        scores = torch.zeros(1, 1, self._decoder.vsize_oov)
        scores[0, 0, self._end if self._has_ended else self.given[self._step]] = 1
        return scores


@cache
def network() -> SimpleNamespace:
    """ConvLab's `agent` and its `settings`, pointed at files of ours in place of those that it would download."""
    data = cached(f"damd-{VERSION}-1", "Preparing DAMD", _lay_out) / "multiwoz"
    loaded = import_aside(_MODULES, _STAND_INS)
    settings = loaded.config.global_config
    settings.cuda, settings.eval_load_path = False, str(_checkpoint())
    settings.vocab_path_eval = str(_checkpoint() / "vocab")
    loaded.damd.DEFAULT_DIRECTORY, loaded.clean_dataset.DEFAULT_DIRECTORY = str(data.parent), str(data)
    loaded.reader.default_path = str(data / "data")
    agent = loaded.damd.Damd()
    agent.m.decoders = {name: _Decoder(decoder, agent.m.eos_idx[name]) for name, decoder in agent.m.decoders.items()}
    _add_references(agent.reader.db.dbs)
    return SimpleNamespace(agent=agent, settings=settings)


def _add_references(tables: dict[str, Any]) -> None:
    """Give each row its booking reference.

    DAMD writes it into the row when a search finds it, but not a search by name. So a booking by name would have a
    reference only if some dialogue, this one or another, had come across that row before.
    """
    for domain in ("attraction", "hotel", "restaurant", "train"):
        for index, row in enumerate(tables[domain]):
            row["reference"] = f"{index:08}"


def _checkpoint() -> Path:
    return next((convlab_root() / "convlab" / "e2e" / "damd" / "multiwoz").glob("all_aug_*"))


def _lay_out(folder: Path) -> None:
    """The three lists of values are read, and what is made with them is never used."""
    data = folder / "multiwoz" / "data"
    (data / "multi-woz").mkdir(parents=True)
    shutil.copy(convlab_root() / "convlab/policy/lava/multiwoz/utils/mapping.pair", data / "multi-woz")
    for name in ("delex_single_valdict", "delex_multi_valdict", "ambiguous_values"):
        (data / f"{name}.json").write_text("{}", encoding="utf-8")
