"""Q-learning of which reply to give when, from the verdict alone: `python train_policy.py [SEED]`."""

import random
import sys
from collections import defaultdict

from usergraph.interactive.gym import DialogueEnv

SEED = int(sys.argv[1]) if sys.argv[1:] else 0
DAYS, BOOKING = ["monday", "friday", "sunday"], {"domain": "table", "intent": "book"}
GOALS = [{"tasks": [BOOKING | {"booking": {"day": day}, "requests": ["phone"]}]} for day in DAYS]
REPLIES = [f"I have booked your table for {day}." for day in DAYS]
REPLIES += ["The phone is 0155501001.", "Sorry, we are full.", "I do not understand."]

env = DialogueEnv(strategy={"name": "grounded", "phrasing": "template"}, reader="rules", goals=GOALS, max_turns=2)
rng, rewards = random.Random(SEED), []
q = defaultdict(lambda: [1.0] * len(REPLIES))  # Optimism does the exploring.


def values_at(turn, message):
    return q[turn, *(word for word in [*DAYS, "phone"] if word in message.lower())]


for episode in range(75):
    message, _ = env.reset(seed=None if episode else SEED)
    turn, is_over = 0, False
    while not is_over:
        values = values_at(turn, message)
        action = max(range(len(REPLIES)), key=lambda a: (values[a], rng.random()))
        message, reward, terminated, truncated, _ = env.step(REPLIES[action])
        turn, is_over = turn + 1, terminated or truncated
        target = reward if is_over else max(values_at(turn, message))
        values[action] += 0.9 * (target - values[action])
    rewards.append(reward)

print("Mean reward of each 15 episodes:", *(f"{sum(rewards[n : n + 15]) / 15:.2f}" for n in range(0, 75, 15)))
