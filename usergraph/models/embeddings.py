"""Sentence embeddings."""

from functools import cache

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray

DEFAULT_EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"


@cache
def load_embeddings(name: str) -> Embeddings:
    """The Hugging Face model `name`, giving unit vectors. It is loaded once; a failure raises `SetupError`."""
    from usergraph.models.local.loading import fetching_model

    with fetching_model(name):
        from langchain_huggingface import HuggingFaceEmbeddings

        return HuggingFaceEmbeddings(model_name=name, encode_kwargs={"normalize_embeddings": True})


def embed(texts: list[str], name: str = DEFAULT_EMBEDDINGS) -> NDArray[np.float32]:
    """A matrix with each text's embedding as a row. Rows are unit vectors, so a dot product is a cosine."""
    from usergraph.models.local.engine import torch_thread

    return np.array(torch_thread.submit(load_embeddings(name).embed_documents, texts).result(), dtype=np.float32)
