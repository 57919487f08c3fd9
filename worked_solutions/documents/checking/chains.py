"""Give each sign of one line its role: a definition, an opening or a continuation."""

from __future__ import annotations

from dataclasses import replace

from derive.notation.tree import COMPARISONS, ZERO, Apply, Chain, Derivative, Symbol, walk
from worked_solutions.documents.checking.blame import weigh
from worked_solutions.documents.checking.definitions import is_name
from worked_solutions.documents.checking.evidence import Standing
from worked_solutions.documents.checking.lines import Term
from worked_solutions.documents.checking.names import is_constant, quantities, shown
from worked_solutions.documents.checking.openings import (
    check_opening,
    names_on_the_right,
    take_as_condition,
)
from worked_solutions.documents.checking.readings import Reading
from worked_solutions.documents.checking.state import ChainState, tree_of
from worked_solutions.documents.checking.wording import Link
from worked_solutions.documents.prose import Cue
from worked_solutions.documents.results import Step

_JUDGED = COMPARISONS | {"approx", "propto"}
_EQUALITIES = ("=", ":=", "=:")


def check_chain(chain: ChainState) -> list[Step]:
    found = []
    for place, sign in enumerate(chain.line.signs):
        link = Link(chain.line, chain.terms[place], sign, chain.terms[place + 1])
        chain.equal_to_head &= sign.operator in _EQUALITIES or (
            not place and sign.operator == "approx"
        )
        found.append(_step(chain, link, place))
        if chain.equal_to_head:
            chain.values.append(link.right)
    if chain.binds_head and chain.head is not None:
        chain.bind(chain.head, chain.values)
    return found


def _step(chain: ChainState, link: Link, place: int) -> Step:
    operator = link.sign.operator
    if chain.tools.directives.silences(link.sign.start):
        chain.binds_head |= not place and is_name(chain.head)
        return chain.wording.plain(link, "assumed", "A comment silences it.")
    if operator not in _JUDGED and operator not in _EQUALITIES:
        return _stated(chain, link)
    if link.right.error:
        chain.binds_head |= not place and is_name(chain.head)
        return chain.wording.unreadable(link, link.right)
    if link.left.error:
        earlier = _readable_before(chain, place)
        if earlier is None:
            unread = chain.wording.plain(link, "undecided", "The side before it was not read.")
            return unread if place else chain.wording.unreadable(link, link.left)
        link = replace(link, left=earlier)
    if operator in (":=", "=:"):
        return _definition(chain, link, place)
    if place == 0 or (is_constant(tree_of(link.left)) and quantities(tree_of(link.right))):
        return check_opening(chain, link, place)
    return _continuation(chain, link, place)


def _readable_before(chain: ChainState, place: int) -> Term | None:
    for earlier in range(place - 1, -1, -1):
        if chain.line.signs[earlier].operator != "=":
            break
        if chain.terms[earlier].tree is not None:
            return chain.terms[earlier]
    return None


def _stated(chain: ChainState, link: Link) -> Step:
    """A law may be restated, as in `X ~ N(a, b) ~ N(c, d)`; the rest is taken as it stands."""
    left, right = link.left.tree, link.right.tree
    if link.sign.operator == "~" and isinstance(left, Apply) and isinstance(right, Apply):
        finding = chain.tools.trial.by_parts(Reading(left, "=", right), chain.reader)
        if finding:
            return chain.wording.confirmed(link, finding)
        return chain.wording.plain(link, "undecided", "The two laws were not shown to agree.")
    return chain.wording.plain(link, "assumed", "It is taken as stated.")


def _definition(chain: ChainState, link: Link, place: int) -> Step:
    name, value = link.left, link.right
    if link.sign.operator == "=:" or (not is_name(name.tree) and isinstance(value.tree, Symbol)):
        name, value = value, name
    if name is chain.terms[0]:
        chain.binds_head, chain.anchor = True, value
    else:
        chain.bind(tree_of(name), [value])
    return chain.wording.plain(link, "assumed", f"It defines {shown(tree_of(name))}.")


def _continuation(chain: ChainState, link: Link, place: int) -> Step:
    left, right, operator = tree_of(link.left), tree_of(link.right), link.sign.operator
    finding = chain.judge(left, operator, right)
    after_slip = any(link.left is term for term in chain.spoilt)
    if finding.holds:
        if after_slip:
            chain.spoilt.append(link.right)
        chain.anchor = chain.anchor if after_slip else link.right
        return chain.wording.confirmed(link, finding)
    if after_slip and chain.anchor:
        return _after_slip(chain, replace(link, left=chain.anchor), chain.anchor)
    if operator == "=" and is_name(left) and not chain.is_defined(left):
        chain.bind(left, [link.right])
        chain.anchor = link.right
        return chain.wording.plain(link, "assumed", f"It says what {shown(left)} is.")
    if step := names_on_the_right(chain, link):
        return step
    outcome = weigh(chain, link, place, finding, Standing.CONTINUATION, None)
    if isinstance(outcome, Step):
        return outcome
    if (
        is_constant(right)
        and _is_set_to_a_value(chain)
        and (outcome.condition or not finding.fails)
    ):
        chain.equal_to_head = False
        take_as_condition(chain, link, Chain((left, right), (operator,)), defines=False)
        return chain.wording.plain(link, "assumed", "It is taken as a condition.")
    return chain.wording.plain(link, "undecided", outcome.message, outcome.needs)


def _is_set_to_a_value(chain: ChainState) -> bool:
    """Whether a closing `= 0` begins an equation to solve."""
    slope = any(
        isinstance(n, Derivative) or getattr(n, "primes", 0) for n in walk(chain.head or ZERO)
    )
    solved = bool(chain.later and chain.later[0].statement.link)
    return slope or solved or Cue.CONDITION in chain.line.cues


def _after_slip(chain: ChainState, link: Link, good: Term) -> Step:
    """One slip is one finding: carry on from the last good side."""
    finding = chain.judge(tree_of(good), link.sign.operator, tree_of(link.right))
    if finding.holds:
        chain.anchor = link.right
        return chain.wording.confirmed(
            link, finding, f"It agrees with {chain.wording.line_of(good.span)}."
        )
    chain.spoilt.append(link.right)
    return chain.wording.plain(link, "undecided", "It comes after a wrong step; mend that first.")
