import json
import sys

import numpy as np
import pytest
from scipy import special, stats
from sklearn.metrics.cluster import contingency_matrix

from worked_solutions.cli.app import main
from worked_solutions.digits import CAPTIONS, Digits, answers, figures, load_digits, run_study
from worked_solutions.errors import InputError

# Two patterns, far apart, with a little noise.
KINDS = np.arange(60) % 2
PIXELS = 1.0 * (
    (np.arange(16) % 2 == KINDS[:, None]) ^ (np.random.default_rng(0).random((60, 16)) < 0.05)
)


def two_patterns(labels=KINDS, **options):
    digits = Digits(PIXELS, tuple(map(str, labels)), width=4, top_row_first=True)
    return run_study(digits, components=2, **options)


@pytest.fixture(scope="module")
def uci():
    return run_study(load_digits(), iterations=8)


def test_the_default_digits_are_credited_and_upright(uci):
    assert "Alpaydin and Kaynak" in answers(uci)["data"]
    drawn = figures(uci)
    assert drawn.keys() == CAPTIONS.keys()
    images = drawn["means"].axes[0].images
    six = images[uci.clusters.counts[6].argmax()].get_array()
    assert six[4:].sum() > 1.3 * six[:4].sum()


def test_purity_and_bic_agree_with_their_definitions(uci):
    counts = contingency_matrix(uci.digits.labels, uci.fit.responsibilities.argmax(axis=1))
    assert uci.clusters.purity == pytest.approx(counts.max(axis=0).sum() / 1797)
    (twenty,) = (size for size in uci.sizes if size.components == 20)
    assert twenty.bic == pytest.approx(1299 * np.log(1797) - 2 * uci.fit.log_likelihood[-1])
    assert uci.sizes[-1].held_out < uci.sizes[-1].training - 0.5


def test_the_answers_follow_the_runs(uci):
    hard, easy = answers(uci), answers(two_patterns())
    assert hard["a"].startswith("Not yet")
    assert easy["a"].startswith("Yes")
    assert f"{uci.clusters.purity:.1%}" in hard["b"]
    assert easy["b"].startswith("Yes")
    assert answers(two_patterns(np.arange(60) // 30, iterations=5))["b"].startswith("No.")
    assert hard["c"].startswith("No.")
    assert easy["c"].startswith("Yes")
    assert "it increases" in hard["d"]
    assert "increases as far as *K* = 2," in easy["d"]
    assert easy["e"].startswith("About 2.")


def test_progress_counts_every_fit():
    calls = []
    two_patterns(iterations=1, progress=lambda *call: calls.append(call))
    assert calls == [(done, len(calls)) for done in range(1, len(calls) + 1)]


def test_the_smallest_study_answers_every_part():
    digits = Digits(np.ones((2, 1)), ("a", "a"), width=1, top_row_first=True)
    study = run_study(digits, components=1, iterations=1)
    assert list(answers(study)) == ["data", *"abcde"]
    assert figures(study).keys() == CAPTIONS.keys()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"components": 0}, "from 1 to 200"),
        ({"components": 61}, "too many for 60 images"),
        ({"iterations": 0}, "iterations must be"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        run_study(Digits(PIXELS, None, width=4, top_row_first=True), **options)


@pytest.fixture
def worked_digits(monkeypatch, tmp_path):
    def run(*arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["worked", "digits", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code

    return run


def test_the_command_reports_the_parameters_that_its_likelihood_is_at(
    worked_digits, tmp_path, capsys
):
    np.savetxt(tmp_path / "x.csv", PIXELS, delimiter=",")
    assert worked_digits("x.csv", "--components", "3", "--iterations", "4", "--json") == 0
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    scores = stats.bernoulli.logpmf(PIXELS[:, None], result["means"]).sum(axis=2)
    total = special.logsumexp(scores + np.log(result["weights"]), axis=1).sum()
    assert result["log_likelihood"][3:] == pytest.approx([total])
    assert result["format_version"] == 1
    assert "purity" not in result
    assert "100%" in printed.err
    folder = tmp_path / "out" / "digits"
    assert json.loads((folder / "study.json").read_text()) == result
    assert "![means](means.png)" in (folder / "answers.md").read_text("utf-8")
    assert (folder / "means.png").read_bytes().startswith(b"\x89PNG")


def test_a_bad_file_exits_with_2_and_writes_nothing(worked_digits, tmp_path, capsys):
    (tmp_path / "x.txt").write_text("0 1\n1 2\n")
    assert worked_digits("x.txt") == 2
    assert "x.txt:2: row 2 has '2'" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
