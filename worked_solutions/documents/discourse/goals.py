"""What a theorem or a "show that" concludes. It is judged after its proof, and never used in it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derive.notation.tree import Node, Span
from worked_solutions.documents.discourse.lines import Line
from worked_solutions.documents.discourse.prose import Prose
from worked_solutions.documents.names import is_function_head, is_probability, symbols

_KINDS = r"theorem|thm|lemma|lem|proposition|prop|prp|corollary|cor|claim"
_LINE_START = r"^[ \t>*_#]*"
_THEOREM = re.compile(
    rf"\\begin\{{(?P<environment>(?:{_KINDS})\*?)\}}|{_LINE_START}(?:Theorem|Lemma|Proposition"
    rf"|Corollary|Claim)\b|^:::+ *\{{[#.](?:{_KINDS})\b|\{{prf:(?:{_KINDS})\}}",
    re.M,
)
_SHOW = re.compile(
    r"(?:\b(?:Show|Prove|Verify|Deduce)|\b(?:[Hh]ence|and|[Ww]e (?:will|shall|now|must)"
    r"|(?:want|need|wish|have|aim is|goal is) to) (?:show|prove)|\b[Ww]e claim)(?: that|:)"
)
_SHOWN = re.compile(r"\b[Ww]e have (?:shown|proved) that")
_PROOF = re.compile(
    rf"\\begin\{{(?P<environment>proof|solution\w*|sol|answer)\*?\}}|(?:{_LINE_START}|\\\w+\{{)"
    r"(?:Proof|Solution|Answer)\b|^:::+ *\{\.(?:proof|solution)|\{prf:proof\}"
    r"|\bTo (?:see|prove|show) (?:this|it|why)",
    re.M,
)
_SUPPOSES = re.compile(
    r"(?P<concludes>\b(?:then|(?:show|prove|verify|deduce|claim) that)\b)"
    r"|\b(?:let|suppose|assume|consider|if|define)\b|(?:^|[.:] )given\b",
    re.I,
)
# "Given A, the B is .." has no "then".
_CLOSES = re.compile(r"[.: ]*(?:given|if)\b[^.]*[,¶] (?:the|we)\b", re.I)
# After a formula, these show that the sentence goes on to say what is to be shown of it.
PREDICATE = r"(?:is|are|has|have|solves|satisfies|obeys|equals|follows a)\b(?! true)"
_VERB = re.compile(rf"(?:, (?:⟦\d+⟧, )?)?{PREDICATE}|and ⟦\d+⟧ (?:are|have)\b(?! true)")
_EXPLAINS = re.compile(
    r"^\W*(?:where|with|for|in which|and where)\b"
    r"|\b(?:where|with|for(?: all| every| any| each)?|when|from|satisfying)\W*$"
)


class _Claimed(NamedTuple):
    statement: Span
    proof: Span


def conclusions(lines: Sequence[Line], prose: Prose) -> dict[Line, int | None]:
    """Each, with the offset at which its proof ends if it is a goal that formulas work towards."""
    starts = [line.start for line in lines]

    def within(span: Span) -> Sequence[Line]:
        return lines[bisect_left(starts, span[0]) : bisect_left(starts, span[1])]

    found: dict[Line, int | None] = {}
    for statement, proof in _claims(prose):
        proving = within(proof)
        heads = {line.terms[0].tree for line in proving}
        for line in within(statement):
            # A name that the proof never takes up is one that the statement defines.
            head = line.terms[0].tree
            defines = _is_a_new_name(head) and line.signs[0].operator != "~" and head not in heads
            if _is_concluded(line, prose.words(statement[0], line.formula.outer[0]), prose):
                found[line] = proof[1] if proving and not defines else found.get(line)
    return found


def _is_a_new_name(head: Node | None) -> bool:
    return head is not None and (
        symbols(head) == [head] or is_function_head(head) or is_probability(head)
    )


def _is_spoken_of(line: Line, prose: Prose) -> bool:
    """In "show that π = .. is stationary", the relation only says what π is."""
    return not line.formula.display and bool(_VERB.match(prose.follow_up(line.formula)))


def _is_concluded(line: Line, words: str, prose: Prose) -> bool:
    last = [*_SUPPOSES.finditer(words)][-1:]
    is_supposed = last and not last[0]["concludes"] and not _CLOSES.match(words, last[0].start())
    if is_supposed or line.statement.beside or _is_spoken_of(line, prose):
        return False
    is_relation = line.signs[0].operator in ("=", "<=", ">=", "<", ">", "~", "propto", "approx")
    return is_relation and not _EXPLAINS.search(line.statement.words or line.lead_in)


def _claims(prose: Prose) -> Iterator[_Claimed]:
    text = prose.text
    openers = sorted([*_THEOREM.finditer(text), *_SHOW.finditer(text)], key=re.Match.start)
    theorems = [each.start() for each in openers if each.re is _THEOREM]
    everything, proofs = [each.start() for each in openers], [*_PROOF.finditer(text)]
    proof_starts = [each.start() for each in proofs]

    def following(offsets: Sequence[int], offset: int) -> int:
        place = bisect_left(offsets, offset)
        return offsets[place] if place < len(offsets) else len(text)

    for opener in _SHOWN.finditer(text):
        stop = prose.sentence_end(opener.end())
        yield _Claimed((opener.start(), stop), (stop, stop))
    for opener in openers:
        is_theorem = opener.re is _THEOREM
        section_end = prose.section_end(prose.section(opener.end()))
        limit = min(following(theorems, opener.end()), section_end)
        place = bisect_left(proof_starts, opener.end())
        # "Proof" may itself be the next heading.
        marked = next((p for p in proofs[place : place + 1] if p.start() <= limit), None)
        end = _end_of(opener, text) if is_theorem else prose.sentence_end(opener.end())
        end = min(end or limit, marked.start() if marked else limit)
        if marked:
            rivals = following(theorems if is_theorem else everything, marked.end())
            last = min(rivals, prose.section_end(prose.section(marked.end())))
            yield _Claimed((opener.start(), end), (marked.end(), _end_of(marked, text) or last))
        elif not is_theorem:
            yield _Claimed((opener.start(), end), (end, min(following(everything, end), limit)))


def _end_of(opener: re.Match[str], text: str) -> int | None:
    name = opener["environment"]
    end = text.find(rf"\end{{{name}", opener.end()) if name else -1
    return None if end < 0 else end
