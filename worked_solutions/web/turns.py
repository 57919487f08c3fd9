"""A bounded queue in which clients take turns."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from worked_solutions.web.limits import Limits

_FULL = "The server is busy. Try again in a moment."


class Client(NamedTuple):
    """`name` is the client's own choice, so it only shares out its address's turns."""

    address: str
    name: str = ""


class Busy(Exception):
    """There is no room in the queue."""


@dataclass(eq=False)
class _Ticket:
    client: Client
    called: asyncio.Event = field(default_factory=asyncio.Event)


class Turns:
    """A client runs one job at a time. The least busy address goes first, then the oldest job."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._tickets: list[_Ticket] = []

    @asynccontextmanager
    async def turn(self, client: Client) -> AsyncIterator[None]:
        self._admit(client)
        self._tickets.append(ticket := _Ticket(client))
        try:
            self._call_next()
            await self._wait(ticket)
            yield
        finally:
            self._tickets.remove(ticket)
            self._call_next()

    def _admit(self, client: Client) -> None:
        limits, clients = self._limits, [ticket.client for ticket in self._tickets]
        if clients.count(client) >= limits.per_client:
            raise Busy(f"You have {limits.per_client} requests waiting. Let them finish first.")
        neighbours = sum(other.address == client.address for other in clients)
        if neighbours >= limits.per_address or len(clients) >= limits.per_lane:
            raise Busy(_FULL)

    async def _wait(self, ticket: _Ticket) -> None:
        try:
            async with asyncio.timeout(self._limits.waiting_seconds):
                await ticket.called.wait()
        except TimeoutError:
            raise Busy(_FULL) from None

    def _call_next(self) -> None:
        running = {ticket.client for ticket in self._tickets if ticket.called.is_set()}
        ready = [ticket for ticket in self._tickets if ticket.client not in running]
        if ready and len(running) < self._limits.workers:
            load = Counter(client.address for client in running)
            min(ready, key=lambda ticket: load[ticket.client.address]).called.set()
