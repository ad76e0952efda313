"""The one way into the firmware. Typed commands and JSON-RPC are thin layers over this.

The calls come in groups. Each group but the games is loaded when it is first wanted.
"""

import asyncio

from micropython import const

from firmware.game.errors import NotSaved
from firmware.system import loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.coach.replies import Replies
    from firmware.service.board import BoardCalls
    from firmware.service.coach import CoachCalls
    from firmware.service.host import HostCalls, Subscriber
    from firmware.service.settings import SettingsCalls
    from firmware.states.ui import Ui
    from firmware.storage.store import FlashStore
    from firmware.system.supervisor import Supervisor
    from firmware.system.uptime import Uptime

_RETRY_S = const(5)
_AT_REST_MS = const(250)


class Service:
    def __init__(
        self,
        ui: "Ui",
        replies: "Replies",
        store: "FlashStore",
        supervisor: "Supervisor",
        uptime: "Uptime",
    ) -> None:
        self.games = ui.games
        self._replies = replies
        self._ui = ui
        self._store = store
        self._supervisor = supervisor
        self._uptime = uptime
        self._host: HostCalls | None = None
        self._caller: Subscriber | None = None

    @property
    def settings(self) -> "SettingsCalls":
        return loader.load("service.settings").SettingsCalls(self._ui)

    @property
    def board(self) -> "BoardCalls":
        return loader.load("service.board").BoardCalls(self._ui, self._supervisor, self._uptime)

    @property
    def coach(self) -> "CoachCalls":
        jobs = self._supervisor.jobs
        for calls in jobs.values():
            return calls
        return loader.load("service.coach").CoachCalls(self._ui, jobs)

    @property
    def host(self) -> "HostCalls":
        host = self._host or loader.load("service.host", True).HostCalls(self._ui, self._store)
        if not self._host:
            self._host, self._supervisor.bodies["host"] = host, host.run
        host.caller = self._caller
        return host

    def heard(self, caller: "Subscriber") -> None:
        """Say whose call comes next. Any call renews that one's subscription."""
        self._caller = caller
        if self._host:
            self._host.renew(caller)

    def cancel(self, id: object) -> None:
        """Give up the caller's long call with that id, if it is still running."""
        self._supervisor.jobs.pop((self._caller, str(id)), None)

    def list_games(self, page: int = 0, which: str = "all") -> dict:
        """As that of `Games`, but each summary is made only when it is reached."""
        listing = self.games.page(page, which)
        listing["games"] = (game.summary() for game in listing["games"])
        return listing

    async def begin_call(self) -> None:
        await self.settle()
        self._replies.attend()

    async def settle(self) -> None:
        """Let the games finish what was put off, so that no call has to do it all at once."""
        while self.games.work():
            await asyncio.sleep_ms(0)

    async def run_clock(self) -> None:
        """Once a second: time-outs, a still picture, and whatever has waited for a quiet moment."""
        uptime, told = self._uptime, self._uptime.seconds
        while True:
            if told % _RETRY_S == 0:
                self._store.retry()
                self._ui.settings.save()
            if self._ui.state.ready():  # else a disc may be falling, which an erase would stall
                await self.settle()
            self._replies.wake()
            await asyncio.sleep_ms(1000)
            if self._ui.idle_ms >= _AT_REST_MS:  # a write turns the knob's interrupts off
                self._ui.panel.resend()
            if self._ui.knob.moved_without_click():
                self._ui.log.info(
                    "knob: A or B moved, but no click; for buttons: set input buttons"
                )
            passed, told = uptime.seconds - told, uptime.seconds
            try:
                self.games.pass_time(passed)
            except NotSaved:
                pass  # the time-out comes when the flash works again
