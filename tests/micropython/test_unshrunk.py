"""The source runs as it is written, as it must with `EDITABLE=1` or from mip."""

import re

from connect4.install import program as installed
from connect4.install.errors import InstallError
from tools.unix import launch


def test_every_file_compiles_for_a_pico_as_it_is_written():
    complaints = []
    for path, source in installed.sources().items():
        if path.endswith(".py"):
            try:
                installed.compile_module(path, source)
            except InstallError as error:
                complaints.append(str(error))
    assert complaints == []


def test_the_source_plays_the_same_game_as_the_shrunk_program(
    micropython, program, tmp_path, monkeypatch
):
    monkeypatch.setattr(launch, "shrunk", lambda files: files)
    steps = ["send:set level medium", "send:seed 9", "hold:80"]
    for detents in (0, -2, 2, 1, -1, -3):
        steps += [f"turn:{detents}", "hold:80", "wait:3000", "strip"]

    def game(folder, flash):
        output = launch.run(micropython, folder, tmp_path / flash, "steps", *steps, heap_kib=600)
        assert "Traceback" not in output
        return re.findall(r"game: .*|strip \w+|\d+ nodes", output)

    as_written = game(launch.build(tmp_path / "source"), "one")
    assert sum("drops in column" in line for line in as_written) >= 7
    assert as_written == game(program, "other")
