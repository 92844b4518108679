"""`--system human`: a person at the terminal plays the bot."""

from langgraph.types import interrupt

from usergraph.systems.bot import Bot, Reply, Session, as_reply


class HumanBot(Bot):
    """The graph stops with the user's message, and is resumed with the person's reply."""

    def __init__(self, opens: bool = False) -> None:
        self.opens = opens

    async def reply(self, message: str | None, session: Session) -> Reply:
        return as_reply(interrupt({"message": message}))
