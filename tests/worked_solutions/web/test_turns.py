import asyncio

import pytest

from worked_solutions.web.limits import Limits
from worked_solutions.web.turns import Busy, Client, Turns


def history(clients, **limits):
    """The arrivals' numbers, in the batches in which they run, and those that were refused."""

    async def play():
        turns, running, refused = Turns(Limits(**limits)), {}, []

        async def visit(number, client):
            try:
                async with turns.turn(client):
                    running[number] = asyncio.Event()
                    await running[number].wait()
            except Busy:
                refused.append(number)

        tasks = [asyncio.create_task(visit(*each)) for each in enumerate(clients)]
        batches = []
        while not all(task.done() for task in tasks):
            for _ in range(10):
                await asyncio.sleep(0)
            if running:
                batches.append(sorted(running))
                running.pop(min(running)).set()
        return batches, refused

    return asyncio.run(play())


def test_a_client_with_many_requests_holds_one_worker():
    greedy, other = Client("lab", "greedy"), Client("lab", "other")
    assert history([greedy, greedy, greedy, other], workers=3) == (
        [[0, 3], [1, 3], [2, 3], [3]],
        [],
    )


def test_many_names_at_one_address_do_not_hold_up_another_address():
    clients = [*(Client("lab", str(number)) for number in range(4)), Client("home")]
    batches, _ = history(clients, workers=2)
    assert batches[:2] == [[0, 1], [1, 4]]


@pytest.mark.parametrize(
    ("limit", "refused"), [("per_client", [2]), ("per_address", [2, 3]), ("per_lane", [2, 3, 4])]
)
def test_the_queue_is_bounded(limit, refused):
    clients = [*[Client("lab", "a")] * 3, Client("lab", "b"), Client("home")]
    assert history(clients, workers=1, **{limit: 2})[1] == refused


def test_a_request_that_waits_too_long_is_refused_and_leaves_the_queue():
    async def play():
        turns = Turns(Limits(workers=1, waiting_seconds=0.01, per_lane=2))
        async with turns.turn(Client("first")):
            with pytest.raises(Busy, match="busy"):
                async with turns.turn(Client("second")):
                    pass
        async with turns.turn(Client("third")):
            return "served"

    assert asyncio.run(play()) == "served"
