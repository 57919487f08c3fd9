"""A step that needs capitals to commute earns no tick where they may be matrices."""

from __future__ import annotations

from dataclasses import replace

from derive.notation.tree import Chain, Derivative, Node, Pow, Symbol, Words, every, number
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Example, Guard
from worked_solutions.documents.conventions.subjects import random_letters, shapes_in
from worked_solutions.documents.names import is_matrix_letter, name_of, only_in, sizes, symbols
from worked_solutions.documents.readings import Reading

_FOR_NUMBERS = "it holds for numbers, but not for matrices"
_MATRIX_LETTERS = ("W", r"\Sigma", r"\Lambda")


def _objection(attempt: Attempt, scene: Scene) -> str | None:
    reading = attempt.reading
    if attempt.holds and _is_a_slope_of_numbers_only(reading, scene):
        return _FOR_NUMBERS
    if not attempt.holds or sum(map(is_matrix_letter, reading.names)) < 2:
        return None
    counts = sizes(reading.left, reading.right)
    capitals = [name for name in reading.names if is_matrix_letter(name) and name not in counts]
    inverted = (n.base for n in reading.nodes() if isinstance(n, Pow) and n.exponent == number(-1))
    is_hinted = "matrices" in scene.knowledge.named or any(
        name.name in _MATRIX_LETTERS for name in capitals
    )
    if len(capitals) < 2 or not (is_hinted or only_in(capitals, symbols(*inverted)) != capitals):
        return None
    bold = symbols(*(node for node in reading.nodes() if isinstance(node, Symbol) and node.bold))
    if not (unknown := only_in(capitals, [*bold, *reading.declared])):
        return None
    context = scene.judge.context(reading)
    numbers = only_in(unknown, symbols(*shapes_in(context)))
    numbers = [name for name in symbols(*numbers) if name.name not in random_letters(context)]

    def emboldened(node: Node) -> Node | None:
        is_number = isinstance(node, Symbol) and name_of(node) in numbers
        return replace(node, bold=True) if is_number and isinstance(node, Symbol) else None

    example = numbers and scene.judge.verdict(reading.with_sides(emboldened)).counterexample
    return _FOR_NUMBERS if example and example.point else None


def _is_a_slope_of_numbers_only(reading: Reading, scene: Scene) -> bool:
    """With z := W x, the slope by W needs a transpose, unless W is a number."""
    weights = Symbol("W")
    is_varied = any(each.variable == weights for each in every(Derivative, reading.left))
    if not (is_varied and reading.unstated) or weights in (
        *reading.declared,
        *_shaped(reading, scene),
    ):
        return False
    as_a_matrix = reading.assuming([Chain((weights, Words("is a matrix")), ("is",))])
    return not scene.judge.verdict(as_a_matrix).same


def _shaped(reading: Reading, scene: Scene) -> list[Symbol]:
    return symbols(*shapes_in(scene.judge.context(reading)))


CONVENTION = Guard(
    id="capitals-may-be-matrices",
    rule="Where the text hints at matrices, a step that needs capitals to commute is undecided. "
    "So is a slope by W that holds only for a number.",
    applies=Example(r"$$y = W_2 (W_1 x) = W_1 W_2 x$$", "undecided"),
    does_not_apply=Example(r"$$y = B (A x) = A B x$$", "confirmed"),
    objection=_objection,
)
