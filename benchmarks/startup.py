"""Cold commands beside `import sympy`, each in a new process, and the heavy packages they import.

python benchmarks/startup.py
"""

import os
import subprocess
import sys
import time
from statistics import median

ROUNDS = 11
HEAVY = {"sympy", "numpy", "scipy", "matplotlib", "sklearn", "typst", "fastapi", "openpyxl"}
YARDSTICK = "import sympy"
COMMANDS = {
    YARDSTICK: ["-c", "import sympy"],
    "worked compare": ["-m", "worked_solutions", "compare", "(x+1)^2", "x^2 + 2x + 1"],
    "worked --help": ["-m", "worked_solutions", "--help"],
}
# An installed package starts from compiled bytecode.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def run(*arguments: str) -> str:
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, check=True, env=ENVIRONMENT
    ).stderr


def imported(arguments: list[str]) -> set[str]:
    lines = run("-X", "importtime", *arguments).splitlines()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def seconds(arguments: list[str]) -> tuple[float, float]:
    cpu, wall = children_cpu(), time.perf_counter()
    run(*arguments)
    return children_cpu() - cpu, time.perf_counter() - wall


def main() -> None:
    heavy = {name: sorted(HEAVY & imported(arguments)) for name, arguments in COMMANDS.items()}
    # Taking turns spreads any other load on the machine over all of them.
    rounds = [{name: seconds(each) for name, each in COMMANDS.items()} for _ in range(ROUNDS)]
    medians = {name: [median(r[name][k] for r in rounds) for k in (0, 1)] for name in COMMANDS}
    print(f"{'':15} {'cpu, s':>7} {'ratio':>6} {'wall, s':>8} {'ratio':>6}  heavy imports")
    base_cpu, base_wall = medians[YARDSTICK]
    for name, (cpu, wall) in medians.items():
        print(
            f"{name:15} {cpu:7.2f} {cpu / base_cpu:6.2f} {wall:8.2f} {wall / base_wall:6.2f}  "
            + (", ".join(heavy[name]) or "none")
        )


if __name__ == "__main__":
    main()
