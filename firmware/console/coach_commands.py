"""The typed commands that ask the search. Each yields its work, which returns the lines."""

from firmware.console.typed import Group
from firmware.game import errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from firmware.service.coach import Work


class Commands(Group):
    def hint(self, id: str) -> "Iterator[Work]":
        yield _in_words(self._service.coach.hint(self._game(id).id, True), _hint)

    def analyse(self, rest: str) -> "Iterator[Work]":
        yield _in_words(self._service.coach.analyse(*self._position(rest)), _analysis)

    def review(self, rest: str) -> "Iterator[Work]":
        yield _in_words(self._service.coach.review(*self._position(rest)), _notes)

    def _position(self, text: str) -> tuple[list[int], int, int]:
        """A game's, or else that of a move string."""
        try:
            game = self._game(text)
            return list(game.moves), game.rows, game.cols
        except errors.UnknownGame:
            groups = text.strip("[]()").replace(",", " ").replace("-", " ").split()
            if not "".join(groups).encode().isdigit():
                raise
        if " -" in text or len(groups) > 1 and max(map(len, groups)) > 1:
            raise ValueError("that may end in a score: give the moves alone, as in 4453")
        return [digit - 0x31 for digit in "".join(groups).encode()], 6, 7


def _in_words(work: "Work", lines: "Callable[[dict], Iterable[str]]") -> "Work":
    return lines((yield from work))


def _hint(hint: dict) -> "Iterator[str]":
    verdict = "a proven " + hint["result"] if hint["proven"] else "a guess"
    yield f"hint: column {hint['column'] + 1}, {verdict}"


def _analysis(found: dict) -> "Iterator[str]":
    columns = (f"{col + 1} {result or 'full'}" for col, result in enumerate(found["columns"]))
    yield f"analysis: {found['result']}; by column: {', '.join(columns)}"


def _notes(review: dict) -> "Iterator[str]":
    count = 0
    for note in review["notes"]:
        count += 1
        text = f"review: move {note['move']}, {note['why'].replace('_', ' ')}"
        text += f", gave up a {note['gave_up']}" if note["gave_up"] else ""
        yield text + ("" if note["better"] is None else f"; column {note['better'] + 1} was better")
    yield f"review: {count} notes"
