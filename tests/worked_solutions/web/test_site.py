import re
import shutil
import signal
import subprocess
import sys

import httpx
import pytest

from worked_solutions.cli.commands import serve
from worked_solutions.errors import InputError
from worked_solutions.sheets import load_variant
from worked_solutions.web.editions import load_editions
from worked_solutions.web.serving import listen


def test_the_sheet_is_served_with_its_figure_and_without_its_solutions(site):
    page = site.get("/?utm_source=mail")
    assert "<h1>Slopes &amp; &lt;signs&gt;</h1>" in page.text
    assert "<math" in page.text
    assert '<img alt="A line."' in page.text
    assert page.text.count("<textarea") == 5
    assert "10207" not in page.text
    assert "secret" not in page.text
    assert "script-src 'self';" in page.headers["Content-Security-Policy"]
    assert site.get("/solutions").status_code == 404
    assert site.get("/solutions?variant=7").status_code == 404


def test_solutions_are_served_when_released(running, quiz, tmp_path):
    other = shutil.copytree(quiz, tmp_path / "other")
    with running(load_editions([quiz, other], solutions=True)) as site:
        assert "The secret is" in site.get("/solutions").text
        assert "Variant 7" in (solved := site.get("/solutions?variant=7").text)
        assert "The secret is" in solved
        assert "10207" in site.post("/ui/mark", json={"id": "slope", "texts": {}}).text
        second = site.get("/?sheet=other").text
    assert 'href="solutions?sheet=other"' in second
    assert 'data-sheet="other"' in second


def test_a_variant_is_marked_against_its_own_key(site, quiz):
    request = {"id": "slope", "texts": {"slope": load_variant(quiz, 7).answers["slope"].expected}}
    assert site.post("/ui/mark", json=request | {"variant": "7"}).json()["outcome"] == "right"
    assert site.post("/ui/mark", json=request).json()["outcome"] == "wrong"


def test_a_variants_name_stays_text(site):
    page = site.get("/", params={"variant": '"><script>$body'}).text
    assert "Variant &quot;&gt;&lt;script&gt;$body" in page
    assert "<script>" not in page


def test_what_is_not_there_is_refused_in_words(site):
    page = site.get("/?sheet=../quiz", headers={"Accept": "text/html"})
    assert (page.status_code, "<h1>There is no such sheet" in page.text) == (404, True)
    assert site.post("/ui/mark", json={"id": "gone", "texts": {}}).status_code == 404
    assert site.get("/static/%2e%2e/editions.py").status_code == 404


def test_a_sheet_with_a_wrong_key_is_not_served(quiz, tmp_path):
    file = shutil.copytree(quiz, tmp_path / "quiz") / "sheet.md"
    file.write_text(file.read_text().replace("expect: <<product>> - x", "expect: <<product>> + x"))
    with pytest.raises(InputError, match="refuted: answer slope"):
        load_editions([file])


def test_a_port_in_use_is_reported():
    with listen("127.0.0.1", 0) as taken, pytest.raises(InputError, match="another --port"):
        serve.command(port=taken.getsockname()[1])


def test_without_the_extra_the_command_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    with pytest.raises(InputError, match=r"pip install '\.\[web\]'"):
        serve.command()


@pytest.mark.skipif(sys.platform == "win32", reason="It sends SIGINT")
def test_the_command_serves_on_loopback_until_it_is_interrupted(quiz):
    command = [sys.executable, "-m", "worked_solutions", "serve", quiz, "--port=0", "--set=a=31"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            page = httpx.get(address, trust_env=False, timeout=60).text
        finally:
            process.send_signal(signal.SIGINT)
    assert "<mn>31</mn>" in page
    assert process.returncode == 0
