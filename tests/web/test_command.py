import os
import re
import signal
import subprocess
import sys

import pytest

from connect4.web import command
from host_sim.paths import ROOT
from tests.web.rig import Client


@pytest.fixture
def launch(tmp_path):
    """Runs the command as a user does, with a home of its own. Returns it and a client."""
    processes = []

    def start(*options):
        process = subprocess.Popen(
            [sys.executable, "-m", "host_sim", "web", "--port", "0", *map(str, options)],
            cwd=ROOT,
            env=os.environ | {"XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        processes.append(process)
        host, port, token = re.search(
            r"http://(.+):(\d+)/(?:\?token=(.+))?", process.stdout.readline()
        ).groups()
        assert token or host == "127.0.0.1"
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = Client(f"http://127.0.0.1:{port}", headers=headers)
        client.wait_for_board()
        return process, client

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_a_move_survives_kill_9_and_a_folder_has_one_server(launch, tmp_path, capsys):
    flash = tmp_path / "board"
    first, client = launch("--flash", flash)
    assert command.main(["--port", "0", "--flash", str(flash)]) == 2
    assert f"another server is using {flash}" in capsys.readouterr().err
    game = client.start()
    record = client.patch(game, json={"column": 3}).json()
    first.kill()
    first.wait()
    second, client = launch("--flash", flash)
    assert client.read(game) == record
    second.send_signal(signal.SIGINT)
    log = second.communicate()[1]
    assert f"GET {game} 200" in log and "Traceback" not in log


def test_on_the_network_it_prints_a_token_that_outlives_it(launch, tmp_path):
    first, client = launch("--lan")
    assert client.get("/game", headers={"Authorization": ""}).status_code == 401
    game = client.start()
    first.terminate()
    first.wait()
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
        (["--flash", "x", "--serial", "y"], "not allowed with"),
    ],
)
def test_a_wrong_option_is_named(options, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        command.main(options)
    assert cause in capsys.readouterr().err


def test_a_taken_port_and_a_file_for_a_folder_are_named(api, tmp_path, capsys):
    port = api.address.rpartition(":")[2]
    assert command.main(["--port", port, "--serial", str(tmp_path / "tty")]) == 2
    assert f"cannot listen on port {port}" in capsys.readouterr().err
    assert command.main(["--flash", __file__]) == 2
    assert "needs a folder" in capsys.readouterr().err
