"""Having the model say a thing in other words: it gets a list of ways to say it, and writes the next."""

import re
from collections.abc import Sequence

from usergraph.language.cleaning import clean_output
from usergraph.models.model import Call
from usergraph.nodes.base.context import Context, complete
from usergraph.prompts.builder import one_line, render_prompt

_LONGEST_REPLY_SHOWN = 400
_NUMBER = re.compile(r"(?m)^\W*\d+[.)]\s*")


async def reworded(
    examples: Sequence[str], reply: str, persona: str, context: Context, *, terse: bool = False
) -> tuple[str, str]:
    """`(text, raw)`: the model's new way to say what `examples` say, cleaned, and its whole output.

    `reply` is the bot's last reply. Nothing here checks that the meaning was kept.
    """
    written = await complete(context, rewording_call(examples, reply, persona, terse=terse))
    # A chat model may write the whole list out again.
    own = _NUMBER.split(written.text)[-1] if written.text.lstrip().startswith("1.") else _NUMBER.sub("", written.text)
    return clean_output(own, truncated=written.truncated).text, written.text


def rewording_call(examples: Sequence[str], reply: str, persona: str = "", *, terse: bool = False) -> Call:
    """The call whose answer is one more way to say what `examples` say."""
    count, shown = len(examples) + 1, one_line(reply)[-_LONGEST_REPLY_SHOWN:]
    prompt = render_prompt("phrase", persona=one_line(persona), reply=shown, count=count, terse=terse)
    cue = "".join(f"{n}. {one_line(text)}\n" for n, text in enumerate(examples, start=1)) + f"{count}."
    return Call(prompt, cue, lines=1, stop=(f"\n{count + 1}.",))
