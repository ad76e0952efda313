import pytest

from connect4.install import remote
from connect4.install.image import FLASH_AT


@pytest.mark.parametrize(("model", "register"), [("pico", "0x40058000"), ("pico2", "0x400d8000")])
def test_another_programs_watchdog_is_stopped_before_and_after_its_boot_script(
    pico, model, register
):
    pico.fill({}, model)
    with pico.plugged_in() as port, remote.connect(port):
        pass
    assert pico.events() == [register, "soft-reset", register, "reset"]


def test_a_filesystem_is_known_by_either_of_its_first_two_blocks(pico):
    block = remote.BLOCK_BYTES
    pico.put(20 * block + 8, b"littlefs")
    with pico.plugged_in() as port, remote.connect(port) as board:
        found = [n for n in range(18, 23) if board.has_littlefs_at(FLASH_AT + n * block)]
    assert found == [19, 20]


@pytest.mark.parametrize(
    "files",
    [
        {f"/saved/{number}": b"g" * 500 for number in range(30)},
        {f"/{number}/empty": b"" for number in range(8)},
        {f"/{number}": b"g" * 513 for number in range(8)},
    ],
    ids=["small", "folders", "a block each"],
)
def test_no_less_room_is_left_than_was_reckoned(pico, files):
    with pico.plugged_in() as port, remote.connect(port) as board:
        board.scan()
        reckoned = board.blocks_left(files)
        for path, data in files.items():
            board.write(path, data)
        assert 0 <= board.free_blocks() - reckoned < 16
