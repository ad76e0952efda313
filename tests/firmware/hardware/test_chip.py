"""What differs on a Pico 2, or under another build of MicroPython."""

import errno
from types import SimpleNamespace

import pytest

from host_sim.runtime import Runtime
from host_sim.shim import flash


@pytest.mark.parametrize(("chip", "chain_to_bit"), [("RP2040", 11), ("RP2350", 13)])
def test_a_long_strip_s_dma_has_the_chip_s_own_control_word(chip, chain_to_bit):
    """The bits are pico-sdk's. This DMA lacks `pack_ctrl`, which MicroPython 1.25 gets wrong."""
    settings = {}
    rp2 = SimpleNamespace(
        asm_pio=lambda **_: id,
        PIO=type("PIO", (int,), {"OUT_LOW": 2, "remove_program": lambda _: None}),
        StateMachine=lambda *_, **__: SimpleNamespace(active=id),
        DMA=lambda: SimpleNamespace(channel=5, config=settings.update),
    )
    modules = {
        "rp2": rp2,
        "neopixel": SimpleNamespace(NeoPixel=None),
        "machine": SimpleNamespace(Pin=object),
        "time": SimpleNamespace(sleep_ms=None, ticks_diff=None, ticks_ms=int),
        "sys": SimpleNamespace(implementation=SimpleNamespace(_machine=f"A board with {chip}")),
    }
    Runtime(modules).load("firmware.hardware.strip").LongStrip(None, 768, (350, 900, 800, 450))
    enable, increment_read = 1 << 0, 1 << 4
    assert settings["ctrl"] == enable | increment_read | 5 << chain_to_bit


def test_the_log_warns_of_fat_and_only_of_fat(boards, monkeypatch):
    assert "FAT" not in boards().log()
    locate = flash.Flash.locate

    def locate_on_fat(self, path):
        if set(path) & set('"*:<>?|\x7f'):
            raise OSError(errno.EINVAL, "EINVAL")
        return locate(self, path)

    monkeypatch.setattr(flash.Flash, "locate", locate_on_fat)
    assert "warning: the files are on FAT" in boards().log()
