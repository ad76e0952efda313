import pytest

from connect4 import cli
from connect4.install import drive, ports
from connect4.install.boards import MODELS, RP2040, RP2350_ARM
from connect4.install.errors import InstallError
from tests.connect4.install.conftest import micropython_for
from tools.emulator import boot_rom


@pytest.fixture
def mount(computer, tmp_path):
    def mount(name, info=boot_rom.INFO[RP2040]):
        folder = tmp_path / "mounts" / name
        folder.mkdir(parents=True)
        (folder / "INFO_UF2.TXT").write_text(info)
        return folder

    return mount


def test_only_a_picos_drive_counts_and_it_names_the_chip(mount):
    mount("FEATHERBOOT", "UF2 Bootloader v3.14\nBoard-ID: SAMD21G18A-Feather-v0\n")
    folder = mount("RP2350", boot_rom.INFO[RP2350_ARM])
    assert drive.mounted() == [(folder, RP2350_ARM)]


def test_it_says_how_to_mount_the_drive_and_waits_for_a_new_one(mount, monkeypatch, capsys):
    mount("another board")
    others = drive.mounted()
    monkeypatch.setattr(drive, "_HINT_S", -1)
    monkeypatch.setattr(drive.time, "sleep", lambda _: mount("RPI-RP2"))
    assert drive.wait(None, others).folder.name == "RPI-RP2"
    assert "sudo mount" in capsys.readouterr().out
    with pytest.raises(InstallError, match="Found 2 boards.*--drive"):
        drive.wait(None)


def test_a_blank_board_that_is_not_mounted_is_waited_for(computer, tmp_path, monkeypatch, capsys):
    (tmp_path / "by-label/RPI-RP2").mkdir(parents=True)
    monkeypatch.setattr(drive, "_GIVE_UP_S", 0.01)
    assert cli.main(["flash"]) == 1
    assert "The drive did not appear" in capsys.readouterr().err


def test_a_drive_beside_a_running_board_is_one_too_many(mount, monkeypatch, capsys):
    mount("RPI-RP2")
    monkeypatch.setattr(ports, "picos", lambda: ["COM3"])
    assert cli.main(["flash"]) == 1
    assert "Unplug one, or name one" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["pico", "pico2"])
def test_no_part_of_a_copy_leaves_an_image_that_starts(mount, name):
    model, folder = MODELS[name], mount("RPI-RP2")
    image = micropython_for(model)
    drive.Drive(folder, model.family).copy(image.to_uf2())
    uf2 = (folder / "connect4.uf2").read_bytes()
    for size in range(512, len(uf2) + 1, 512):
        flash = bytearray(b"old!" * 16384)
        is_whole = boot_rom.take(uf2[:size], flash, model.family)
        assert is_whole == boot_rom.finds_image(flash) == (size == len(uf2))
    assert flash.startswith(image.flash)
