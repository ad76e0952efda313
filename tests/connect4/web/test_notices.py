"""How the server learns that the firmware has started or stopped."""

import json

import pytest

from firmware import VERSION
from tests.connect4.web.rig import Client, ScriptedWire
from tools.serving import serving

STATUS = {"version": VERSION, "unsaved": None}
STARTED = '0.003 notice: {"jsonrpc":"2.0","method":"started","params":{"version":"2.0.0"}}'
STOPPED = '12.5 notice: {"jsonrpc":"2.0","method":"stopped","params":{}}'
BANNER = "0.003 Connect Four: starting"
FAREWELL = "`app.run()` continues the game."


def absences(wire, *lines):
    """Why the server finds the board away while it says these lines."""
    with serving(wire) as address, Client(address) as client, client.live("watch=log") as live:
        for line in (*lines, "the end"):
            wire.say(line)
        heard = []
        while not heard or heard[-1].get("line") != "the end":
            heard.append(json.loads(live.socket.recv(30)))
        client.wait_for_board()
    return [message["away"] for message in heard if message.get("away")]


@pytest.mark.parametrize(
    "line, cause",
    [(STARTED, "starting"), ('{"jsonrpc":"2.0","id":7,"res' + STARTED, "starting")]
    + [(STOPPED, "REPL")],
)
def test_a_notice_tells_of_a_start_or_a_stop(line, cause):
    [why] = absences(ScriptedWire(get_status=STATUS, get_totals=[]), line)
    assert cause in why


def test_the_log_s_sentences_mean_nothing():
    assert absences(ScriptedWire(get_status=STATUS, get_totals=[]), BANNER, FAREWELL) == []
