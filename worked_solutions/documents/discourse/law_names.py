"""The law that a passage is about, where only its words name it."""

from __future__ import annotations

import re

_NAMES = {
    "normal": r"normal(?:ly)?(?! equation| vector| form)|gaussian",
    "bernoulli": r"bernoulli",
    "binomial": r"binomial(?! coeff| theorem| expansion)",
    "poisson": r"poisson",
    "geometric": r"geometric(?! series| mean)",
    "exponential": r"exponential(?:ly)?(?! famil| function)",
    "gamma": r"gamma(?! function)",
    "beta": r"beta(?! function)",
    "laplace": r"laplace(?! approx| transform| smooth)|laplacian",
}
_PATTERNS = {law: re.compile(rf"\b(?:{words})\b", re.I) for law, words in _NAMES.items()}
# These make it a relative of the law, or only a multiple of its density.
_ANOTHER = re.compile(
    r"\b(?:half|truncat\w+|log|inverse|negative|un-?normali\w+|proportional|up to|mixture|kernel"
    r"|skew\w*|folded|shifted|generali[sz]ed|inflated|double|compound|complex)\b",
    re.I,
)
# Which name plays which part is not read, and a density with the parts swapped is another law's.
GIVES_A_ROLE = re.compile(
    r"\b(?:mean|expect\w+|variance|deviation|precision|rate|scale|shape|location|probability"
    r"|parameters?)(?: \w+){0,2} ⟦",
    re.I,
)


def laws_named_by(*texts: str) -> tuple[str, ...]:
    """Those of the first text that names any. Beside stated parameters, only the normal."""
    for words in texts:
        if named := tuple(law for law, pattern in _PATTERNS.items() if pattern.search(words)):
            if any(map(GIVES_A_ROLE.search, texts)):
                named = tuple(law for law in named if law == "normal")
            return () if _ANOTHER.search(words.replace("non-negative", "")) else named
    return ()
