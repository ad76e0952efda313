import signal

import pytest
import segno

from connect4 import cli
from tests.connect4.web.rig import PATIENCE_S


def test_a_move_survives_kill_9_and_a_folder_has_one_server(launch, tmp_path, capsys):
    flash = tmp_path / "board"
    first, client = launch("--flash", flash)
    assert cli.main(["web", "--port", "0", "--flash", str(flash)]) == 2
    assert f"another game is using {flash}" in capsys.readouterr().err
    game = client.start()
    record = client.patch(game, json={"column": 3}).json()
    first.kill()
    first.communicate(timeout=PATIENCE_S)  # the solver's process holds the pipes until it ends
    second, client = launch("--flash", flash, "--wiring", "panel_width=7 panel_height=6")
    assert client.read(game) == record
    with client.live("watch=panel") as live:
        assert len(live.next("frame")["panel"]["pixels"]) == 42
    second.send_signal(signal.SIGINT)
    log = second.communicate()[1]
    assert f"GET {game} 200" in log and "Traceback" not in log


def test_on_the_network_it_prints_a_qr_code_and_a_token_that_outlives_it(launch, tmp_path):
    first, client = launch("--lan")
    assert client.get("/game", headers={"Authorization": ""}).status_code == 401
    game = client.start()
    first.terminate()
    drawn = [line.rstrip("\n") for line in first.stdout if "▀" in line]
    halves = [[[char in inks for char in line] for inks in ("▀█", "▄█")] for line in drawn]
    rows = [row[2:-2] for pair in halves for row in pair]
    code = segno.make_qr(first.address).matrix
    assert "leaked" not in first.stderr.read()
    assert rows[: len(code)] == [[bool(dot) for dot in row] for row in code]
    _, later = launch("--lan")
    assert later.headers["Authorization"] == client.headers["Authorization"]
    assert later.get(game).status_code == 200
    (token_file,) = tmp_path.rglob("token")
    assert token_file.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--port", "/dev/ttyACM0"], "goes after --serial"),
        (["--allow-origin", "*"], "is no origin"),
        (["--wiring", "panel_width=99"], "panel_width must be"),
        (["--wiring", "snake=true", "--serial", "y"], "cannot go with --serial"),
        (["--flash", "x", "--serial", "y"], "not allowed with"),
    ],
)
def test_a_wrong_option_is_named(options, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(["web", *options])
    assert cause in capsys.readouterr().err


def test_a_taken_port_and_a_file_for_a_folder_are_named(api, tmp_path, capsys):
    port = api.address.rpartition(":")[2]
    assert cli.main(["web", "--port", port, "--serial", str(tmp_path / "tty")]) == 2
    assert f"cannot listen on port {port}" in capsys.readouterr().err
    assert cli.main(["web", "--flash", __file__]) == 2
    assert "needs a folder" in capsys.readouterr().err
