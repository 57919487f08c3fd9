import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "em"
REFERENCE = (EXAMPLE / "reference.py").read_text("utf-8")
NO_LOG_SUM_EXP = """
def logsumexp(scores, **axes):
    return np.log(np.exp(scores).sum(**axes))
"""
NO_SMOOTHING = """
def m_step(x, q):
    return q.mean(axis=0), q.T @ x / q.sum(axis=0)[:, np.newaxis]
"""


@pytest.mark.parametrize(
    ("fault", "failing"),
    [
        ("", set()),
        (NO_LOG_SUM_EXP, {"test_long_rows_need_log_sum_exp"}),
        (NO_SMOOTHING, {"test_m_step", "test_unseen_events_need_smoothing"}),
    ],
    ids=["reference", "no log-sum-exp", "no smoothing"],
)
def test_each_fault_fails_only_its_own_tests(tmp_path, fault, failing):
    submission = tmp_path / "submission.py"
    submission.write_text(REFERENCE + fault, "utf-8")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", EXAMPLE, "-p", "no:cacheprovider", "--tb=line"],
        env=os.environ | {"EM_SUBMISSION": str(submission), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert set(re.findall(r"^FAILED \S*::(\w+)", run.stdout, re.M)) == failing, run.stdout
    assert f"{5 - len(failing)} passed" in run.stdout
