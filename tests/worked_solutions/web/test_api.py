import json
import shlex
from dataclasses import replace

import pytest

from tests.docs.manual import block
from worked_solutions.web.limits import MAX_BODY_BYTES, Limits

COMPARE, CHECK = "/api/v1/compare", "/api/v1/check"


def test_compare_gives_the_verdict_with_its_counterexample_and_slip(site):
    reply = site.post(COMPARE, json={"expected": "a - b", "answer": "a + b", "hint": True}).json()
    example = reply.pop("counterexample")
    a, b = (int(example["point"][name]) for name in "ab")
    assert (int(example["left"]), int(example["right"])) == (a - b, a + b)
    assert reply.pop("message")
    assert reply == {
        "status": "refuted",
        "same": False,
        "conditions": [],
        "readings": ["a + b"],
        "slip": {"kind": "sign", "repaired": "a - b"},
    }


@pytest.mark.parametrize(
    ("expected", "answer", "options"),
    [
        ("sqrt(s^2)", "s", {"given": ["s > 0"]}),
        ("x", "c + x", {"up_to": "constant", "variables": ["x"]}),
        ("5/2", "2,5", {"decimal": ","}),
    ],
)
def test_compare_takes_each_option(site, expected, answer, options):
    pair = {"expected": expected, "answer": answer}
    assert not site.post(COMPARE, json=pair).json()["same"]
    assert site.post(COMPARE, json=pair | options).json()["same"]


@pytest.mark.parametrize(
    "text",
    [
        "(a + b)^2\n= (a + b)(a + b)\n= a^2 - 2ab + b^2",
        "$$(a + b)^2\n= (a + b)(a + b)\n= a^2 - 2ab + b^2$$",
    ],
)
def test_check_names_the_line_to_mend(site, text):
    steps = site.post(CHECK, json={"text": text}).json()["steps"]
    assert [(step["line"], step["status"]) for step in steps] == [(2, "proved"), (3, "refuted")]
    assert steps[1]["slip"]["kind"] == "sign"


def test_check_opens_no_file(site, tmp_path):
    (tmp_path / "private.tex").write_text("$$1 + 1 = 3$$")
    text = rf"\begin{{document}}\input{{{tmp_path}/private.tex}} $2 + 2 = 4$\end{{document}}"
    steps = site.post(CHECK, json={"text": text}).json()["steps"]
    assert [step["status"] for step in steps] == ["proved"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        (COMPARE, {"expected": "x"}, "answer: Field required"),
        (COMPARE, {"expected": "x", "answer": "x", "upto": "scale"}, "upto"),
        (COMPARE, {"expected": "x", "answer": "x" * 10_001}, "10000 characters"),
        (COMPARE, {"expected": "(x", "answer": "x"}, "the expected answer"),
        (COMPARE, {"expected": "x", "answer": "x", "given": ["x > 0"] * 51}, "at most 50"),
        (COMPARE, ["x", "x"], "JSON object"),
        (CHECK, {"text": "x" * 50_001}, "50000 characters"),
        (CHECK, {"text": "x = x", "given": ["x >"]}, "x >"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(site, path, body, cause):
    reply = site.post(path, json=body)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [b"{", b"", rb'{"text": "\ud800"}', rb'{"\ud800": 1}', b"\xff\xfe\xfd", b"[" * 100_000],
    ids=["cut short", "empty", "half a character", "in a name", "not text", "deep"],
)
def test_a_body_that_is_not_json_is_refused(site, body):
    reply = site.post(CHECK, content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == 422
    assert reply.json()["detail"]


@pytest.mark.parametrize("sent", [bytes, lambda body: iter([body])], ids=["whole", "chunked"])
def test_a_large_request_is_refused(site, sent):
    reply = site.post(CHECK, content=sent(b" " * (MAX_BODY_BYTES + 1)))
    assert (reply.status_code, reply.json()) == (
        413,
        {"detail": "The request is larger than 256 KiB."},
    )


def test_a_full_queue_says_when_to_come_back(running, editions):
    with running(editions, Limits(workers=1, per_lane=0)) as site:
        reply = site.post(CHECK, json={"text": "x = x"})
    assert (reply.status_code, reply.headers["Retry-After"]) == (429, "2")


def test_too_much_work_is_refused_and_the_next_request_is_served(running, editions):
    text = "\n= ".join(f"(x + {k})^9 (x - y)^9" for k in range(1500))
    limits = replace(Limits(), workers=1, quick_seconds=60, patient_seconds=0.01)
    with running(editions, limits) as site:
        refused = site.post(CHECK, json={"text": text})
        pair = {"expected": "2x", "answer": "x + x"}
        served = site.post(COMPARE, json=pair, headers={"X-Worked-Client": "another"})
    assert refused.status_code == 422
    assert "more time" in refused.json()["detail"]
    assert served.json()["status"] == "proved"


def test_the_description_holds_version_1_and_nothing_else(site):
    description = site.get("/api/v1/openapi.json").json()
    assert set(description["paths"]) == {COMPARE, CHECK}
    assert set(description["paths"][CHECK]["post"]["responses"]) == {"200", "413", "422", "429"}
    schemas = description["components"]["schemas"].items()
    assert {name: " ".join(schema.get("properties", ())) for name, schema in schemas} == {
        "CompareRequest": "expected answer given variables up_to decimal hint",
        "Comparison": "status same message conditions readings counterexample slip",
        "CheckRequest": "text given",
        "Checked": "steps warnings",
        "CheckedStep": "line column status message counterexample slip needs",
        "Witness": "point left right",
        "Mend": "kind repaired",
        "Refusal": "detail",
        "Status": "",
    }


def test_the_manuals_requests(site):
    requests = [shlex.split(line)[3::2] for line in block("serving.md", "curl").splitlines()]
    compared, checked = (
        site.post(url.removeprefix("localhost:8000"), json=json.loads(body)).json()
        for url, body in requests
    )
    assert compared["slip"]["kind"] == "sign"
    assert [step["status"] for step in checked["steps"]] == ["proved"]
