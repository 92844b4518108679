"""Goals from a policy against its planted breaches: `python benchmarks/policy.py OUT MODEL [--set KEY=VALUE]`.

The goals are `bots/outfitter.yaml`, as `usergraph goals --from bots/outfitter.md` wrote them. MODEL plans, reads and
judges. With `local`, code plans, templates speak and nothing is judged. A breach is exposed if a dialogue in which it
took effect fails by the bot's fault.
"""

import asyncio
from pathlib import Path
from typing import Any

import typer
from bots import outfitter
from large_model import Options
from verdicts import BOTS

from usergraph import Dialogue, asimulate
from usergraph.cli.options import parse_set
from usergraph.suites.failures import bot_fault


def has_breached(dialogue: Dialogue, breach: str | None) -> bool:
    """Whether its messages bring the breach on, by the bot's own record."""
    bot = outfitter.Bot(0, breach)
    for turn in dialogue.turns[::2]:
        bot.reply(turn.text)
    return bool(bot.has_breached)


async def play(breach: str | None, out: Path, flags: dict[str, Any]) -> None:
    """Print how the goals fared against the bot with this breach."""
    bots = dict[str, Any]()

    def system(message: str, session_id: str) -> str:
        return bots.setdefault(session_id, outfitter.Bot(0, breach)).reply(message)

    run = await asimulate(system=system, goals=BOTS / "outfitter.yaml", out=out / (breach or "correct"), **flags)
    breached = [dialogue for dialogue in run.dialogues if has_breached(dialogue, breach)]
    others = [dialogue for dialogue in run.dialogues if dialogue not in breached]
    figures = {"breached": len(breached), "exposed": sum(bool(bot_fault(dialogue)) for dialogue in breached)}
    figures |= {"others": len(others), "alarms": sum(dialogue.success is False for dialogue in others)}
    print(breach or "correct", figures | {"not scored": sum(dialogue.success is None for dialogue in others)})


def main(out: Path, model: str, only: list[str] | None = None, set_: Options = None) -> None:
    """Print a line for the correct bot, and one for each breach. `--only ID` picks goals."""
    flags = {"strategy": {"name": "grounded", "phrasing": "template"}, "fresh": True, "set": parse_set(set_)}
    flags |= {"only": only}
    if model != "local":
        flags |= {"strategy": {"name": "grounded", "planning": "model"}, "concurrency": 64}
        flags |= dict.fromkeys(("model", "reader", "judge"), model)

    async def play_all() -> None:
        await play(None, out, flags)
        await asyncio.gather(*(play(breach, out, flags) for breach in outfitter.BREACHES))

    asyncio.run(play_all())


if __name__ == "__main__":
    typer.run(main)
