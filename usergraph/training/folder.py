"""The folder that a training writes: the adapter, its record, and until the end a checkpoint to resume from."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import nn

from usergraph.schema.errors import InputError
from usergraph.support.console import print_notice
from usergraph.support.files import write_atomically


@dataclass
class Progress:
    """How far a training has come."""

    steps: int = 0
    seconds: float = 0.0


class AdapterFolder:
    """The folder of one training: its adapter, its record and its checkpoint.

    With `fresh`, an earlier training in the folder is begun again. Nobody else's files are ever replaced.
    """

    def __init__(self, path: Path, *, fresh: bool = False) -> None:
        self.path, self._fresh = path, fresh
        self._record, self._checkpoint = path / "training.json", path / "checkpoint.safetensors"
        self._fingerprint: dict[str, Any] = {}

    def is_finished(self, fingerprint: dict[str, Any]) -> bool:
        """Whether the folder holds a finished training with this fingerprint. If not, it is made ready for one.

        An unfinished one is left to resume. A new or `fresh` one gets the folder, a new record and no checkpoint.
        Raises `InputError` if the folder holds another training (unless `fresh`) or foreign files, or cannot be
        written.
        """
        self._fingerprint, earlier = fingerprint, self._read_record()
        if earlier and not self._fresh:
            if changed := [key for key, value in fingerprint.items() if earlier["usergraph"].get(key) != value]:
                raise InputError(
                    f"{self.path} holds a training with other {', '.join(changed)}. Name another --out, or replace "
                    "it with --fresh."
                )
            if earlier.get("finished"):
                print_notice(f"{self.path} already holds this adapter. --fresh trains it again.")
            return bool(earlier.get("finished"))
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._checkpoint.unlink(missing_ok=True)
            self._write_record({"finished": False})
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from error
        return False

    def restore(self, weights: list[nn.Parameter], optimiser: torch.optim.Optimizer) -> Progress:
        """Load the checkpoint into `weights` and `optimiser`, and return its progress. Zero progress without one."""
        if not self._checkpoint.exists():
            return Progress()
        state: dict[int, dict[str, torch.Tensor]] = {}
        with safe_open(self._checkpoint, "pt") as file:
            for key in file.offset_keys():
                place, _, name = key.partition(".")
                state.setdefault(int(place), {})[name] = file.get_tensor(key)
            progress = Progress(**json.loads(file.metadata()["progress"]))
        for place, weight in enumerate(weights):
            weight.data.copy_(state[place].pop("weight"))
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        return progress

    def save_checkpoint(self, weights: list[nn.Parameter], optimiser: torch.optim.Optimizer, at: Progress) -> None:
        """Write the weights, the optimiser's state and the progress `at` as one file, whole or not at all."""
        tensors = {
            f"{place}.{name}": tensor.detach().cpu().contiguous()
            for place, weight in enumerate(weights)
            for name, tensor in {"weight": weight, **optimiser.state[weight]}.items()
        }
        write_atomically(self._checkpoint, [save(tensors, {"progress": json.dumps(asdict(at))})])

    def finish(self, at: Progress) -> None:
        """Mark the training as finished in its record, with the progress `at`, and delete the checkpoint."""
        self._write_record({"finished": True, **asdict(at)})
        self._checkpoint.unlink(missing_ok=True)

    def _read_record(self) -> dict[str, Any] | None:
        """The record of an earlier training in the folder, or None if the folder is missing or empty.

        Raises `InputError` if it has files but no valid record.
        """
        if not self.path.is_dir() or not any(self.path.iterdir()):
            return None
        try:
            record: dict[str, Any] = json.loads(self._record.read_bytes())
            return record | {"usergraph": dict(record["usergraph"])}
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(
                f"{self.path} has files that `usergraph train` did not write. Name another --out."
            ) from None

    def _write_record(self, state: dict[str, Any]) -> None:
        """Write `training.json`, with the training's fingerprint and the keys of `state`."""
        write_atomically(self._record, [json.dumps({"usergraph": self._fingerprint, **state}, indent=2).encode()])
