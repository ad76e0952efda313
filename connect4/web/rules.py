"""What a game's rules say of its moves, so that no client need know a rule."""

from functools import lru_cache
from typing import Any

from connect4.web.positions import rules_named
from host_sim.runtime import load_pure

_moves = load_pure("firmware.game.rules")


@lru_cache(maxsize=256)
def explain(rules: str, cols: int, rows: int, numbers: tuple[int, ...]) -> dict[str, Any]:
    """The `steps`, `legal` and `phrases` of a position, whose moves are trusted."""

    def key(cell: int) -> str:
        return f"{cell // cols}_{cell % cols}"

    played = bytes(map(_moves.move_of, numbers))
    grid, steps = rules_named(rules)(cols, rows), []
    for count, move in enumerate(played):
        before = bytes(grid.cells)
        changed = grid.make(move, 1 + count % 2)
        grid.moves = played[: count + 1]
        steps.append({key(at): grid.cells[at] for at in changed if before[at] or grid.cells[at]})
    moves = grid.legal()
    cells = {move: key(grid.after(move).changed[0]) for move in moves}
    return {
        "steps": steps,
        "legal": [
            {"move": _moves.number_of(move), "word": grid.word(move), "cell": cells[move]}
            for move in moves
        ],
        "phrases": {
            str(_moves.number_of(move)): grid.phrase(move)
            for move in sorted({*played, *moves})
            if move >= cols
        },
    }
