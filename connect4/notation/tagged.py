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
        | (?<! \S ) ; \s (?= .* [^\W\d]{2} ) .*                        # with a word: not 4 ; 4
        | ; (?! \s* [a-l]? \d | \s* [a-l] \b (?! \s \w\w ) ) .*        # not 4;4
    """,
    re.VERBOSE,
)
_RESULTS = (*games.RESULTS.values(), "½-½")
_TURN = re.compile(r"\s*(\d\d?)\.\s*[a-lp]?\d+\s")


@dataclass
class _Draft:
    line: int = 0  # its first
    tags: dict[str, str] = field(default_factory=dict)
    block: dict[str, str] = field(default_factory=dict)  # the tags since the last blank line
    moves: list[str] = field(default_factory=list)  # their lines, without comments
    size: int = 0
    fault: str = ""
    in_comment: bool = False
    depth: int = 0  # of variations

    def successor(self, number: int, line: str, tags: dict[str, str] | None) -> "_Draft | None":
        """The next game, if it begins with this line. `tags` is None for a line of moves."""
        is_open = self.in_comment or self.depth > 0
        if tags is None:
            return _Draft() if self.moves and not is_open and _turn_of(line) == 1 else None
        if self.moves or is_open or tags.keys() & self.block.keys():
            return _Draft()
        if tags.keys() & self.tags.keys():  # this one had no moves, and ended at the blank line
            return _Draft(number - len(self.block), dict(self.block), self.block)
        return None

    def add_line(self, number: int, size: int, tags: dict[str, str] | None) -> None:
        if not (self.tags or self.moves or self.fault or self.in_comment):
            self.line, self.size = number, 0
        self.size += size
        if not tags:
            self.block = {}
        elif self.size <= MAX_TEXT:
            self.tags |= tags
            self.block |= tags

    def add_moves(self, line: str) -> bool:
        """Says whether the line ends the game."""
        line = "{" * self.in_comment + line
        braced = [comment for comment in _COMMENT.findall(line) if comment.startswith("{")]
        self.in_comment = bool(braced) and not braced[-1].endswith("}")
        if any("{" in comment[1:] for comment in braced):
            self.fault = "a comment is not closed before the next one opens"
        line = _COMMENT.sub(" ", line).strip()
        self.depth += line.count("(") - line.count(")")
        if line and not (self.moves and self.size > MAX_TEXT):
            self.moves.append(line)
        is_result = bool(line) and line.split()[-1] in _RESULTS
        return is_result and self.depth <= 0 and not self.in_comment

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


def begins(head: list[str]) -> bool:
    """Whether a file's first lines have a tag, or else numbered turns that are wrapped."""
    turns = set(map(_turn_of, head))
    return any(map(TAG_START.match, head)) or 1 in turns and max(turns) > 1


def read(lines: Iterable[Line], setup: Setup) -> Iterator[Game | BadGame]:
    """A game ends with its result, or where the next one's tags or first turn begin."""
    draft = _Draft()
    for number, line in lines:
        is_tag = TAG_START.match(line) or _LIKE_A_TAG.match(line) and not draft.in_comment
        tags, rest = _split_tags(line) if is_tag else (None, line)
        if following := draft.successor(number, rest, tags):
            yield from draft.finish(setup)
            draft = following
        draft.add_line(number, len(line), tags)
        if is_tag and (not tags or _LIKE_A_TAG.match(rest)):
            draft.fault = f'line {number} is no tag such as [Yellow "Ann"]'
        elif draft.add_moves(rest):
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


def _turn_of(line: str) -> int:
    """The number of the turn with which the line begins, or 0."""
    found = _TURN.match(line + " ")
    return int(found[1]) if found else 0
