"""Split a run of letters into names and functions: `2musigma`, `sinx`, `xbar`, `bx`."""

from __future__ import annotations

import re

from derive.notation.errors import NotationError
from derive.notation.lexicon import FUNCTIONS, KEYWORDS, LAWS, NAME_WORDS, PROPERTY_WORDS
from derive.notation.token import Token
from derive.notation.vocabulary import Vocabulary

# Only these are looked for inside a longer run: `tr` in `atr` is more likely three letters.
_EMBEDDED = {*NAME_WORDS, "ln", "log", "exp", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh"}
_EMBEDDED = (_EMBEDDED | {"det", "sum", "Var", "Cov", "arcsin", "arccos", "arctan"}) - {
    "ell",
    "eps",
}
_LONGEST_FIRST = re.compile("|".join([*sorted(_EMBEDDED, key=len, reverse=True), "."]))
_ACCENTED = re.compile(r"(\w+?)(hat|bar|tilde)")
_ENGLISH = frozenset({"yes", "no", "the", "idk", "none", "true", "one", "two", "six", "ten", "lg"})
_ENGLISH |= {"hat", "bar", "tilde"}
_ACRONYMS = frozenset(
    {"RSS", "SSE", "SSR", "TSS", "SST", "SSB", "SSW", "ESS", "MSE", "MSB", "MSW", "MSR", "MAE"}
    | {"SSTO", "SSTR", "SSA", "MST", "MSA", "SSReg", "SSRes", "SSTot", "MSReg", "MSRes"}
    | {"RMSE", "ELBO", "NLL", "BIC", "AIC", "TP", "FP", "TN", "FN", "TPR", "FPR", "TNR", "FNR"}
)
_ACRONYMS_BEFORE = {"(": ("KL", "LL", "SE"), "[": ("KL", "LL", "SE"), "_": ("SS", "MS")}
_LONGEST_PRODUCT = 3
# Away from a bracket, these are as likely to be two factors.
_ALSO_PRODUCTS = frozenset({"Pr", "tr", "Tr", "sd", "SD", "Ln", "LN"})


def upright(word: str) -> str:
    return word if len(word) == 1 else f"\\mathrm{{{word}}}"


def whole_word(word: str, start: int, end: int) -> Token | None:
    """The token for a word that has a meaning of its own."""
    if word in NAME_WORDS:
        return Token("name", NAME_WORDS[word], start, end)
    if word in FUNCTIONS:
        return Token("function", FUNCTIONS[word], start, end)
    if word in KEYWORDS:
        return Token("sign", KEYWORDS[word], start, end)
    if word in PROPERTY_WORDS:
        return Token("words", word, start, end)
    if word in ("Pr", "Prob"):
        return Token("name", "P", start, end)
    if word in ("const", "Const", "cst"):
        return Token("name", upright("const"), start, end)
    return None


def split_letters(run: str, start: int, following: str, vocabulary: Vocabulary) -> list[Token]:
    """`following` is the character after the run."""
    end = start + len(run)
    if len(run) == 1:
        return [Token("name", run, start, end, typed=True)]
    run = _recased(run, following, vocabulary)
    known = upright(run)
    if vocabulary.knows(known) or (run in LAWS and run not in NAME_WORDS and following == "("):
        return [Token("name", known, start, end, typed=True)]
    token = whole_word(run, start, end)
    if run in _ALSO_PRODUCTS and following not in ("(", "[", "\\"):
        operand_follows = following == " " and token is not None and token.kind == "function"
        if not operand_follows or all(map(vocabulary.knows, run)):
            return _letters(run, start)
    if not (token and token.kind == "function" and following in ("(", "[")):
        if pieces := _known_subscript(run, start, vocabulary):
            return pieces
        if _spells_known_factors(run, token, vocabulary):
            return _letters(run, start)
    if token:
        token.typed = True
        return [token]
    if (match := _ACCENTED.fullmatch(run)) and (base := _name(match[1])):
        return [Token("name", f"\\{match[2]}{{{base}}}", start, end, typed=True)]
    if run.endswith("star") and (base := _name(run.removesuffix("star"))):
        return [Token("name", f"{base}^{{*}}", start, end, typed=True)]
    if _is_acronym(run, following, vocabulary):
        return [Token("name", known, start, end, typed=True)]
    return _pieces(run, start, following, vocabulary)


def _recased(run: str, following: str, vocabulary: Vocabulary) -> str:
    """Spreadsheets and computer algebra write EXP(x), Sin[x] and Pi."""
    if run in LAWS or any(map(vocabulary.knows, run)):
        return run
    is_call = run.lower() in FUNCTIONS and len(run) > 2 and following in ("(", "[")
    is_pi = run in ("Pi", "PI") and not vocabulary.knows("\\Pi")
    return run.lower() if is_call or is_pi else run


def _name(word: str) -> str | None:
    return word if len(word) == 1 else NAME_WORDS.get(word)


def _letters(run: str, start: int) -> list[Token]:
    return [Token("name", c, start + at, start + at + 1, typed=True) for at, c in enumerate(run)]


def _spells_known_factors(run: str, token: Token | None, vocabulary: Vocabulary) -> bool:
    """`nu` is n times u in a question that has both and no ν. `pi` is always π."""
    if token and (token.kind != "name" or run == "pi" or vocabulary.knows(token.text)):
        return False
    return all(vocabulary.knows(letter) for letter in run)


def _is_acronym(run: str, following: str, vocabulary: Vocabulary) -> bool:
    if not run[:2].isupper() or any(vocabulary.knows(letter) for letter in run):
        return False
    return run in _ACRONYMS or run in _ACRONYMS_BEFORE.get(following, ())


def _known_subscript(run: str, start: int, vocabulary: Vocabulary) -> list[Token] | None:
    """`sigmaA` and `xn` for the question's σ_A and x_n, unless they also make a product."""
    if (whole := NAME_WORDS.get(run)) and (run == "pi" or vocabulary.knows(whole)):
        return None
    for cut in range(1, len(run)):
        base = _name(run[:cut])
        if base and (
            tokens := with_known_subscript(base, run[cut:], start, start + cut, vocabulary)
        ):
            return tokens
    return None


def with_known_subscript(
    base: str, label: str, start: int, at: int, vocabulary: Vocabulary
) -> list[Token] | None:
    if (base, label) not in vocabulary.subscripted or (base, 0) in vocabulary.values:
        return None
    end = at + len(label)
    return [
        Token("name", base, start, at, typed=True),
        Token("sign", "_", at, at),
        Token("sign", "{", at, at),
        *_letters(label, at),
        Token("sign", "}", end, end),
    ]


def _pieces(run: str, start: int, following: str, vocabulary: Vocabulary) -> list[Token]:
    pieces = []
    for match in _LONGEST_FIRST.finditer(run):
        at, end = start + match.start(), start + match.end()
        piece = whole_word(match[0], at, end) or Token("name", match[0], at, end)
        piece.typed = True
        pieces.append(piece)
    strangers = [p for p in pieces if len(p.text) == 1 and not vocabulary.knows(p.text)]
    wordlike = run[1:].islower() and any(vowel in run.lower() for vowel in "aeiou")
    alphabetical = list(run) == sorted(set(run))
    # In `mean(x)`, letters that the question lacks spell a function.
    is_called = following in ("(", "[") and len(pieces) == len(run) > 2 and bool(vocabulary.values)
    is_word = wordlike and len(strangers) > (1 if is_called else _LONGEST_PRODUCT)
    # So do those run together with a function: cumsum(x) and logaddexp(a, b).
    if following in ("(", "[") and len(strangers) > 2 and any(p.kind == "function" for p in pieces):
        is_word = is_called = True
    if run.lower() in _ENGLISH or (is_word and (is_called or not alphabetical)):
        return [Token("words", run, start, start + len(run))]
    return pieces


def joined_extrema(tokens: list[Token]) -> list[Token]:
    """`arg` before `max` or `min`, in whatever fonts, is one operator."""
    done: list[Token] = []
    for token in tokens:
        if token.kind == "function" and token.text in ("max", "min"):
            for spelled in ([upright("arg")], ["a", "r", "g"]):
                if [each.text for each in done[-len(spelled) :]] == spelled:
                    first = done[-len(spelled)]
                    done[-len(spelled) :] = [
                        Token("function", f"arg{token.text}", first.start, token.end, first.gap)
                    ]
                    break
            else:
                done.append(token)
        else:
            done.append(token)
    return done


def unknown_word(token: Token) -> NotationError:
    return NotationError(
        f"'{token.text}' is not a name or function that I know; for a product, put * between "
        "the letters",
        token.span,
    )
