import pytest

from worked_solutions.sheets import load_sheet


@pytest.fixture(scope="session")
def answers():
    return load_sheet("gaussian-classifiers").answers
