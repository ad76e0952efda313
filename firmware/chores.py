"""Once a second: time-outs, a still picture, and whatever has waited for a quiet moment."""

import asyncio

from micropython import const

from firmware.game.errors import NotSaved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.coach.replies import Replies
    from firmware.console.calls import Calls

_RETRY_S = const(5)
_AT_REST_MS = const(250)


class Chores:
    def __init__(self, calls: "Calls", replies: "Replies") -> None:
        self._calls = calls
        self._replies = replies

    async def run(self) -> None:
        calls, parts, uptime = self._calls, self._calls.parts, self._calls.supervisor.uptime
        told_s = uptime.seconds
        while True:
            if told_s % _RETRY_S == 0:
                parts.store.retry()
                parts.settings.save()
            # An erase would stall a falling disc or a tune.
            if calls.ui.screen.ready() and not parts.buzzer.is_playing():
                await calls.settle()
            self._replies.wake()
            await asyncio.sleep_ms(1000)
            if parts.hand.idle_ms >= _AT_REST_MS:  # a write turns the knob's interrupts off
                parts.panel.resend()
                calls.ui.tidy()
            if parts.knob.moved_without_click():
                parts.log.info("knob: A or B moved, but no click; for buttons: set input buttons")
            passed_s, told_s = uptime.seconds - told_s, uptime.seconds
            try:
                parts.games.pass_time(passed_s)
            except NotSaved:
                pass  # the time-out comes when the flash works again
