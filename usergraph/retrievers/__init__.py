"""Ways to choose demonstrations, each a LangChain retriever."""

from usergraph.retrievers.documents import shot_documents
from usergraph.retrievers.faiss import FaissRetriever
from usergraph.retrievers.jaccard import JaccardRetriever
from usergraph.retrievers.random import RandomRetriever

__all__ = ["FaissRetriever", "JaccardRetriever", "RandomRetriever", "shot_documents"]
