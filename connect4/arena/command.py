"""`connect4 match`: one player against others, or all against all, with a table of the results."""

import contextlib
import itertools
import json
import random
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from connect4.arena import grades, report, results
from connect4.arena.entrants import BadPlayer, Entrant, Person, Program, entrant
from connect4.arena.guests import Failed, Rules
from connect4.arena.matches import tally
from connect4.arena.openings import level_openings
from connect4.arena.pages import Standing
from connect4.arena.results import Record
from connect4.arena.schedule import Pairing, Schedule
from connect4.arena.stage import Stage
from connect4.engine import cores
from connect4.engine.progress import Progress
from connect4.notation.position import Position
from connect4.notation.printable import printable
from firmware.ai import LEVELS

_SILENCE_S = 10.0
_FEW_GAMES = 10  # fewer may repeat by chance


class _Remarks:
    """What is said of the players on standard error, each thing once."""

    def __init__(self) -> None:
        self._said: dict[tuple[str, str], str] = {}

    def say(self, name: str, text: str, kind: str = "") -> None:
        """Of one `kind`, only a player's first is said."""
        key = name, kind or text
        if key not in self._said and self._said.setdefault(key, text) is text:
            print(text, file=sys.stderr, flush=True)

    def forfeit(self, name: str, cause: str) -> None:
        self.say(name, f"The first forfeit: {cause}", "forfeit")

    def about(self, name: str) -> list[str]:
        return [text for (who, _), text in self._said.items() if who == name]


def match(options: Namespace, stage: Stage | None = None) -> int:
    try:
        _match(options, stage)
    except BadPlayer as error:
        print(f"connect4 match: {printable(str(error))}.", file=sys.stderr)
        return 2
    except Failed as error:
        print(f"connect4 match: {error}", file=sys.stderr)
        return error.status
    return 0


def _match(options: Namespace, stage: Stage | None) -> None:
    given: list[str] = [options.player, *(options.opponents or LEVELS)]
    entrants, remarks = [entrant(name) for name in given], _Remarks()
    names = [each.name for each in entrants]
    if sum(isinstance(each, Person) for each in entrants) > 1:
        raise BadPlayer("the knob can be only one of the players")
    if options.report:
        with _writing():
            report.prepare(options.report)
    for each in entrants:
        if isinstance(each, Program) and len(each.command) > 1:
            remarks.say(each.name, _spelt_out(each))
    pairings = _play(options, entrants, remarks, stage)
    places = list(range(len(names))) if options.table else [0]
    places.sort(key=lambda place: -results.summary(_record(pairings, place))["score"])
    graded = _grade(options, pairings, places) if options.grade or options.report else {}
    try:
        if options.report:  # first, since whoever reads the tables may stop, as `head` does
            _write_report(options.report, names, pairings, graded, remarks)
    finally:
        if options.json:
            _print_json(options, given, pairings, places, graded)
        else:
            _print_scores(options, names, pairings, places)
            if graded:
                _print_grades(options, names, graded)
            _mention_repeats(options, names, pairings)


def _write_report(
    folder: Path,
    names: Sequence[str],
    pairings: Sequence[Pairing],
    graded: dict[int, dict[str, Any]],
    remarks: _Remarks,
) -> None:
    standings = [
        Standing(names[at], at, _against(names, pairings, at), grade, remarks.about(names[at]))
        for at, grade in graded.items()
    ]
    with _writing():
        report.write(folder, standings)
    print(f"The report is in {printable(str(folder))}.", file=sys.stderr)


@contextlib.contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failed(f"the report cannot be written: {error}.", 2) from None


def _spelt_out(program: Program) -> str:
    """A mistyped path with a space in it can name another program."""
    first, *rest = program.command
    return printable(f"'{program.name}' runs the program {first}, and gives it: {shlex.join(rest)}")


def _play(
    options: Namespace, entrants: Sequence[Entrant], remarks: _Remarks, stage: Stage | None
) -> list[Pairing]:
    pairs = itertools.combinations(range(len(entrants)), 2)
    pairings = [Pairing(pair) for pair in pairs if options.table or pair[0] == 0]
    is_seeded = options.seed is not None
    seed = options.seed if is_seeded else random.Random().getrandbits(64)

    def look() -> None:
        if stage and stage.has_left:
            raise cores.Stopped
        for silent in schedule.silent_for(_SILENCE_S):
            advice = "--move-time sets a limit"
            if isinstance(silent, Program):
                advice = "a program must answer each line as it comes, and flush its output"
            remarks.say(silent.name, f"Waiting for {silent.name}: {advice}.")

    def show() -> None:
        done, total = sum(len(each.games) for each in pairings), len(pairings) * options.games
        against = f" against {entrants[1].name}" if len(pairings) == 1 else ""
        progress.show(f"{done} of {total} games{against}", done, total)
        look()

    with Progress() as progress:
        starts = _starts(options, seed, progress)
    schedule = Schedule(
        entrants,
        pairings,
        options.games,
        starts,
        Rules(options.move_time, options.table, remarks.forfeit, remarks.say),
        seed,
        one_stream=is_seeded and not (options.openings or options.table),
        jobs=1 if stage else options.jobs or cores.count(),
        stage=stage,
    )
    if options.table or stage:
        for unfit in schedule.try_loading(look):
            remarks.say(unfit.name, f"{unfit.name} cannot play, and loses every game.")
    if stage:
        stage.run(lambda: schedule.play(look))
    else:
        with Progress() as progress:
            schedule.play(show)
    return pairings


