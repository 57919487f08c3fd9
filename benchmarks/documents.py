"""How the time of `worked check` grows with a document's length.

Run `python benchmarks/documents.py`. Every section has its own numbers, so no verdict is reused.
"""

import time

from worked_solutions.documents import check_text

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
    numbers = range(2, sections + 2)
    text = "".join(SECTION.format(k=k, twice=2 * k, square=k * k) for k in numbers)
    start = time.process_time()
    report = check_text(text)
    seconds = time.process_time() - start
    counts = ", ".join(f"{count} {status}" for status, count in report.counts.items() if count)
    print(f"{len(text):>7} characters {seconds:6.2f} s  {counts}")
    return seconds


if __name__ == "__main__":
    measure(1)  # Pays for the imports.
    short, long = measure(10), measure(100)
    print(f"Ten times the length takes {long / short:.1f} times as long.")
