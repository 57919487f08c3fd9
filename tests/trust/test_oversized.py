import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_input_past_a_limit_earns_no_tick_and_fits_under_a_memory_cap():
    command = [sys.executable, "-m", "tests.trust.oversized"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert run.returncode == 0, run.stderr
    outcomes = {name: set(found) for name, found, _ in map(json.loads, run.stdout.splitlines())}
    allowed = {"refused", "unreadable", "undecided", "refuted", "warned"}
    assert len(outcomes) > 40
    assert {name: found for name, found in outcomes.items() if not found or found - allowed} == {}
