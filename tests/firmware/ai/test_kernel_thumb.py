"""The assembler cannot import the kernel's layout, so it is held to it."""

import re

from host_sim import paths
from host_sim.runtime import load_pure

KERNEL = vars(load_pure("firmware.ai.kernel"))
THUMB = (paths.FIRMWARE / "ai" / "kernel_thumb.py").read_text("utf-8")
# An offset is written as 4 * its word.
COPIES = re.findall(r"(?m)^(?!_SP_)(\w+) = const\((?:4 \* )?(\d+)\)", THUMB)


def test_the_assemblers_constants_are_the_kernels():
    assert len(COPIES) == THUMB.count("const(") - THUMB.count("\n_SP_")
    for name, value in COPIES:
        assert int(value) == KERNEL[name if name in KERNEL else name.lstrip("_")], name


def test_the_assembler_repeats_only_what_it_uses():
    code = THUMB.partition("def examine")[2]
    assert [name for name, _ in COPIES if not re.search(rf"\b{name}\b", code)] == []
