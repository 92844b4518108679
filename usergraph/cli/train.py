"""`usergraph train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from usergraph.schema.errors import InputError


class TrainablePart(StrEnum):
    """The parts for which an adapter can be trained."""

    USER = "user"
    READER = "reader"
    BLACKBOARD = "blackboard"


_DATA = (
    "For user: transcripts, a corpus or a run. For reader: a run that a large model has read. For blackboard: a "
    "folder or zip in the Schema-Guided format."
)


def train(
    what: Annotated[TrainablePart, Argument(case_sensitive=False, help="The part that will load the adapter.")],
    data: Annotated[Path, Argument(help=_DATA)],
    out: Annotated[Path, Option(metavar="DIR", help="The adapter's folder. The same command resumes there.")],
    model: Annotated[str | None, Option(metavar="M", help="local or hf:REPO_OR_FOLDER, to tune another model.")] = None,
    epochs: Annotated[float | None, Option(metavar="N", help="Passes over the data.")] = None,
    minutes: Annotated[float | None, Option(metavar="N", help="End by then, on a schedule that fits.")] = None,
    seed: Annotated[int, Option(metavar="N", help="For the order of the data and the first weights.")] = 0,
    fresh: Annotated[bool, Option("--fresh", help="Replace an earlier training in --out.")] = False,
) -> None:
    """Train an adapter for the user, the reader or the blackboard, on a GPU if there is one."""
    for flag, value in {"--epochs": epochs, "--minutes": minutes}.items():
        if value is not None and not 0 < value <= 10_000:
            raise InputError(f"{flag} should be above 0 and at most 10,000, not {value:g}.")
    if not data.exists():
        raise InputError(f"{data} does not exist.")
    from usergraph.support.console import print_notice
    from usergraph.training.folder import AdapterFolder
    from usergraph.training.loop import TrainingJob

    job = TrainingJob(AdapterFolder(out, fresh=fresh), _model_repo(model), epochs, minutes, seed)
    try:
        if what is TrainablePart.USER:
            from usergraph.training.user import train_user

            train_user(data, job)
            flags = f"--model {model or 'local'} --set model.adapter={out}"
        elif what is TrainablePart.READER:
            from usergraph.training.reader.from_run import train_reader

            train_reader(data, job)
            flags = f"--reader local --set reader.adapter={out}"
        else:
            from usergraph.training.blackboard import train_blackboard

            train_blackboard(data, job)
            flags = f"--system blackboard --set system.adapter={out}"
    except KeyboardInterrupt:
        print_notice("\nStopped. Run the same command, without --fresh, to resume.")
        raise Exit(3) from None
    print_notice(f"Use it with: {flags}")


def _model_repo(model: str | None) -> str | None:
    """The Hugging Face repository or the folder that `--model` names, or None if it was not given.

    Raises `InputError` for anything but `local` and `hf:REPO_OR_FOLDER`.
    """
    from usergraph.models.specs import LOCAL

    provider, _, name = (f"hf:{LOCAL}" if (model or "").lower() == "local" else model or "").partition(":")
    if model and not (provider.lower() == "hf" and name):
        raise InputError(f"--model: only a model that runs here can be tuned: local or hf:REPO_OR_FOLDER, not {model}.")
    return name or None
