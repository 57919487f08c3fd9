"""Random true and false claims in every theory, and what the product gets wrong about them.

The long mode is `python -m tests.trust.generated --claims 100000`.
"""

import argparse
import gc
import itertools
import random
import re
import signal
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from derive.meaning import Unsupported
from derive.notation import read, to_latex
from derive.proof import prove
from numeric.witness import Counterexample, search
from tests.engine import claim_of
from tests.trust.terms import WORLDS, distance, latex, parse
from worked_solutions import compare

_ARRAYS = [r"A, B \in \mathbb{R}^{d \times d}", r"\Sigma \in \mathbb{R}^{d \times d}"]
_ARRAYS += [r"\Sigma \succ 0", r"M \in \mathbb{R}^{k \times d}", r"u, w \in \mathbb{R}^d"]
THEORIES = {
    "scalars": ("s", []),
    "logs": ("l", []),
    "sums": ("z", [r"N \in \mathbb{N}"]),
    "matrices": ("mvc", _ARRAYS),
    "derivatives": ("d", [r"N \in \mathbb{N}"]),
    "integrals": ("i", []),
    "expectations": ("e", [r"X, Y \text{ random}"]),
    "equations": ("q", []),
    "inequalities": ("o", []),
}
_CONFUSED = ["add sub", "max min", "sin cos", "lt gt", "either both", "tr det", "Sum Prod", "E Var"]
_CONFUSED += ["y a", "A B S", "u w", "X Y", "xn yn"]
_MISTAKEN_FOR = {name: group.split() for group in _CONFUSED for name in group.split()}
_HOLE = re.compile(r"[a-z]\d")


def _read_rules():
    leaves, branches = defaultdict(list), defaultdict(list)
    for line in (Path(__file__).parent / "rules.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            sort, forms = line.split(":")
            sides = [parse(form) for form in forms.split("=")]
            (branches if _HOLE.search(forms) else leaves)[sort].append((sides[0], sides[-1]))
    return leaves, branches


LEAVES, BRANCHES = _read_rules()


def equal_pair(sort, depth, chance):
    """A rule whose holes are filled with equal pairs."""
    rules = BRANCHES[sort] if depth > 0 and chance.random() < 0.9 else LEAVES[sort]
    filled = {}

    def fill(term, side):
        if isinstance(term, tuple):
            return (term[0], *(fill(part, side) for part in term[1:]))
        if not _HOLE.fullmatch(str(term)):
            return term
        if term not in filled:
            filled[term] = equal_pair(term[0], depth - chance.randint(1, 2), chance)
        return filled[term][side]

    return tuple(fill(term, side) for side, term in enumerate(chance.choice(rules)))


def mutants(term):
    """Every well-typed term that is one slip away."""
    if isinstance(term, int):
        yield term + 1
    elif isinstance(term, str):
        yield from (name for name in _MISTAKEN_FOR.get(term, ()) if name != term)
    else:
        head, *parts = term
        yield from ((other, *parts) for other in mutants(head))
        if head in ("abs", "neg", "inv", "sqrt", "T") and parts != ["M"]:
            yield parts[0]
        if head in ("sub", "outer"):
            yield (head, *reversed(parts))
        if head == "matmul" and {*parts} <= {"A", "B", "S"}:
            yield (head, *reversed(parts))
        for at, part in enumerate(parts):
            yield from ((head, *parts[:at], other, *parts[at + 1 :]) for other in mutants(part))


def claims(theory, seed):
    """A true claim, and up to three mutants of it that the evaluator tells apart."""
    chance = random.Random(f"{theory} {seed}")
    sorts, given = THEORIES[theory]
    left, right = equal_pair(chance.choice(sorts), chance.randint(1, 3), chance)
    worlds = [world for world in WORLDS if distance(left, right, world) < 1e-7]
    variables = ["x"] if sorts in "qo" else []
    case = {"given": ["a > 0", *given], "expected": latex(left), "variables": variables}
    yield case | {"answer": latex(right), "same": True}
    slips = list(mutants(right))
    for wrong in chance.sample(slips, min(3, len(slips))):
        if any(distance(left, wrong, world) > 1e-3 for world in worlds):
            yield case | {"answer": latex(wrong), "same": False}


def examine(case, search_alone=True):
    """The verdict's status, and the properties that the case breaks.

    Each engine is also asked alone, since in `compare` one would hide the other's fault.
    """
    verdict = compare(
        case["expected"], case["answer"], given=case["given"], variables=case["variables"]
    )
    tree = read(case["answer"])
    broken = {
        "wrong verdict": verdict.same is (not case["same"]),
        "the engines disagree": "disagree" in verdict.message,
        "printed wrongly": read(to_latex(tree)) != tree,
    }
    if not case["same"]:
        with suppress(Unsupported):  # Then there is no claim, and the verdict is undecided.
            broken["proved alone"] = prove(*claim_of(case)) is not None
    elif verdict.status == "proved" and search_alone:
        found = search(*claim_of(case), thorough=True, shrink=False)
        broken["refuted alone"] = isinstance(found, Counterexample)
    return str(verdict.status), [name for name, is_broken in broken.items() if is_broken]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--theory", choices=THEORIES, action="append")
    parser.add_argument("--audit", type=float, default=1, help="share of proofs searched in full")
    options = parser.parse_args()
    gc.set_threshold(100_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    seeds = itertools.count(options.seed)
    theories = options.theory or THEORIES
    cases = (case for seed in seeds for theory in theories for case in claims(theory, seed))
    tally, faults, chance = Counter(), 0, random.Random(options.seed)
    try:
        for case in itertools.islice(cases, options.claims):
            try:
                status, broken = examine(case, chance.random() < options.audit)
            except Exception as crash:
                status, broken = "crashed", [repr(crash)]
            tally[f"{case['same']} and {status}"] += 1
            faults += bool(broken)
            if broken:
                print(broken, case, flush=True)
    finally:
        minutes = time.process_time() / 60
        print(f"{tally.total()} claims, {minutes:.1f} CPU minutes, {faults} faults: {dict(tally)}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
