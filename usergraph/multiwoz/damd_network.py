"""DAMD's network (Zhang et al. 2020), with the weights in ConvLab's release. All dialogues share it, under a lock."""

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
from usergraph.multiwoz.runtime import import_isolated
from usergraph.multiwoz.tracker import State
from usergraph.support.cache import cached_folder

_MODULES = {
    name: f"e2e.damd.multiwoz.{name}" for name in ("clean_dataset", "config", "damd", "db_ops", "reader", "utils")
}
_STAND_INS: dict[str, dict[str, Any]] = {
    "spacy": {"load": lambda _: None},
    "convlab.util.file_util": {"cached_path": None},
}
_LONGEST_SPAN = 30
_network_lock = threading.Lock()


class DamdDialogue:
    """DAMD's context for one dialogue. Call its methods within `drawing_from`."""

    def __init__(self) -> None:
        """Start a dialogue on a shallow copy of the shared agent, loading the network if need be."""
        self._agent = copy(load_damd().agent)
        self._agent.reader = copy(self._agent.reader)
        self._agent.init_session()

    @property
    def state(self) -> State:
        """DAMD's current belief state, in our slot names and the database's values."""
        return from_constraints(self._agent.reader.constraint_dict)

    def respond(self, message: str, state: State | None = None) -> str:
        """DAMD's reply. It tracks the state itself, unless it is given one."""
        return self._decode(message, {} if state is None else {"bspn": [*belief_span(state), "<eos_b>"]})

    def track(self, message: str, last_reply: str) -> State:
        """The state after `message`, which answers another bot's `last_reply`. It decodes no reply.

        The caller must have delexicalised `last_reply`, as `delexicalise` does.
        """
        reader = self._agent.reader
        words = [*reader.preprocess_utterance(last_reply)[0].split(), "<eos_r>"]
        reader.py_prev["pv_resp"] = [reader.vocab.sentence_encode(words)]
        self._decode(message, {"aspn": ["<eos_a>"], "resp": ["<eos_r>"]})
        return self.state

    def _decode(self, message: str, given: dict[str, list[str]]) -> str:
        """DAMD's reply to `message`, which advances the dialogue. Decoders named in `given` output those words."""
        import torch

        agent = self._agent
        with _network_lock, torch.inference_mode():
            agent.m.reader = agent.reader
            load_damd().settings.max_span_length = max(_LONGEST_SPAN, len(given.get("bspn", ())))
            for name, decoder in agent.m.decoders.items():
                decoder.given = agent.reader.vocab.sentence_encode(given.get(name, ()))
            return str(agent.response(tokenise(message)))


class _ForcibleDecoder:
    """A wrapper of a DAMD decoder that can be forced to output `given`, and skips the steps after its end token.

    DAMD runs each decoder for a fixed number of steps, and masks those after the end. They are over half of its work.
    """

    def __init__(self, decoder: Any, end: int) -> None:
        self.given: Sequence[int] = ()
        self._decoder, self._end = decoder, end
        self._position, self._has_ended = 0, False

    def __call__(self, inputs: Any, states: Any, word: Any, hidden: Any, *flags: bool, mode: str) -> Any:
        """The hidden state after one decoding step. It is returned unchanged once `word` is the end token."""
        _, is_first_step = flags
        self._position = 0 if is_first_step else self._position + 1
        self._has_ended = int(word) == self._end
        return hidden if self._has_ended else self._decoder(inputs, states, word, hidden, *flags, mode=mode)

    def get_probs(self, *arguments: Any) -> Any:
        """A score for each word, of which DAMD takes the highest. One-hot after the end, or if words are `given`."""
        import torch

        if not self._has_ended and not self.given:
            return self._decoder.get_probs(*arguments)
        scores = torch.zeros(1, 1, self._decoder.vsize_oov)
        scores[0, 0, self._end if self._has_ended else self.given[self._position]] = 1
        return scores


@cache
def load_damd() -> SimpleNamespace:
    """DAMD's `agent` and its `settings`, loaded once for the CPU from local files, so that nothing is downloaded."""
    data = cached_folder(f"damd-{VERSION}-1", "Preparing DAMD", _write_data_files) / "multiwoz"
    loaded = import_isolated(_MODULES, _STAND_INS)
    settings = loaded.config.global_config
    settings.cuda, settings.eval_load_path = False, str(_checkpoint_folder())
    settings.vocab_path_eval = str(_checkpoint_folder() / "vocab")
    loaded.damd.DEFAULT_DIRECTORY, loaded.clean_dataset.DEFAULT_DIRECTORY = str(data.parent), str(data)
    loaded.reader.default_path = str(data / "data")
    agent = loaded.damd.Damd()
    agent.m.decoders = {
        name: _ForcibleDecoder(decoder, agent.m.eos_idx[name]) for name, decoder in agent.m.decoders.items()
    }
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


def _checkpoint_folder() -> Path:
    """The folder in ConvLab's release that holds DAMD's weights and vocabulary."""
    return next((convlab_root() / "convlab" / "e2e" / "damd" / "multiwoz").glob("all_aug_*"))


def _write_data_files(folder: Path) -> None:
    """Create the data files that DAMD opens at start-up, under `folder`.

    The three lists of values are left empty: DAMD reads them, but never uses what it makes of them.
    """
    data = folder / "multiwoz" / "data"
    (data / "multi-woz").mkdir(parents=True)
    shutil.copy(convlab_root() / "convlab/policy/lava/multiwoz/utils/mapping.pair", data / "multi-woz")
    for name in ("delex_single_valdict", "delex_multi_valdict", "ambiguous_values"):
        (data / f"{name}.json").write_text("{}", encoding="utf-8")
