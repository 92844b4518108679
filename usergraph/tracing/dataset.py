"""`--langsmith-dataset`: a run's goals as a dataset's examples, and the run as an experiment on it."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar
from uuid import UUID, uuid4, uuid5

from langchain_core.tracers.langchain import get_client
from langsmith import Client
from langsmith.utils import LangSmithConflictError, LangSmithNotFoundError

from usergraph.schema.goal import Goal
from usergraph.support.console import print_notice
from usergraph.support.secrets import describe_error, hide_in_data, without_secrets
from usergraph.support.threads import run_in_thread
from usergraph.tracing.tracer import Destination, trace_metadata

T = TypeVar("T")
_PATIENCE_SECONDS, _GOALS_A_SECOND = 30, 100


async def open_experiment(record: dict[str, Any], name: str, goals: Sequence[Goal]) -> Destination | None:
    """Upload the goals as a LangSmith dataset, open an experiment on it, and return where the run's traces go.

    None, with a notice, if that fails or takes too long. The experiment's name is entered in `record`, so that the run
    keeps it when it is resumed.
    """
    dataset = record["settings"]["langsmith_dataset"]
    if record.get("langsmith", {}).get("dataset") != dataset:
        record["langsmith"] = {"dataset": dataset, "experiment": f"{name}-{uuid4().hex[:8]}"}
    experiment = record["langsmith"]["experiment"]
    upload = partial(_upload, dataset, experiment, trace_metadata(record | {"run": name}), goals)
    try:
        destination = await asyncio.wait_for(run_in_thread(upload), _PATIENCE_SECONDS + len(goals) / _GOALS_A_SECOND)
    except Exception as error:
        print_notice(
            f"LangSmith did not take the dataset, so these dialogues are in no experiment: {describe_error(error)}"
        )
        return None
    print_notice(f"In LangSmith, this run is the experiment {experiment} on the dataset {dataset}.")
    return destination


def _upload(dataset: str, experiment: str, metadata: Mapping[str, Any], goals: Sequence[Goal]) -> Destination:
    """The `Destination` for traces: the experiment's name and, by goal id, the id of the goal's example.

    The dataset, the examples and the experiment are created in LangSmith where missing. An example's id follows from
    its goal, so an edited goal is another example. Secrets are hidden.
    """
    client = get_client()
    read = partial(client.read_dataset, dataset_name=dataset)
    dataset_id = _read_or_create(read, partial(client.create_dataset, dataset)).id
    redacted = {goal.id: hide_in_data(without_secrets(goal)) for goal in goals}
    inputs = {id_: {"goal": goal.model_dump(mode="json", exclude_defaults=True)} for id_, goal in redacted.items()}
    ids = {id_: str(uuid5(dataset_id, json.dumps(given, sort_keys=True))) for id_, given in inputs.items()}
    examples = [{"id": ids[id_], "inputs": given, "metadata": {"goal": id_}} for id_, given in inputs.items()]
    try:
        _add_missing_examples(client, dataset_id, examples)
    except LangSmithConflictError:
        _add_missing_examples(client, dataset_id, examples)  # Another run was adding some of them just then.
    create = partial(client.create_project, experiment, reference_dataset_id=dataset_id, metadata=dict(metadata))
    _read_or_create(partial(client.read_project, project_name=experiment), create)
    return Destination(project=experiment, examples=ids)


def _add_missing_examples(client: Client, dataset_id: UUID, examples: Sequence[dict[str, Any]]) -> None:
    """Upload those of the examples whose ids the LangSmith dataset does not have yet."""
    existing = {str(example.id) for example in client.list_examples(dataset_id=dataset_id)}
    if missing := [example for example in examples if example["id"] not in existing]:
        client.create_examples(dataset_id=dataset_id, examples=missing)


def _read_or_create(read: Callable[[], T], create: Callable[[], T]) -> T:
    """The result of `read`, or of `create` if LangSmith has no such thing. If creating conflicts, it reads again."""
    try:
        return read()
    except LangSmithNotFoundError:
        try:
            return create()
        except LangSmithConflictError:
            return read()
