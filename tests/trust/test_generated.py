import random

import pytest

from tests.trust.generated import BRANCHES, THEORIES, claims, equal_pair, examine
from tests.trust.terms import WORLDS, distance


# Terms of a sum, integrands and random variables have a value only inside their binders.
@pytest.mark.parametrize("sort", [sort for sort in BRANCHES if sort not in "kgr"])
def test_the_rules_are_valid(sort):
    for seed in range(40):
        pair = equal_pair(sort, 1, random.Random(seed))
        assert not any(distance(*pair, world) > 1e-6 for world in WORLDS), pair


@pytest.mark.parametrize("theory", THEORIES)
def test_no_verdict_is_wrong_and_each_engine_is_right_alone(theory):
    results = [(case, *examine(case)) for seed in range(6) for case in claims(theory, seed)]
    assert [(case, broken) for case, _, broken in results if broken] == []
    assert {"proved", "refuted"} <= {status for _, status, _ in results}
