from host_sim import chip
from host_sim.runtime import Runtime


def test_an_edit_that_does_not_compile_passes_across_the_panel_before_the_menu(boards, monkeypatch):
    class WithAFault(Runtime):
        def load(self, name):
            module = super().load(name)
            if name == "firmware.system.edits":
                module.apply = lambda: [("ui.py:7", "/firmware/screens/ui.py:7 does not compile")]
            return module

    monkeypatch.setattr(chip, "Runtime", WithAFault)
    board = boards()
    assert "error: /firmware/screens/ui.py:7 does not compile" in board.log()
    # Each frame shows one more column at its right edge.
    columns = [[frame[8 * y + 7] for y in range(2, 7)] for _, frame in list(board.frames)[:23]]
    rows = ["".join("#" if any(led) else " " for led in row) for row in zip(*columns, strict=True)]
    assert rows == [
        "# # ###   ##  # #   ###",
        "# #  #    # # # # #   #",
        "# #  #    ##   #     # ",
        "# #  #    #    #  #  # ",
        "### ### # #    #     # ",
    ]
    assert board.state == "menu"
