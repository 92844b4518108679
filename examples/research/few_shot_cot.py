"""Few-shot chain of thought, sampled n times, with a selector of its own.

usergraph run --strategy python:few_shot_cot:few_shot_cot --set strategy.shots=FILE --out runs/cot   (from this folder)
"""

from usergraph.graph import side_by_side, strategy_graph
from usergraph.nodes import Retrieval, clean, generate, prompt_builder, reasoner, shot_retriever
from usergraph.prompts import PromptStyle


def most_progress(candidates, state):
    """For each candidate, how many of the goal's values it is the first to say."""
    said = " ".join(turn.text for turn in state["history"] if turn.speaker == "user").lower()
    values = {str(value).lower() for task in state["goal"].tasks for _, value in task.values()}
    unsaid = [value for value in values if value not in said]
    return [sum(value in candidate["utterance"].lower() for value in unsaid) for candidate in candidates]


def few_shot_cot(style: PromptStyle, retrieval: Retrieval, n: int = 3, reasoning_tokens: int = 128):
    """Chains of thought that see demonstrations, and the one that gets furthest."""
    chain = strategy_graph(
        shot_retriever(**dict(retrieval)),
        prompt_builder(style, reserve=reasoning_tokens + 80),
        reasoner(reasoning_tokens),
        generate,
        clean,
    )
    return side_by_side([chain] * n, most_progress)
