"""An environment's tool as LangChain's."""

from typing import Any, Self

from langchain_core.tools import BaseTool, ToolException

from usergraph.environments.instance import current_instance
from usergraph.environments.tools import Tool
from usergraph.schema.errors import SetupError


class EnvironmentTool(BaseTool):
    """A call that fails gives the agent a message with the error, and does not end its run."""

    @classmethod
    def of(cls, tool: Tool) -> Self:
        return cls(name=tool.name, description=tool.description, args_schema=tool.schema, handle_tool_error=True)

    def _run(self, /, **arguments: Any) -> Any:
        if (instance := current_instance.get()) is None:
            raise SetupError(f"`{self.name}` is an environment's tool, and the run has none. Give --environment.")
        call = instance.call("system", self.name, arguments)
        if "error" in call:
            raise ToolException(f"Error: {call['error']}")
        return call["result"]
