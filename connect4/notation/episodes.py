"""The JSON of Kaggle's ConnectX replays: one, a list of them, or one after another."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from connect4.notation import games, move_strings
from connect4.notation.games import BadGame, Game
from connect4.notation.move_strings import Setup

START = re.compile(r'[\s\[]*+\{\s*+(?:"[^"]*"\s*:|$)')  # of its first line
MAX_EPISODE = 1_000_000  # characters

_NEXT = re.compile(r"[^\s\ufeff,\[\]]")
_AFTER_A_FAULT = re.compile(r"^\{", re.MULTILINE)
_RULES = {3: "three", 4: "classic", 5: "five"}
_FORFEITS = ("ERROR", "INVALID", "TIMEOUT")


def read(pieces: Iterable[str]) -> Iterator[Game | BadGame]:
    for number, value in enumerate(_values(iter(pieces)), 1):
        place = f"Episode {number}"
        try:
            if isinstance(value, ValueError):
                raise value
            yield _game(value, place)
        except ValueError as error:
            yield BadGame(place, str(error))
        except (LookupError, TypeError, AttributeError, OverflowError):
            yield BadGame(place, "it is no ConnectX replay, whose steps each have a board")


def _values(pieces: Iterator[str]) -> Iterator[Any]:
    """After one that is no JSON, it goes on at the next line that begins with a brace."""
    text, at, lines_before, start = "", 0, 0, _NEXT
    while True:
        if len(text) - at < MAX_EPISODE and (more := _take(pieces)):
            lines_before += text.count("\n", 0, at)
            text, at = text[at:] + more, 0
        found = start.search(text, at)
        if not found:
            if at == len(text):
                return
            at = len(text)
        elif found.start() > at:
            at = found.start()
        else:
            start = _NEXT
            try:
                value, at = json.JSONDecoder().raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                value, at, start = _why(error, at, lines_before), at + 1, _AFTER_A_FAULT
            yield value


def _take(pieces: Iterator[str]) -> str:
    """Enough to hold any episode."""
    taken, size = [], 0
    while size < MAX_EPISODE and (piece := next(pieces, "")):
        taken.append(piece)
        size += len(piece)
    return "".join(taken)


def _why(error: Exception, start: int, lines_before: int) -> ValueError:
    if not isinstance(error, json.JSONDecodeError):
        return ValueError("its JSON is nested too deeply, or has a number that is too long")
    is_cut = error.pos >= len(error.doc) - 10 or error.msg.startswith("Unterminated")
    if is_cut and len(error.doc) - start >= MAX_EPISODE:
        return ValueError(f"it has more than {MAX_EPISODE:,} characters")
    return ValueError(f"its JSON breaks on line {lines_before + error.lineno} ({error.msg})")


def _game(episode: Any, place: str) -> Game:
    """The boards say what was played. An action may be one that was refused."""
    episode = episode.get("environment", episode)  # as a notebook's player has it
    given, steps = episode.get("configuration", {}), episode["steps"]
    cols, rows = int(given.get("columns", 7)), int(given.get("rows", 6))
    line = given.get("inarow", 4)
    boards = [step[0]["observation"]["board"] for step in steps]
    moves = _moves(boards, cols, rows)
    facts = [("size", f"{cols}x{rows}"), ("rules", _RULES.get(line, f"{line} in a row"))]
    names = (episode.get("info") or {}).get("TeamNames") or []
    facts += zip(("first", "second"), (str(name or "") for name in names), strict=False)
    forfeits = [agent.get("status") in _FORFEITS for agent in steps[-1]]
    if forfeits.count(True) == 1:
        facts.append(("result", games.RESULTS[2 - forfeits.index(True) % 2]))
    return games.from_facts(facts, move_strings.write(moves, cols), Setup(), place)


def _moves(boards: list[list[int]], cols: int, rows: int) -> list[int]:
    """Each step adds one disc of the side to move, or none."""
    moves, before = [], [0] * len(boards[0])
    for number, board in enumerate(boards):
        pairs = enumerate(zip(before, board, strict=False))
        added = {cell: disc for cell, (was, disc) in pairs if disc != was}
        mover = 1 + len(moves) % 2
        if len(board) != cols * rows or added and list(added.values()) != [mover]:
            raise ValueError(f"the board of step {number} does not follow from the one before")
        moves += [cell % cols for cell in added]
        before = board
    return moves
