"""Time building both bundled sheets, and verifying 100 variants of one.

python benchmarks/sheets.py
"""

import tempfile

from measuring import timed

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        timed("Both sheets", "build", "--out", folder)
        variants = ["--variants", "100", "--seed", "1", "--print", "none"]
        timed("100 variants", "build", "gaussian-classifiers", *variants, "--out", folder)
