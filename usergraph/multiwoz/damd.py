"""`--system convlab:damd`: DAMD (Zhang et al. 2020), the neural bot whose weights are in ConvLab's release."""

import random
import shutil
import threading
from copy import copy
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from usergraph.multiwoz.install import VERSION, convlab_root
from usergraph.multiwoz.runtime import drawing_from, import_aside
from usergraph.support.cache import cached
from usergraph.support.threads import in_own_thread
from usergraph.systems.bot import Bot, Reply, Session

_MODULES = {
    name: f"e2e.damd.multiwoz.{name}" for name in ("clean_dataset", "config", "damd", "db_ops", "reader", "utils")
}
_STAND_INS: dict[str, dict[str, Any]] = {
    "spacy": {"load": lambda _: None},
    "convlab.util.file_util": {"cached_path": None},
}
_SLOTS = {"pricerange": "price range", "leave": "leave at", "arrive": "arrive by"}
_SLOTS |= {slot: f"book {slot}" for slot in ("people", "stay", "time", "day")}
_answering = threading.Lock()


class DamdBot(Bot):
    """One network serves all dialogues, a turn at a time. It volunteers its state."""

    goal_source = "multiwoz"

    def __init__(self) -> None:
        self._agents: dict[str, tuple[Any, random.Random]] = {}

    def load(self) -> None:
        agent()

    async def reply(self, message: str | None, session: Session) -> Reply:
        if session.id not in self._agents:
            own = copy(agent())
            own.reader = copy(own.reader)
            own.init_session()
            self._agents[session.id] = own, random.Random(session.seed)
        return await in_own_thread(lambda: _answer(*self._agents[session.id], message or ""))

    async def close(self, session: Session) -> None:
        self._agents.pop(session.id, None)


def _answer(own: Any, rng: random.Random, message: str) -> Reply:
    import torch

    with _answering, drawing_from(rng), torch.no_grad():
        own.m.reader = own.reader
        text = own.response(message)
    state = {
        domain: {slot if (domain, slot) == ("train", "day") else _SLOTS.get(slot, slot): v for slot, v in slots.items()}
        for domain, slots in own.reader.constraint_dict.items()
    }
    return Reply.model_validate({"reply": text, "state": state})


@cache
def agent() -> Any:
    """ConvLab's `Damd`, pointed at files of ours in place of those that it would download."""
    data = cached(f"damd-{VERSION}-1", "Preparing DAMD", _lay_out) / "multiwoz"
    loaded: SimpleNamespace = import_aside(_MODULES, _STAND_INS)
    settings = loaded.config.global_config
    settings.cuda, settings.eval_load_path = False, str(_checkpoint())
    settings.vocab_path_eval = str(_checkpoint() / "vocab")
    loaded.damd.DEFAULT_DIRECTORY, loaded.clean_dataset.DEFAULT_DIRECTORY = str(data.parent), str(data)
    loaded.reader.default_path = str(data / "data")
    return loaded.damd.Damd()


def _checkpoint() -> Path:
    return next((convlab_root() / "convlab" / "e2e" / "damd" / "multiwoz").glob("all_aug_*"))


def _lay_out(folder: Path) -> None:
    """The three lists of values are read, and what is made with them is never used."""
    data = folder / "multiwoz" / "data"
    (data / "multi-woz").mkdir(parents=True)
    shutil.copy(convlab_root() / "convlab/policy/lava/multiwoz/utils/mapping.pair", data / "multi-woz")
    for name in ("delex_single_valdict", "delex_multi_valdict", "ambiguous_values"):
        (data / f"{name}.json").write_text("{}", encoding="utf-8")
