"""How the time of `worked check` grows with a document's length.

Run `python benchmarks/documents.py`. Every section has its own numbers, so no verdict is reused.
"""

import time
from itertools import count, islice

from worked_solutions.documents import check_text

ROUNDS = 3
NUMBERS = count(2)
SECTION = r"""
## Model {k}

Let $\sigma > 0$ and write $L(\mu) = \sum_{{i=1}}^n (x_i - {k}\mu)^2 / \sigma^2$. Expanding,

$$\begin{{aligned}}
L(\mu) &= \frac{{1}}{{\sigma^2}} \sum_{{i=1}}^n (x_i^2 - {twice} x_i \mu + {square} \mu^2) \\
&= \frac{{1}}{{\sigma^2}} \left( \sum_{{i=1}}^n x_i^2
  - {twice} n \bar x \mu + {square} n \mu^2 \right)
\end{{aligned}}$$

Setting the derivative to zero,

$$\begin{{aligned}}
-{twice} n \bar x + 2 \cdot {square} n \mu &= 0 \\
\mu &= \bar x / {k}.
\end{{aligned}}$$
"""


def measure(sections: int) -> float:
    numbers = islice(NUMBERS, sections)
    text = "".join(SECTION.format(k=k, twice=2 * k, square=k * k) for k in numbers)
    start = time.process_time()
    report = check_text(text)
    seconds = time.process_time() - start
    counts = ", ".join(f"{steps} {status}" for status, steps in report.counts.items() if steps)
    print(f"{len(text):>7} characters {seconds:6.2f} s  {counts}")
    return seconds


if __name__ == "__main__":
    measure(1)  # Pays for the imports.
    # Taking turns spreads any other load on the machine over both.
    short, long = map(sum, zip(*((measure(10), measure(100)) for _ in range(ROUNDS)), strict=True))
    print(f"Ten times the length takes {long / short:.1f} times as long.")
