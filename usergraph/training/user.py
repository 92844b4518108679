"""`usergraph train user`: an adapter that talks like the customers in some transcripts.

Transcripts have no labels, so the untuned model first puts each message into plain words, and then learns the way
back (Krishna et al. 2020). That is the very step by which `grounded` phrases a move.
"""

import json
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from usergraph.inputs.transcript_files import read_transcripts
from usergraph.language.derivation import derive_ontology
from usergraph.models.huggingface import huggingface_model
from usergraph.models.local.loading import load_tokenizer
from usergraph.models.model import Call, Model
from usergraph.models.specs import LOCAL
from usergraph.nodes.base.rewording import rewording_call
from usergraph.prompts.builder import CUE, PromptStyle, one_line, render_prompt, turn_prompt
from usergraph.schema.errors import InputError
from usergraph.support.console import print_notice, progress_bar
from usergraph.support.files import write_atomically
from usergraph.support.secrets import hide_in_text
from usergraph.support.threads import for_each_concurrently, run_coroutine
from usergraph.training.adapters import Recipe, prepare_frozen, with_adapter
from usergraph.training.language_model import Span, load_causal_model, pack, pack_loss
from usergraph.training.loop import TrainingJob, train_adapter
from usergraph.transcripts.transcript import Transcript
from usergraph.values.phrases import stems

RECIPE = Recipe(layers="all-linear", rank=8, learning_rate=5e-4)
MOST_MESSAGES, LONGEST_MESSAGE = 1000, 300
_WORDINGS, _TURNS_SHOWN, _AT_ONCE = 3, 12, 16
_ITEM = re.compile(r'(?m)^\s*\d+[.)]\s*"?(.+?)"?\s*$')


def train_user(source: Path, job: TrainingJob) -> None:
    """Train and write an adapter for `--set model.adapter`, from the user's turns in the transcripts at `source`.

    It trains nothing if the folder has this training finished. Raises `InputError` if no turn can be learnt from.
    """
    repo, transcripts = job.model or LOCAL, _sample_transcripts(read_transcripts(str(source)), random.Random(job.seed))
    messages = list(
        dict.fromkeys(_turn_text(each, place) for each in transcripts for place in _usable_turn_numbers(each))
    )
    if not messages:
        raise InputError(f"{source} has no message of a user's with at most {LONGEST_MESSAGE} characters.")
    if job.folder.is_finished(job.fingerprint(repo, transcripts)):
        return
    network, model = load_causal_model(repo), huggingface_model(repo, temperature=0)
    plain = run_coroutine(_plain_wordings(messages, model, kept := job.folder.path / "plain-wordings.json"))
    print_notice(
        f"{sum(map(bool, plain.values()))} of {len(plain)} messages have a plain wording that keeps their details."
    )
    texts = [found for each in transcripts if (found := list(_training_texts(each, plain, model)))]
    if not texts:
        raise InputError(f"Nothing in {source} can be learnt from. Give more transcripts, or a larger --model.")
    network, is_chat = prepare_frozen(with_adapter(network, RECIPE, seed=job.seed)), load_tokenizer(repo).chat_template
    packs = [pack(each, repo, add_special_tokens=not is_chat) for each in texts]
    train_adapter(network, job.shuffled_epochs(packs, 2), lambda packed: pack_loss(network, packed), RECIPE, job)
    kept.unlink()


def _sample_transcripts(transcripts: Sequence[Transcript], rng: random.Random) -> list[Transcript]:
    """Whole dialogues drawn at random, until they hold `MOST_MESSAGES` usable messages of the user's, or all do.

    A notice says if any are left out.
    """
    drawn, count = list[Transcript](), 0
    for transcript in rng.sample(transcripts, len(transcripts)):
        if count >= MOST_MESSAGES:
            print_notice(f"Learning from {len(drawn):,} of the {len(transcripts):,} dialogues, drawn at random.")
            break
        drawn.append(transcript)
        count += len(_usable_turn_numbers(transcript))
    return drawn


def _usable_turn_numbers(transcript: Transcript) -> list[int]:
    """The numbers of the user's turns to learn from: those of 1 to `LONGEST_MESSAGE` characters."""
    said = ((place, turn.text.strip()) for place, turn in enumerate(transcript.turns) if turn.speaker == "user")
    return [place for place, text in said if 0 < len(text) <= LONGEST_MESSAGE]


def _turn_text(transcript: Transcript, place: int) -> str:
    """The text of turn number `place`, on one line and with secrets hidden."""
    return one_line(hide_in_text(transcript.turns[place].text))


async def _plain_wordings(messages: Sequence[str], model: Model, kept: Path) -> dict[str, list[str]]:
    """By message, the model's plain rewordings of it that keep its details, which may be none.

    They are cached in the file `kept`, for a training that resumes.
    """
    known: dict[str, list[str]] = json.loads(kept.read_bytes()) if kept.exists() else {}
    waiting = [message for message in messages if message not in known]

    async def reword(message: str) -> None:
        """Have the model reword `message`, put the wordings that keep its details in `known`, and save the cache."""
        prompt = render_prompt("plain_wordings", message=message, count=_WORDINGS)
        call = Call(prompt, "1.", max_tokens=_WORDINGS * (12 + len(message) // 3), lines=_WORDINGS)
        written = await model.complete(call)
        wordings = _ITEM.findall(f"1.{written.text}")[: -1 if written.truncated else None]
        known[message] = [text for text in dict.fromkeys(wordings) if keeps_details(message, text)]
        write_atomically(kept, [json.dumps(known).encode()])
        advance(1)

    model.load()
    with progress_bar("Messages in plain words", len(messages), len(messages) - len(waiting)) as advance:
        await for_each_concurrently(waiting, reword, _AT_ONCE)
    return {message: known[message] for message in messages}


def keeps_details(message: str, wording: str) -> bool:
    """Whether `wording` differs from the message, yet has just its figures and at least half of its word stems.

    From any other wording, the model would learn to invent.
    """
    own = stems(message)
    has_figures = sorted(re.findall(r"\d+", message)) == sorted(re.findall(r"\d+", wording))
    return wording != message and has_figures and 2 * len(own & stems(wording)) >= len(own)


def _training_texts(transcript: Transcript, plain: Mapping[str, list[str]], model: Model) -> Iterator[list[Span]]:
    """Yield the transcript's training texts, each a prompt with a user's message as its target.

    One prompt asks to reword the message's plain wordings. If the goal is known, an early turn also gets the
    simulator's prompt for that turn. A prompt that is too long for the model is left out.
    """
    goal, turns, places = transcript.goal, transcript.turns, _usable_turn_numbers(transcript)
    has_goal = goal.tasks or goal.description not in [turn.text for turn in turns]
    ontology = derive_ontology([goal])
    for place in places:
        message = _turn_text(transcript, place)
        reply = turns[place - 1].text if place and turns[place - 1].speaker == "system" else ""
        calls = [rewording_call(plain[message], reply)] if plain[message] else []
        if has_goal and place <= _TURNS_SHOWN:
            calls.append(Call(turn_prompt(PromptStyle(), goal, ontology, turns[:place]), CUE))
        for call in filter(model.fits, calls):
            yield [Span(hide_in_text(model.render(call))), Span(f" {message}\n", is_target=True)]
