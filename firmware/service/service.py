"""The one way into the firmware. Typed commands and JSON-RPC are thin layers over this."""

import asyncio

from micropython import const

from firmware.game import errors
from firmware.service.host import HostCalls
from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.coach.replies import Replies
    from firmware.service.board import BoardCalls
    from firmware.service.calls import Calls
    from firmware.service.coach import CoachCalls
    from firmware.states.state import Parts
    from firmware.states.ui import Ui
    from firmware.system.log import Uptime
    from firmware.system.supervisor import Supervisor

_RETRY_S = const(5)
_AT_REST_MS = const(250)
_SECONDS_GARBAGE_BYTES = const(500)  # the demo's, or the log's
_FILES_GARBAGE_BYTES = const(3500)  # from reading or writing one


class Service:
    """The calls come in groups: `games`, `host`, `board`, `coach`, and those of this class."""

    def __init__(
        self,
        parts: "Parts",
        ui: "Ui",
        calls: "Calls",
        replies: "Replies",
        supervisor: "Supervisor",
        uptime: "Uptime",
    ) -> None:
        self.games = parts.games
        self.host = HostCalls(parts, ui)
        self.calls = calls
        self._parts = parts
        self._ui = ui
        self._replies = replies
        self._supervisor = supervisor
        self._uptime = uptime
        parts.settings.with_room = self._with_room

    @property
    def board(self) -> "BoardCalls":
        from firmware.service.board import BoardCalls

        return BoardCalls(self._parts, self._ui, self._supervisor, self._uptime)

    @property
    def coach(self) -> "CoachCalls":
        """For its short calls. The long ones go through `calls.start`."""
        self.calls.claim()
        from firmware.service.coach import CoachCalls

        return CoachCalls(self._parts)

    def cancel(self, id: object) -> None:
        """Give up the caller's long call with that id, if it is still running."""
        self.calls.cancel((self.host.caller, str(id)))

    def list_games(self, page: int = 0, which: str = "all") -> dict:
        """As that of `Games`, but each summary is made only when it is reached."""
        self.calls.claim()
        listing = self.games.page(page, which)
        listing["games"] = (game.summary() for game in listing["games"])
        return listing

    def get_settings(self) -> dict:
        settings, panel = self._parts.settings, self._parts.panel
        return {
            "values": settings.values,
            "problems": settings.problems + panel.problems,
            "max_brightness": panel.max_brightness,
            "has_bot": self._parts.store.has_bot(),
        }

    def set_settings(self, changes: dict) -> bool:
        """All or none. Says whether they reached the flash."""
        if not isinstance(changes, dict):
            raise errors.BadArgument("changes must be an object")
        self.calls.claim()
        settings = self._parts.settings
        try:
            with loader.Scope():  # each of the three steps takes other code
                changes = settings.checked(changes)
        except ValueError as error:
            raise errors.BadArgument(str(error))
        with loader.Scope():
            settings.put(changes)
        return settings.save()

    def _with_room(self, write: "Callable[[], Any]") -> "Any":
        """Saving the settings takes the most code of all that the knob can ask for."""
        self.calls.make_way()
        with loader.Scope():
            return self._parts.store.with_room(write)

    async def begin_call(self) -> None:
        await self.settle()
        self._replies.attend()

    async def settle(self) -> None:
        """Let the games finish what was put off, so that no call has to do it all at once."""
        while self.games.work():
            loader.tidy(_FILES_GARBAGE_BYTES)
            await asyncio.sleep_ms(0)

    async def run_clock(self) -> None:
        """Once a second: time-outs, a still picture, and whatever has waited for a quiet moment."""
        parts, uptime, told = self._parts, self._uptime, self._uptime.seconds
        while True:
            with loader.Scope():  # its end also drops what a screen has imported along the way
                if told % _RETRY_S == 0:
                    parts.store.retry()
                    parts.settings.save()
                # An erase would stall a falling disc or a tune, and a call has the heap.
                if self._ui.state.ready() and not (parts.buzzer.is_playing() or self.calls.is_busy):
                    await self.settle()
            self._replies.wake()
            await asyncio.sleep_ms(1000)
            if parts.hand.idle_ms >= _AT_REST_MS:  # a write turns the knob's interrupts off
                parts.panel.resend()
                loader.tidy(_SECONDS_GARBAGE_BYTES)
            if parts.knob.moved_without_click():
                parts.log.info("knob: A or B moved, but no click; for buttons: set input buttons")
            passed, told = uptime.seconds - told, uptime.seconds
            try:
                self.games.pass_time(passed)
            except errors.NotSaved:
                pass  # the time-out comes when the flash works again