def _starts(options: Namespace, seed: int, progress: Progress) -> list[Position]:
    if not options.openings:
        return [Position("", *options.size)]
    wanted, found = (options.games + 1) // 2, []
    cols, rows = options.size
    for start in itertools.islice(level_openings(cols, rows, random.Random(seed)), wanted):
        found.append(start)
        progress.show(f"{len(found)} of {wanted} openings", len(found), wanted)
    if not found:
        raise Failed(f"no opening of {cols}x{rows} could be proven level.", 2)
    if len(found) < wanted:
        print(f"Only {len(found)} level openings were found, so they repeat.", file=sys.stderr)
    return found


def _record(pairings: Sequence[Pairing], place: int, against: int | None = None) -> Record:
    return [
        (game, side)
        for pairing in pairings
        for side in (0, 1)
        if pairing.sides[side] == place and against in (None, pairing.sides[1 - side])
        for game in pairing.games
    ]


def _against(
    names: Sequence[str], pairings: Sequence[Pairing], place: int
) -> list[tuple[str, Record]]:
    others = [other for other in range(len(names)) if other != place]
    return [(names[other], _record(pairings, place, other)) for other in others]


def _grade(
    options: Namespace, pairings: Sequence[Pairing], places: Sequence[int]
) -> dict[int, dict[str, Any]]:
    moves = {place: grades.moves_of(_record(pairings, place)) for place in places}
    grader = grades.Grader(options.size, options.max_nodes)
    with Progress() as progress:
        grader.solve(
            itertools.chain(*moves.values()),
            options.jobs or cores.count(),
            lambda done, total: progress.show(f"{done} of {total} positions solved", done, total),
        )
    return {place: grader.grade(moves[place]) for place in places}


def _print_json(
    options: Namespace,
    names: Sequence[str],
    pairings: Sequence[Pairing],
    places: Sequence[int],
    graded: dict[int, dict[str, Any]],
) -> None:
    for pairing in pairings:
        player, opponent = (names[place] for place in pairing.sides)
        line = {"player": player, "opponent": opponent, **tally(pairing.games)}
        if options.move_time or options.table:
            line["forfeits"] = [game.number for game in pairing.games if not game.end.over]
        if both := [game.number for game in pairing.games if game.both_forfeited]:
            line["both_forfeited"] = both
        if options.openings:
            line["openings"] = [str(game.start) for game in pairing.games]
        print(json.dumps(line))
    if options.table or graded:
        for place in places:
            line = {"player": names[place], **results.summary(_record(pairings, place))}
            print(json.dumps({**line, "grade": graded[place]} if graded else line))


def _print_scores(
    options: Namespace, names: Sequence[str], pairings: Sequence[Pairing], places: Sequence[int]
) -> None:
    size = "{}x{}".format(*options.size)
    how = "moving first in every other game"
    if options.openings:
        how = "playing level openings from both sides"
    any_forfeit = any(not game.end.over for pairing in pairings for game in pairing.games)
    with_forfeits = bool(options.move_time) or any_forfeit
    if not options.table:
        print(f"{names[0]} on {size}, {how}:")
        results.print_scores("against", _against(names, pairings, 0), with_forfeits)
        return
    print(f"All against all on {size}, {how}:")
    rows = [(names[place], _record(pairings, place)) for place in places]
    results.print_scores("player", rows, with_forfeits)
    print()
    grid = [[_record(pairings, place, other) for other in places] for place in places]
    results.print_grid([names[place] for place in places], grid)


def _print_grades(
    options: Namespace, names: Sequence[str], graded: dict[int, dict[str, Any]]
) -> None:
    from connect4.notation.drawing import draw_mistake  # only here, since it is slow to import

    print()
    results.print_grades([(names[place], grade) for place, grade in graded.items()])
    print()
    for place, grade in graded.items():
        for mistake in grade["worst"]:
            draw_mistake(names[place], Position(mistake["position"], *options.size), mistake)


def _mention_repeats(options: Namespace, names: Sequence[str], pairings: Sequence[Pairing]) -> None:
    if options.openings or options.games < _FEW_GAMES:
        return
    for pairing in pairings:
        different = len({str(game.end) for game in pairing.games})
        if different <= 2 and all(game.end.over for game in pairing.games):
            player, opponent = (names[place] for place in pairing.sides)
            print(
                f"{player} and {opponent} played the same games over and over, so the interval "
                "says too much. --openings varies them.",
                file=sys.stderr,
            )
