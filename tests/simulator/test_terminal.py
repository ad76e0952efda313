import asyncio

from textual.widgets import RichLog, Static

from host_sim.terminal.app import Terminal, draw


def test_keys_play_and_the_panel_and_log_follow(board):
    async def session():
        terminal = Terminal(board)
        async with terminal.run_test(size=(100, 24)) as pilot:

            async def until(condition):
                end_ms = board.now_ms + 5000
                while not condition():
                    assert board.now_ms < end_ms
                    await pilot.pause(0.02)

            def log():
                return "\n".join(line.text for line in terminal.query_one(RichLog).lines)

            await pilot.press("right", "space", "left", "left", "space")
            await until(lambda: board.picture().split()[::7] == ["...R....", ".Y.....B"])
            assert terminal.query_one("#panel", Static).content == draw(board.frame)
            await pilot.press("c", *"stats", "enter")
            await until(lambda: "0 games in all" in log())
            assert "yellow drops in column 2" in log()

    asyncio.run(session())
