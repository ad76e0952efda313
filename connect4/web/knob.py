"""The board's knob, worked by the clients of the live connection."""

import asyncio

from connect4.web.client import Client
from connect4.web.link import Link

ACTIONS = ("left", "right", "down", "held", "up", "cancel")
_LONG_PRESS_MS = 2000
_LONGEST_PRESS_MS = 30_000  # no screen waits for more
_RENEW_S = 0.05


class Knob:
    """The button belongs to whoever pushed it last."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._presser: Client | None = None
        self._pushed_ms = 0.0  # by the board's clock

    async def work(self, client: Client, action: str, held_ms: int = 0) -> None:
        """`held_ms` is for "up": how long the client has held the button. Raises Refusal."""
        if action == "down":
            return await self._push(client)
        if action == "up" and held_ms >= _LONG_PRESS_MS:
            await self._hold(client, min(held_ms, _LONGEST_PRESS_MS))
        if action not in ("left", "right"):
            if client is not self._presser:
                return
            self._presser = client if action == "held" else None
        await self._link.call("knob", action)

    async def _push(self, client: Client) -> None:
        was_down, self._presser = self._presser, client
        if was_down:
            await self._link.call("knob", "cancel")
        await self._link.call("knob", "down")
        self._pushed_ms = self._link.wire.clock_ms()

    async def _hold(self, client: Client, ms: int) -> None:
        """Until the press is as long by the board's clock. The simulator's lags in a search."""
        while client is self._presser and self._link.wire.clock_ms() < self._pushed_ms + ms:
            await self._link.call("knob", "held")
            await asyncio.sleep(_RENEW_S)
