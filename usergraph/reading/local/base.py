"""The pretrained model that the `local` reader's adapter was trained on."""

import os
from functools import cache

from usergraph.support.console import show_activity

BASE, REVISION = "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


@cache
def fetch_base_model() -> bool:
    """Download the base model unless it is cached, and return whether it is now on disk. It is tried only once."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if all(isinstance(try_to_load_from_cache(BASE, name, revision=REVISION), str) for name in _FILES):
        return True
    try:
        with show_activity(f"Fetching {BASE}, 0.7 GB (once)"):
            for name in _FILES:
                hf_hub_download(BASE, name, revision=REVISION)
    except Exception:  # The hub's client raises its HTTP library's errors as well as its own.
        return False
    return True
