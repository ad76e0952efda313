"""Tagged games, as in PGN: tags such as [Yellow "Ann"], and then the moves."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from connect4.notation import games
from connect4.notation.games import BadGame, Game
from connect4.notation.lines import Line
from connect4.notation.move_strings import Setup
from connect4.notation.tokens import MAX_TEXT

TAG_START = re.compile(r"[\s\ufeff]*\[\s*[A-Za-z]\w+\s*[\"“”']")
_LIKE_A_TAG = re.compile(r"[\s\ufeff]*\[\s*[A-Z]\w+[\s\"]")
_TAG = re.compile(r"[\s\ufeff]*\[\s*(\w+)\s*[\"“”']((?:\\.|[^\\])*?)[\"“”']\s*\]")
_ESCAPE = re.compile(r'\\(?:["\\nrtbf]|u00[01][0-9a-f])')
_COMMENT = re.compile(
    r"""  \{ [^}]* \}?  |  ^ % .*  |  \# .*  |  (?<! : ) // .*
        | (?<! \S ) ; \s .*  |  ; (?! \s* [a-l]? \d | \s* [a-l] \b (?! \s \w\w ) ) .*  # not 4;4
    """,
    re.VERBOSE,
)
_ENDS_GAME = re.compile(r"(?:^|\s)(?:1-0|0-1|1/2-1/2|½-½|\*)\s*$")


@dataclass
class _Draft:
    line: int = 0  # its first
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)  # their lines, without comments
    size: int = 0
    fault: str = ""
    in_comment: bool = False

    def add_moves(self, line: str) -> None:
        line = "{" * self.in_comment + line
        last = ["", *_COMMENT.findall(line)][-1]
        self.in_comment = last.startswith("{") and not last.endswith("}")
        if any(
            comment.startswith("{") and "{" in comment[1:] for comment in _COMMENT.findall(line)
        ):
            self.fault = "a comment is not closed before the next one opens"
        line = _COMMENT.sub(" ", line)
        if line.strip() and self.size <= MAX_TEXT:
            self.moves.append(line)

    def finish(self, setup: Setup) -> Iterator[Game | BadGame]:
        place, moves = f"Line {self.line}", "\n".join(self.moves)
        if self.size > MAX_TEXT:
            yield BadGame(place, f"the game has more than {MAX_TEXT:,} characters")
        elif self.fault or self.in_comment:
            yield BadGame(place, self.fault or "a comment is not closed")
        elif self.tags and not moves:
            yield BadGame(place, "no moves follow the tags")
        elif moves:
            facts = [(games.fact_named(tag) or "", value) for tag, value in self.tags.items()]
            try:
                if ";" in moves:
                    raise ValueError("a semicolon may begin a comment or stand between moves")
                game = games.from_facts([f for f in facts if f[0]], " " + moves, setup, place)
                if self.tags or game.moves:  # else it was a title
                    yield game
            except ValueError as error:
                yield BadGame.of_error(place, error, " ".join(moves.split()))


def read(lines: Iterable[Line], setup: Setup) -> Iterator[Game | BadGame]:
    """A game ends with its result, or where the next one's tags begin."""
    draft = _Draft()
    for number, line in lines:
        size = len(line)
        is_tag = TAG_START.match(line) or _LIKE_A_TAG.match(line) and not draft.in_comment
        tags, line = _split_tags(line) if is_tag else ({}, line)
        if is_tag and (draft.moves or draft.in_comment or tags.keys() & draft.tags.keys()):
            yield from draft.finish(setup)
            draft = _Draft()
        if not (draft.tags or draft.moves or draft.fault or draft.in_comment):
            draft.line, draft.size = number, 0
        draft.size += size
        draft.tags |= tags if draft.size <= MAX_TEXT else {}
        if is_tag and _LIKE_A_TAG.match(line) or is_tag and not tags:
            draft.fault = f'line {number} is no tag such as [Yellow "Ann"]'
            continue
        draft.add_moves(line)
        has_result = draft.moves and _ENDS_GAME.search(draft.moves[-1][-20:] + " ")
        if has_result and not draft.in_comment and not _is_in_variation(draft.moves):
            yield from draft.finish(setup)
            draft = _Draft()
    yield from draft.finish(setup)


def write(game: Game) -> str:
    result = games.RESULTS[game.winner]
    facts = {**game.facts(), "Result": result}
    tags = [
        f"[{tag} {json.dumps(value or '?', ensure_ascii=False)}]" for tag, value in facts.items()
    ]
    words = [game.rules.word(move) for move in game.moves]
    turns = [f"{at // 2 + 1}._{'_'.join(words[at : at + 2])}" for at in range(0, len(words), 2)]
    moves = textwrap.fill(" ".join([*turns, result]), 79, break_on_hyphens=False)
    return "\n".join([*tags, "", moves.replace("_", " "), "", ""])


def _split_tags(line: str) -> tuple[dict[str, str], str]:
    """Those at the line's start, and the rest of it."""
    tags, at = {}, 0
    while found := _TAG.match(line, at):
        tags[found[1]] = _ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), found[2])
        at = found.end()
    return tags, line[at:]


def _is_in_variation(moves: list[str]) -> bool:
    text = "".join(moves)
    return text.count("(") > text.count(")")
