import os
import pickle
import subprocess
import sys

from derive.notation import read
from derive.notation.tree import Symbol, map_children, walk

TEXT = r"\sum_{n=1}^N (x_n - \mu)^2"


def test_a_tree_from_another_process_finds_its_equal_in_a_set():
    script = (
        "import pickle, sys; from derive.notation import read; "
        "tree = read(sys.argv[1]); hash(tree); sys.stdout.buffer.write(pickle.dumps(tree))"
    )
    sent = subprocess.check_output(
        [sys.executable, "-c", script, TEXT], env=os.environ | {"PYTHONHASHSEED": "12345"}
    )
    tree = pickle.loads(sent)
    assert tree in {read(TEXT)}
    assert [node.span for node in walk(tree)] == [node.span for node in walk(read(TEXT))]


def test_a_changed_tree_keeps_nothing_that_the_old_one_remembered():
    def renamed(node):
        return Symbol("m") if node == Symbol(r"\mu") else map_children(node, renamed)

    tree, expected = read(TEXT), read(TEXT.replace(r"\mu", "m"))
    assert hash(tree) != hash(expected) and walk(tree) != walk(expected)
    assert hash(renamed(tree)) == hash(expected)
    assert walk(renamed(tree)) == walk(expected)
