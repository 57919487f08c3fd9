"""Math-Verify's side of benchmarks/compare.py: a pair a line in, a result a line out, as JSON."""

import json
import logging
import sys
import time

from math_verify import parse, verify

SECONDS_ALLOWED = 2


def judged(expected: str, answer: str) -> dict[str, object]:
    wall, cpu = time.perf_counter(), time.process_time()
    sides = [parse(f"${text}$", parsing_timeout=SECONDS_ALLOWED) for text in (expected, answer)]
    same = verify(*sides, timeout_seconds=SECONDS_ALLOWED)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    # What it cannot parse, it hands back as text.
    read = all(any(not isinstance(value, str) for value in side) for side in sides)
    return {"same": same if read else None, "wall": wall, "cpu": cpu}


if __name__ == "__main__":
    logging.disable()
    for line in sys.stdin:
        print(json.dumps(judged(*json.loads(line))), flush=True)
