"""Reading what goals are written from: a policy, tool schemas, transcripts, and the data that values come from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from usergraph.environments.environment import Toolkit
from usergraph.environments.states import snapshot
from usergraph.files.archives import read_data_file
from usergraph.files.documents import read_text
from usergraph.inputs.transcript_files import read_recorded
from usergraph.schema.database import Database
from usergraph.schema.dialogue import Turn
from usergraph.schema.errors import InputError
from usergraph.stored.run_folder import RECORD, read_dialogues

LONGEST_POLICY, MOST_TOOLS = 200_000, 200
_DATA_SUFFIXES = (".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".zip", ".gz")
_OFFICE_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".xlsx", ".xls")
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")


@dataclass
class Materials:
    """What goals are written from: a policy, tools, transcripts and data.

    `tools` are by name, each with its `description` and `parameters`. `data` is a state or a database.
    """

    policy: str = ""
    tools: dict[str, dict[str, Any]] = field(default_factory=dict)
    wants_tool_goals: bool = False
    transcripts: list[list[Turn]] = field(default_factory=list)
    toolkit: Toolkit | None = None
    data: Any = None


def read_materials(paths: Sequence[Path], toolkit: Toolkit | None, database: Database) -> Materials:
    """The files' contents, each taken as a policy, tools or transcripts by its suffix and shape.

    `toolkit` adds its tools, and its state in place of `database`. Tools get goals of their own only if a file has
    tools, or `paths` is empty. Raises `InputError` for a file that cannot be used, too long a policy or too many tools.
    """
    found = Materials(toolkit=toolkit, data=snapshot(toolkit.new_state()) if toolkit else database or None)
    found.tools = {name: tool.declaration() for name, tool in (toolkit.tools_of_bot if toolkit else {}).items()}
    for path in (path.expanduser() for path in paths):
        if (path / RECORD).exists():
            found.transcripts += [dialogue.turns for dialogue in read_dialogues(path)]
        elif not path.is_dir() and path.suffix.lower() not in _DATA_SUFFIXES:
            found.policy = f"{found.policy}\n\n{_read_policy(path)}".strip()
        elif tools := dict(_tools_in(read_data_file(path))):
            found.tools, found.wants_tool_goals = found.tools | tools, True
        else:
            found.transcripts += _read_transcript_turns(path)
    found.wants_tool_goals |= not paths
    if len(found.policy) > LONGEST_POLICY:
        raise InputError(f"The policy has {len(found.policy):,} characters; the limit is {LONGEST_POLICY:,}.")
    if len(found.tools) > MOST_TOOLS:
        raise InputError(f"There are {len(found.tools)} tools; the limit is {MOST_TOOLS}.")
    return found


def _read_policy(path: Path) -> str:
    """The text of a policy file, stripped. Raises `InputError` if it is empty, a PDF, an office file or a table."""
    if path.suffix.lower() in _OFFICE_SUFFIXES:
        raise InputError(f"{path}: save it as plain text or Markdown.")
    if path.suffix.lower() in (".csv", ".tsv"):
        raise InputError(f"{path}: give transcripts as JSON, JSON Lines or YAML, and a policy as .md or .txt.")
    if not (text := read_text(path).strip()):
        raise InputError(f"{path} is empty.")
    return text


def _read_transcript_turns(path: Path) -> list[list[Turn]]:
    """The turns of each transcript at `path`. Raises `InputError`, with a hint on the other kinds of file."""
    try:
        return [transcript.turns for transcript in read_recorded(path, "train")[0]]
    except InputError as error:
        raise InputError(
            f"{error} Tool schemas need a `name` and `parameters`; a policy is a .md or .txt file."
        ) from error


def _tools_in(data: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield (name, declaration) for each tool schema in `data`, and nothing if it holds none.

    `data` is a tool or a list of tools in OpenAI's, Anthropic's, Gemini's or MCP's form, or an object that holds one.
    """
    if isinstance(data, dict):
        inner = next((data[key] for key in ("tools", "functions", "function_declarations") if key in data), None)
        data = [data] if inner is None or "messages" in data else inner
    for item in (each for each in data if isinstance(each, dict)) if isinstance(data, list) else ():
        tool = item["function"] if isinstance(item.get("function"), dict) else item
        schema = next((tool[key] for key in _SCHEMA_KEYS if isinstance(tool.get(key), dict)), None)
        if isinstance(name := tool.get("name"), str) and (schema is not None or item.get("type") == "function"):
            yield name, {"name": name, "description": tool.get("description") or "", "parameters": schema or {}}
