"""Which dialogue gets the processor, and when one gives up its place."""

import asyncio
import time

import pytest
from helpers import PIZZA, saying

from usergraph import simulate
from usergraph.reading import Reading
from usergraph.support.scheduling import take_head_start, yield_until_idle


def run_together(*coroutines):
    async def together():
        await asyncio.gather(*coroutines)

    asyncio.run(together())


def test_those_that_arrive_together_are_served_one_after_another():
    order = []

    async def turn(name):
        await take_head_start()
        for _ in range(5):
            order.append(name)
            await asyncio.sleep(0)

    run_together(*map(turn, "abc"))
    assert "".join(order) == "aaaaabbbbbccccc"


def test_a_cancelled_waiter_holds_nobody_up():
    async def scenario():
        await take_head_start()
        cancelled, other = (asyncio.create_task(take_head_start()) for _ in range(2))
        await asyncio.sleep(0)
        cancelled.cancel()
        await asyncio.wait_for(other, 10)
        return cancelled.cancelled()

    assert asyncio.run(scenario())


@pytest.mark.parametrize(("rounds", "expected"), [(100, ["turns", "scoring"]), (400, ["scoring", "turns"])])
def test_scoring_waits_for_turns_but_not_for_ever(rounds, expected):
    order = []

    async def talking():
        for _ in range(rounds):
            time.sleep(0.0002)
            await asyncio.sleep(0)
        order.append("turns")

    async def scoring():
        await yield_until_idle()
        order.append("scoring")

    run_together(talking(), scoring())
    assert order == expected


def events_of(concurrency, goal=PIZZA, **flags):
    """What happens to six dialogues with a slow reader, in order."""
    events = []

    class SlowReader:
        name = "slow/1"

        async def read(self, request):
            await asyncio.sleep(0.2)
            events.append("read")
            return [Reading() for _ in request.turns[request.start :]]

    async def setup():
        events.append("open")

    async def teardown():
        events.append("close")

    system = {"name": lambda message, session_id: "Certainly.", "setup": setup, "teardown": teardown}
    goals, model = [goal | {"id": n} for n in range(6)], saying("A large pizza. [END]")
    flags |= {"strategy": "zero-shot", "reader": SlowReader(), "concurrency": concurrency}
    assert len(simulate(model=model, system=system, goals=goals, **flags).dialogues) == events.count("read") == 6
    return events


def most_between(events, start, end):
    return max(events[:n].count(start) - events[:n].count(end) for n in range(len(events)))


def test_a_dialogue_that_waits_to_be_scored_gives_up_its_place_and_the_bot_gets_no_more_sessions():
    events = events_of(2)
    assert most_between(events, "open", "close") <= 2 < most_between(events, "open", "read") <= 4


@pytest.mark.parametrize(("concurrency", "flags"), [(1, {}), (2, {"scorer": lambda dialogue: {"one": 1}})])
def test_alone_or_with_a_scorer_the_session_stays_open_until_it_is_scored(concurrency, flags):
    events = events_of(concurrency, **flags)
    assert (most_between(events, "close", "read"), most_between(events, "open", "read")) == (0, concurrency)
