"""A class at work on `worked serve`, while one client sends pathological input without a pause.

python benchmarks/load.py [--students 100] [--seconds 30]

It starts its own server on loopback. No two answers are alike, so the cache never helps.
The exit status is 1 on any error or wrong verdict, or if the 95th percentile is over 300 ms.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle

from worked_solutions.sheets import Answer, load_sheet

SHEET = "gaussian-classifiers"
PERIOD = 2.0
TARGET = 0.3
# `N` is replaced by a new number each time.
PATHOLOGICAL = (
    "+".join(f"ln(1+exp((x+{k})^{k}/N))" for k in range(1, 300)),
    "(x + N)^100000 - 9^9^9^9",
    "int(int(int(exp(-a*b*c*x/N), a, 0, 1), b, 0, 1), c, 0, 1)",
    "(" * 4000 + "N" + ")" * 4000,
    "\n= ".join(f"(x + {k})^9 (x - N)^9" for k in range(300)),
    "sum(sum(sum(sin(i j k x), i, 1, N), j, 1, N), k, 1, N)",
    "N" * 300_000,
)


@contextmanager
def server() -> Iterator[int]:
    command = [sys.executable, "-m", "worked_solutions", "serve", SHEET, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            if not (found := re.search(r":(\d+)/", process.stdout.readline())):
                sys.exit("The server did not start.")
            yield int(found[1])
        finally:
            process.terminate()


def check(connection: HTTPConnection, client: str, id: str, text: str) -> str:
    """The outcome, or else what went wrong. This is the request that the Check button makes."""
    headers = {"Content-Type": "application/json", "X-Worked-Client": client}
    try:
        connection.request("POST", "/ui/mark", json.dumps({"id": id, "texts": {id: text}}), headers)
        response = connection.getresponse()
        body = response.read()
    except (OSError, HTTPException) as error:
        connection.close()
        return type(error).__name__
    return json.loads(body)["outcome"] if response.status == 200 else f"status {response.status}"


def connect(port: int) -> closing[HTTPConnection]:
    return closing(HTTPConnection("127.0.0.1", port, timeout=60))


def student(
    port: int, number: int, answers: Sequence[Answer], start: float, rounds: int
) -> list[tuple[float, bool]]:
    """Each check's delay from when it was due (so a backlog counts), and whether it was good."""
    generator = random.Random(number)
    start += generator.uniform(0, PERIOD)
    results = []
    with connect(port) as connection:
        for round in range(rounds):
            answer, is_right = generator.choice(answers), generator.random() < 0.5
            n = 2 + number * rounds + round
            text = rf"\frac{{{n if is_right else n + 1}}}{{{n}}} \left({answer.expected}\right)"
            due = start + round * PERIOD
            time.sleep(max(0, due - time.monotonic()))
            outcome = check(connection, f"s{number}", answer.id, text)
            results.append((time.monotonic() - due, outcome == ("right" if is_right else "wrong")))
    return results


def nuisance(port: int, start: float, end: float) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    time.sleep(max(0, start - time.monotonic()))
    with connect(port) as connection:
        for number, text in enumerate(cycle(PATHOLOGICAL), 1000):
            if time.monotonic() > end:
                break
            outcomes[check(connection, "nuisance", "1b.y", text.replace("N", str(number)))] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=100, choices=range(2, 301), metavar="2-300")
    parser.add_argument("--seconds", type=int, default=30, choices=range(2, 301), metavar="2-300")
    options = parser.parse_args()
    # Those for which a multiple of the key is a wrong answer.
    keyed = load_sheet(SHEET).answers.values()
    answers = [a for a in keyed if a.expected and not (a.labels or a.any_order or a.up_to)]
    rounds = int(options.seconds / PERIOD)
    with server() as port, ThreadPoolExecutor(options.students + 1) as pool:
        start = time.monotonic() + 1
        abuse = pool.submit(nuisance, port, start, start + options.seconds)
        each = pool.map(lambda n: student(port, n, answers, start, rounds), range(options.students))
        results = [result for results in each for result in results]
    delays = [delay for delay, _ in results]
    errors = sum(not is_good for _, is_good in results)
    percentiles = statistics.quantiles(delays, n=100, method="inclusive")
    shown = ", ".join(f"p{p} {1000 * percentiles[p - 1]:.0f} ms" for p in (50, 95, 99))
    print(f"{options.students} students, {len(results)} checks, {errors} errors")
    print(f"{shown}, slowest {1000 * max(delays):.0f} ms")
    print(f"pathological requests: {dict(abuse.result())}")
    sys.exit(1 if errors or percentiles[94] > TARGET else 0)


if __name__ == "__main__":
    main()
