"""Which of a run's goals `--only` and `--only-failed` pick."""

from collections.abc import Sequence
from pathlib import Path

from usergraph.runs.run import run_folder
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.stored.run_folder import read_dialogues, read_record
from usergraph.support.console import print_notice
from usergraph.support.validation import suggest_name

_TAG = "tag:"


def selected_goal_ids(
    goals: Sequence[Goal], only: str | Sequence[str] | None, failed_in: Path | None
) -> frozenset[str] | None:
    """The ids of the goals that `only` names, by id or tag, and that also failed in the run `failed_in`.

    A name may be several, with commas between. A filter that is None lets all through, and if both are, the result is
    None. It is empty if none of the goals failed. An unknown name raises `InputError`.
    """
    if only is None and failed_in is None:
        return None
    ids = {goal.id for goal in goals}
    if only is not None:
        names = [only] if isinstance(only, str) else only
        parts = [part for name in names for part in ([name] if name in ids else map(str.strip, name.split(",")))]
        ids = {each for part in filter(None, parts) for each in _ids_matching(part, goals)}
        if not ids:
            raise InputError("--only is empty. Give a goal's id, or a tag.")
    return frozenset(ids if failed_in is None else ids & _failed_goal_ids(run_folder(failed_in.expanduser()), goals))


def _ids_matching(name: str, goals: Sequence[Goal]) -> list[str]:
    """The id of the goal called `name`, or else the ids of the goals with that tag. Raises `InputError` if none."""
    tag = name.lower().removeprefix(_TAG).strip()
    if found := [goal.id for goal in goals if goal.id == name] or [goal.id for goal in goals if tag in goal.tags]:
        return found
    known = [*sorted({tag for goal in goals for tag in goal.tags}), *(goal.id for goal in goals[:1000])]
    raise InputError(f"--only: the run has no goal `{name}`, and no such tag. {suggest_name(name, known)[:300]}")


def _failed_goal_ids(folder: Path, goals: Sequence[Goal]) -> set[str]:
    """The ids of the goals with a failed dialogue in the run `folder`. Unscored ones are left out, with a notice.

    Raises `InputError` if the run is an exploration, or if a goal that failed is not among `goals`.
    """
    if read_record(folder, with_database=False).get("exploration"):
        raise InputError(f"--only-failed: {folder} holds a search. `usergraph shrink` makes a goal of each failure.")
    verdicts = [(dialogue.id, dialogue.success) for dialogue in read_dialogues(folder)]
    failed = {goal_id for goal_id, success in verdicts if success is False}
    if unscored := {goal_id for goal_id, success in verdicts if success is None} - failed:
        print_notice(f"Goals that were not scored in {folder} did not fail, and are left out: {len(unscored)}.")
    if lacking := sorted(failed - {goal.id for goal in goals}):
        raise InputError(f"--only-failed: `{lacking[0]}` failed in {folder}, and is not among this run's goals.")
    return failed
