"""Wizard of Oz: answering a dialogue graph's interrupts from the terminal."""

import sys
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import Command

from usergraph.graph.state import DialogueContext
from usergraph.graph.strategy import Compiled
from usergraph.prompts.goals import goal_as_prose
from usergraph.schema.dialogue import Dialogue
from usergraph.support.console import print_notice, stderr
from usergraph.support.threads import run_in_thread

_HELP = "You are the bot. /goal and /prompt show what the user has; /end and /handover finish, with any last words."


class Wizard:
    """Lets a person at the terminal play the bot."""

    def __init__(self, graph: Compiled) -> None:
        self._graph = graph
        self.has_left = False
        """Whether the input has ended, so that no further dialogue can be played."""

    async def play(self, given: dict[str, Any], config: RunnableConfig, context: DialogueContext) -> Dialogue:
        """Run the graph on the input `given`, asking the person for each reply, and return the dialogue."""
        config = {**config, "configurable": {"thread_id": str(config["run_id"])}}
        goal = f"The user's goal: {goal_as_prose(given['goal'], context.ontology)}"
        print_notice(f"\n{goal}\n{_HELP}")
        result = await self._graph.ainvoke(given, config, context=context)
        config.pop("run_id")
        while "__interrupt__" in result:
            if message := result["__interrupt__"][0].value["message"]:
                print_notice(f"user> {message}")
            prompts = (await self._graph.aget_state(config)).values.get("prompts")
            reply = await self._read_reply({"/goal": goal, "/prompt": "\n\n".join(prompts or ["No model was called."])})
            result = await self._graph.ainvoke(Command(resume=reply), config, context=context)
        dialogue: Dialogue = result["dialogue"]
        print_notice(
            f"The dialogue has ended: {dialogue.end_reason}" + (f". Blame: {dialogue.blame}" if dialogue.blame else "")
        )
        return dialogue

    async def _read_reply(self, command_texts: dict[str, str]) -> dict[str, Any]:
        """The person's next line on stdin as `{"reply": ...}`, with `ended` and `handover` if it ends the dialogue.

        `/end` and `/handover` end it, with the rest of the line as the reply. So does the end of the input, which sets
        `has_left`. Any other command, or an empty line, prints its text in `command_texts` or the help, and asks again.
        """
        while True:
            stderr.print("bot> ", end="")
            line = await run_in_thread(sys.stdin.readline)
            self.has_left = not line
            command, _, rest = line.strip().partition(" ")
            if self.has_left or command.lower() in ("/end", "/handover"):
                return {"reply": rest, "ended": True, "handover": command.lower() == "/handover"}
            if command and not command.startswith("/"):
                return {"reply": line.strip()}
            print_notice(command_texts.get(command.lower(), _HELP))
