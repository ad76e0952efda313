"""An analysis and a review as a person reads them. Columns count from 1 here."""

from collections.abc import Collection
from typing import Any

from rich.console import Console
from rich.markup import escape
from rich.table import Column, Table
from rich.text import Text

from connect4.notation.games import Game
from connect4.notation.mistakes import in_words
from connect4.notation.position import Position
from connect4.notation.printable import printable

_WIDE = 6  # a column of an analysis, with room for "in 41"
_NAMES = ("", "Yellow", "Red")
_DISCS = ("[dim].[/]", "[bold yellow]Y[/]", "[bold red]R[/]")
_RESULTS = {"win": "[green]win[/]", "draw": "draw", "loss": "[red]loss[/]", "unknown": "?"}
_VERBS = {"win": "wins", "draw": "draws"}
_FAULTS = {
    "missed_win": "{mover} could have won here.",
    "missed_block": "{mover} did not block {other}'s three.",
    "played_under_four": "{mover} played under {other}'s four.",
    "allowed_two_threats": "{mover} allowed two threats at once.",
}


def draw_heading(number: int, game: Game) -> None:
    """Of a game in a file. The drawings that follow have the first player yellow."""
    names = zip(game.names, _NAMES[1:], strict=True)
    players = [name if name == colour else f"{name} ({colour})" for name, colour in names if name]
    parts = [f"Game {number}", game.place.lower(), " against ".join(players), game.date]
    if game.colour != "yellow":
        parts.append("drawn with the colours swapped")
    print(_as_text(", ".join(filter(None, parts))).plain)


def draw_summary(players: list[dict[str, Any]]) -> None:
    numbers = (Column(title, justify="right") for title in ("games", "score", "kept"))
    table = Table("player", *numbers, "commonest fault", box=None, pad_edge=False)
    for each in players:
        kept = "-" if each["kept"] is None else f"{each['kept']:.1%}"
        fault = (
            each["fault"] and f"{each['fault'].replace('_', ' ')} ({max(each['faults'].values())})"
        )
        name = _as_text(each["player"])
        table.add_row(name, str(each["games"]), f"{each['score']:.10g}", kept, fault or "-")
    console = Console(width=1000)  # so that each player has one line
    with console.capture() as captured:
        console.print(table)
    print(*(line.rstrip() for line in captured.get().splitlines()), sep="\n")


def _as_text(text: str) -> Text:
    """What a file says must neither steer the terminal nor fail to print on it."""
    encoding = Console().encoding
    return Text(printable(text).encode(encoding, "backslashreplace").decode(encoding))


def draw_analysis(position: Position, found: dict[str, Any]) -> None:
    columns, mover = found["columns"], _NAMES[position.turn]
    lines = [_title(position), *_board(position, _WIDE)]
    shown = [(_RESULTS[r], "?" if r == "unknown" else r) if r else ("", "") for r in columns]
    lines.append(" " + "".join(_centred(marked, len(plain), _WIDE) for marked, plain in shown))
    distances = [f"in {plies}" if plies else "" for plies in found["plies"]]
    if any(distances):
        lines.append(" " + "".join(_centred(text, len(text), _WIDE) for text in distances))
    lines.append(f"{mover} is to move{_verdict(found)}")
    if len(found["line"]) > 1:
        lines.append("Best play: " + " ".join(str(col + 1) for col in found["line"]))
    _print(lines)


def _verdict(found: dict[str, Any]) -> str:
    result = found["result"]
    if result == "unknown":
        return ". The result is unknown."
    best = [col for col, each in enumerate(found["columns"]) if each == result]
    distances = [found["plies"][col] for col in best]
    if not best or None in distances:
        if result == "loss":
            return ", and loses against best play whatever it does."
        where = f" in column {_either(best)}" if best else ""
        return f", and with best play {_VERBS[result]}{where}."
    plies = min(distances) if result == "win" else max(distances)
    columns = _either([col for col in best if found["plies"][col] == plies])
    if result == "win":
        return f", and wins in {plies} with column {columns}."
    return f". Every move loses; column {columns} lasts longest, and loses in {plies}."


