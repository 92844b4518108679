"""LoRA adapters, as `usergraph train` and PEFT write them."""

import hashlib
import json
from pathlib import Path
from typing import Any

from usergraph.schema.errors import InputError
from usergraph.support.secrets import describe_error

WEIGHTS = "adapter_model.safetensors"


def base_model_of(adapter: str | Path) -> str:
    """The name of the model that the adapter in this folder was trained on. `InputError` if no adapter is there."""
    try:
        (Path(adapter) / WEIGHTS).stat()
        return str(json.loads((Path(adapter) / "adapter_config.json").read_bytes())["base_model_name_or_path"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{adapter} holds no adapter: it needs adapter_config.json and {WEIGHTS}, as `usergraph train` writes them."
        ) from error


def adapter_digest(adapter: str | Path) -> str:
    """A short hash of the adapter's weights, by which a run tells that they have changed."""
    return hashlib.sha256((Path(adapter) / WEIGHTS).read_bytes()).hexdigest()[:12]


def merge_adapter(model: Any, adapter: str) -> Any:
    """`model` with the adapter added into its weights. Raises `InputError` if the adapter does not fit it.

    The model is converted to 32 bits, since 16 would round much of the change away.
    """
    from peft import PeftModel

    try:
        return PeftModel.from_pretrained(model.float(), adapter).merge_and_unload()
    except (RuntimeError, ValueError) as error:
        raise InputError(
            f"The adapter in {adapter} does not fit this model. It was trained on `hf:{base_model_of(adapter)}`. "
            f"{describe_error(error)[:200]}"
        ) from error
