import gc
import os
from pathlib import Path

import pytest
from helpers import OpenAIServer
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # As the command does.

# Two processes whose torch threads share cores slow each other tenfold.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"

# Most tests are not about reading, and their bots speak in templates. The others name their reader.
os.environ.setdefault("USERGRAPH_READER", "rules")

# No test may reach a paid model or a tracing service with the developer's keys.
for name in list(os.environ):
    if name.startswith(("OPENAI_", "LANGSMITH_", "LANGCHAIN_", "AZURE_OPENAI_")):
        del os.environ[name]


@pytest.fixture(scope="session")
def data():
    """The public data sets, which lie beside the checkout or where USERGRAPH_DATA says."""
    folder = Path(os.environ.get("USERGRAPH_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"the public data sets are not in {folder}")
    return folder


@pytest.fixture
def server():
    with OpenAIServer() as running:
        yield running


def pytest_collection_modifyitems(items):
    """The pages' examples take longest, so they go first, and no process is left with them alone at the end."""
    items.sort(key=lambda item: item.path.name != "test_docs.py")