def draw_review(game: Position, review: Any) -> None:
    order = review.teaching_order()
    lines = [_title(game), *_board(game, 3), _standing(game, review)]
    if not order:
        lines.append("No mistake was found.")
    listing = False
    for move in order:
        note = review.note(move)
        decided = move == review.deciding_move()
        sentence = _explain(note, game.moves[move - 1], decided, game.over)
        if note["why"] == "slip" and not (decided and move == order[0]):
            lines += [sentence] if listing else ["", "Slips that only a search can see:", sentence]
            listing = True
        else:
            then = Position(game.moves[:move], game.cols, game.rows)
            lines += ["", sentence, *_board(then, 3, review.line(move), True, note["better"])]
    if any(review.line(move) for move in order):
        lines += ["", "( ) the move    < > and * the four that was overlooked    ^ a better column"]
    _print(lines)


def draw_mistake(player: str, position: Position, mistake: dict[str, Any]) -> None:
    """One of the `worst` of a player's grade in a match."""
    move, advice = in_words(mistake)
    board = _board(position.after(mistake["played"]), 3, (), True, mistake["better"])
    _print([f"[bold]{escape(player)}[/] {move}", advice, *board])


def _title(position: Position) -> str:
    return f"After {position}:" if position.moves else "The empty board:"


def _standing(game: Position, review: Any) -> str:
    count = len(game.moves)
    if game.over:
        return f"{_NAMES[game.winner]} won in {count} moves." if game.winner else "It was a draw."
    leader = review.leader(count)
    if leader is None:
        return "The game is unfinished, and who is winning is unknown."
    ending = f"{_NAMES[leader]} wins" if leader else "it is a draw"
    return f"The game is unfinished. With best play {ending}."


def _explain(note: dict[str, Any], played: int, decided: bool, over: bool) -> str:
    mover, other = (_NAMES[2 - (note["move"] + n) % 2] for n in (0, 1))
    parts = [f"[bold]Move {note['move']}, column {played + 1}:[/]"]
    better = None if note["better"] is None else note["better"] + 1
    if fault := _FAULTS.get(note["why"]):
        parts.append(fault.format(mover=mover, other=other))
    if note["gave_up"]:
        parts.append(f"{'That' if fault else mover} gave up a {note['gave_up']}.")
    if better:
        parts.append(f"Column {better} was better.")
    if decided and over:
        parts.append("[bold]This decided the game.[/]")
    return " ".join(parts)


def _board(
    position: Position,
    width: int,
    line: Collection[int] = (),
    mark_last: bool = False,
    better: int | None = None,
) -> list[str]:
    board, cols = position.board, position.cols
    last = None
    if mark_last:
        col = position.moves[-1]
        last = (position.rows - position.moves.count(col)) * cols + col

    def cell(at: int) -> str:
        disc = board[at // cols][at % cols]
        if at == last:
            return _centred(f"({_DISCS[disc]})", 3, width)
        if at in line:
            return _centred(f"<{_DISCS[disc]}>" if disc else " [bold green]*[/] ", 3, width)
        return _centred(_DISCS[disc], 1, width)

    rows = [
        "[blue]|[/]" + "".join(cell(row * cols + col) for col in range(cols)) + "[blue]|[/]"
        for row in range(position.rows)
    ]
    rows.append(" " + "".join(_centred(str(col + 1), 1, width) for col in range(cols)))
    if better is not None:
        rows.append(" " + " " * width * better + _centred("[green]^[/]", 1, width))
    return rows


def _centred(marked: str, length: int, width: int) -> str:
    left = (width - length + 1) // 2
    return " " * left + marked + " " * (width - length - left)


def _either(columns: list[int]) -> str:
    *others, last = (str(col + 1) for col in columns)
    return f"{', '.join(others)} or {last}" if others else last


def _print(lines: list[str]) -> None:
    console = Console(highlight=False, emoji=False)
    with console.capture() as captured:  # so that a closed pipe is left to the command line
        console.print("\n".join(line.rstrip() for line in lines), soft_wrap=not console.is_terminal)
    print(captured.get(), flush=True)
