"""`--system human`: a person at the terminal plays the bot."""

from langgraph.types import interrupt

from usergraph.systems.bot import Bot, BotReply, Session, as_reply


class HumanBot(Bot):
    """A bot whose replies a person types."""

    def __init__(self, opens: bool = False) -> None:
        self.opens = opens

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The person's reply. The graph is interrupted with the user's message, and resumed with the reply."""
        return as_reply(interrupt({"message": message}))
