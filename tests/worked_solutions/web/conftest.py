import threading
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from worked_solutions.web.app import create_app
from worked_solutions.web.editions import load_editions
from worked_solutions.web.limits import Limits
from worked_solutions.web.serving import Server, listen

# No test may depend on how busy the machine is.
UNHURRIED = Limits(workers=2, quick_seconds=60, patient_seconds=60, niceness=0)


@contextmanager
def _running(editions, limits=UNHURRIED):
    address = Future()
    server = Server(create_app(editions, limits), address.set_result)
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            url = address.result(timeout=120)
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def running():
    """Serves editions on a free loopback port, and gives a client for them."""
    return _running


@pytest.fixture(scope="session")
def quiz():
    """A small sheet whose keys all hold 10207, which its questions do not."""
    return Path(__file__).with_name("quiz")


@pytest.fixture(scope="session")
def editions(quiz):
    return load_editions([quiz])


@pytest.fixture(scope="session")
def site(editions):
    with _running(editions) as client:
        yield client
