"""An environment's tool wrapped as a LangChain tool."""

from typing import Any, Self

from langchain_core.tools import BaseTool, ToolException

from usergraph.environments.instance import current_instance
from usergraph.environments.tools import Tool
from usergraph.schema.errors import SetupError


class EnvironmentTool(BaseTool):
    """A call that fails gives the agent a message with the error, and does not end its run."""

    @classmethod
    def of(cls, tool: Tool) -> Self:
        """The LangChain tool with `tool`'s name, description and schema."""
        return cls(name=tool.name, description=tool.description, args_schema=tool.schema, handle_tool_error=True)

    def _run(self, /, **arguments: Any) -> Any:
        """The call's result on the current dialogue's state. Its error is raised as a `ToolException`.

        Raises `SetupError` if the run has no environment.
        """
        if (instance := current_instance.get()) is None:
            raise SetupError(f"`{self.name}` is an environment's tool, and the run has none. Give --environment.")
        call = instance.call("system", self.name, arguments)
        if "error" in call:
            raise ToolException(f"Error: {call['error']}")
        return call["result"]
