"""The bodies of the REST API. Their limits are read from the firmware's own modules."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, WrapValidator, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import PydanticCustomError

from connect4.web import matches
from connect4.web.positions import CLASSIC, RULES, move_string, numbers_of
from connect4.web.rules import explain
from host_sim.runtime import load_pure

limits = load_pure("firmware.game.record")
_options = load_pure("firmware.settings.options")
LEVELS: tuple[str, ...] = (*limits.LEVELS, limits.BOT)
MAX_NAME: int = load_pure("firmware.game.games").MAX_NAME
KNOB: str = load_pure("firmware.game").KNOB
MAX_MOVES: int = load_pure("firmware.game.rules").MAX_MOVES
MAX_MOVE_STRING = 1000
NDJSON = "application/x-ndjson"
JSON_LINES: dict[int | str, dict] = {200: {"content": {NDJSON: {}}}}
PUZZLES: int = load_pure("firmware.game.player").PUZZLES

if TYPE_CHECKING:
    Creature = Level = Rules = Status = str
else:
    Level, Status = Literal[LEVELS], Literal[limits.STATUSES]
    Creature, Rules = Literal[limits.CREATURES], Literal[tuple(RULES)]
Seat = Literal["1", "2"]
Colour = Literal["yellow", "red"]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
Size = Annotated[int, Field(ge=limits.MIN_SIZE, le=limits.MAX_SIZE)]
Column = Annotated[int, Field(ge=0, lt=limits.MAX_SIZE)]
Move = Annotated[int, Field(ge=-128, lt=128)]
Cell = Annotated[int, Field(ge=0, le=2)]


def must_be(takes: str) -> WrapValidator:
    """For a union, of which pydantic would complain once for each type, and by its name."""

    def validate(value: object, check: Any) -> object:
        try:
            return check(value)
        except ValidationError:
            raise PydanticCustomError("union", "must be {takes}", {"takes": takes}) from None

    return WrapValidator(validate)


class Answer(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class Body(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", strict=True)


class Problem(Answer):
    error: str = Field(description="A name for programs, such as ColumnFull")
    detail: str = Field(description="The cause, in words")


class LegalMove(Answer):
    move: int
    word: str = Field(description="As a move string has it")
    cell: str = Field(description="The first that it changes")


class Position(Answer):
    rules: str
    rows: int
    cols: int
    board: dict[str, Cell] = Field(description="By row_column, row 0 on top: 0, or the player")
    moves: list[int] = Field(description="In order: a drop is its column, a pop -1 - column")
    move_string: str = Field(description="The same from 1, as the commands take them")
    move_number: int = Field(description="The number of the next move, from 1")
    active_player: Cell = Field(description="0 when nobody is to move")
    last_player: Cell = Field(description="0 before the first move")
    status: Status
    is_game_over: bool
    winner: Cell
    winning_cells: list[str] = Field(description="Keys of `board`")
    steps: list[dict[str, Cell]] = Field(description="For each move, the cells that it changed")
    legal: list[LegalMove] = Field(description="The moves of the side to move")
    phrases: dict[str, str] = Field(description="Words for each of all these moves that is no drop")

    @classmethod
    def of_grid(cls, grid: Any) -> "Position":
        """From the firmware's `Grid`."""
        cols = grid.cols
        state = {
            "rules": grid.NAME,
            "rows": grid.rows,
            "cols": cols,
            "board": [grid.cells[at : at + cols] for at in range(0, len(grid.cells), cols)],
            "moves": numbers_of(grid),
            "turn": 0 if grid.over else grid.turn,
            "status": limits.WON if grid.winner else limits.DRAW if grid.over else limits.PLAYING,
            "winner": grid.winner,
            "winning_cells": [divmod(cell, cols) for cell in grid.winning],
        }
        return cls(**_position_in(state))


def _position_in(state: dict) -> dict[str, Any]:
    board, moves = state["board"], state["moves"]
    explained = explain(state["rules"], state["cols"], state["rows"], tuple(moves))
    return {
        **explained,
        "legal": explained["legal"] if state["turn"] else [],
        "rules": state["rules"],
        "rows": state["rows"],
        "cols": state["cols"],
        "board": {f"{r}_{c}": cell for r, row in enumerate(board) for c, cell in enumerate(row)},
        "moves": moves,
        "move_string": move_string(moves, state["cols"], state["rules"]),
        "move_number": len(moves) + 1,
        "active_player": state["turn"],
        "last_player": 2 - len(moves) % 2 if moves else 0,
        "status": state["status"],
        "is_game_over": state["status"] not in (limits.WAITING, limits.PLAYING),
        "winner": state["winner"],
        "winning_cells": [f"{row}_{column}" for row, column in state["winning_cells"]],
    }


class Record(Position):
    id: str
    last_update: int | None = Field(description="Milliseconds since 1970, once a host set the time")
    player_names: dict[Seat, str]
    player_colours: dict[Seat, Colour]
    player_creatures: dict[Seat, str] = Field(description="Of those who chose one at the knob")
    computer: Cell = Field(description="The player that the computer is, or 0")
    level: str | None
    strength: int | None = Field(description="Of the level `auto` in this game, from 0 to 100")
    rated_name: str | None = Field(description="After a rename: whose strength that is")
    given_moves: int = Field(description="How many of the moves it was started with")
    number: int | None = Field(description="Its place in the history, once it is over")
    score: dict[Colour, int] | None = Field(
        description="The wins in this row of rematches, up to this game; null at the knob"
    )
    hints: int
    undos: int
    stand_ins: int = Field(description="How many of the bot's moves `medium` made")
    unsaved: str | None = Field(description="After a change: why it has not reached the flash")

    @classmethod
    def of(cls, state: dict, unsaved: str | None = None) -> "Record":
        """From the firmware's `get_state`."""
        seats: dict[Any, dict] = {str(n): one for n, one in enumerate(state["players"], 1)}
        return cls(
            **_position_in(state),
            id=state["id"],
            last_update=state["time"],
            player_names={seat: player["name"] for seat, player in seats.items()},
            player_colours={seat: player["colour"] for seat, player in seats.items()},
            player_creatures={
                seat: player["creature"] for seat, player in seats.items() if "creature" in player
            },
            computer=next((int(seat) for seat in seats if seats[seat]["computer"]), 0),
            level=state["level"],
            strength=state["strength"],
            rated_name=state["rated_name"],
            given_moves=state["given_moves"],
            number=state["number"],
            score=None if state["id"] == KNOB else matches.score(state),
            hints=state["hints"],
            undos=state["undos"],
            stand_ins=state["stand_ins"],
            unsaved=unsaved,
        )


class Listing(Answer):
    games: list[Record]
    page: int
    pages: int
    total: int


class Total(Answer):
    rules: str
    mode: str
    level: str | None
    result: str
    games: int


class BoardStatus(Answer):
    version: str = Field(description="Of the firmware")
    unsaved: str | None = Field(description="Why changes are not reaching the flash")


class NewGame(Body):
    player_names: dict[Seat, Name] = Field({}, description="None may be blank")
    rows: Size = limits.PANEL_ROWS
    cols: Size = limits.PANEL_COLS
    level: Level | None = Field(None, description="Seats the computer, up to 7x6")
    computer: int = Field(2, ge=0, le=2, description="The computer's player, given a level")
    first_colour: Colour = Field("yellow", description="That of player 1, who starts")
    moves: Annotated[
        Annotated[list[Move], Field(max_length=MAX_MOVES)]
        | Annotated[str, Field(max_length=MAX_MOVE_STRING)],
        must_be("a list of columns, or a move string"),
    ] = Field([], description="To start from: as a record's `moves`, or a move string")
    rules: Rules = Field(CLASSIC, description="`perfect` and `bot` play only the classic ones")


class Change(Body):
    """A move, new names, or both. A whole record may be sent: its other fields are ignored."""

    model_config = ConfigDict(json_schema_extra={"additionalProperties": True})

    column: int | None = Field(None, ge=0, lt=limits.MAX_SIZE)
    move: Move | None = Field(None, description="Any of the record's `legal` moves")
    board: dict[str, Cell] | None = Field(None, description="The board, one move ahead")
    move_number: int | None = Field(
        None, ge=1, le=MAX_MOVES, description="Play it only as this move"
    )
    player_names: dict[Seat, Name] = {}

    @model_validator(mode="before")
    @classmethod
    def _drop_what_the_firmware_decides(cls, body: Any) -> Any:
        if not isinstance(body, dict):
            return body
        decided = {to_camel(name) for name in Record.model_fields if name not in cls.model_fields}
        return {key: value for key, value in body.items() if key not in decided}


class Option(Answer):
    value: bool | int | str | None
    choices: list[str] | None = None
    minimum: int | None = None
    maximum: int | None = None
    off: str | None = Field(None, description="A word that switches it off")
    needs_restart: bool

    @classmethod
    def of(cls, key: str, value: Any) -> "Option":
        _, kind = _options.OPTIONS[key]
        return cls(
            value=value,
            choices=list(kind) if isinstance(kind, tuple) else None,
            minimum=kind[0] if isinstance(kind, range) else None,
            maximum=kind[-1] if isinstance(kind, range) else None,
            off=_options.OFF[key][0] if key in _options.OFF else None,
            needs_restart=key in _options.NEED_RESTART,
        )


class Settings(Answer):
    settings: dict[str, Option]
    problems: list[str]
    max_brightness: int | None = Field(description="Where the current limit caps the brightness")
    has_bot: bool = Field(description="Whether the board has a /bot.py, which is the level `bot`")

    @classmethod
    def of(cls, report: dict) -> "Settings":
        """From the firmware's `get_settings`."""
        settings = {key: Option.of(key, report["values"][key]) for key in _options.OPTIONS}
        level = settings["level"]
        if level.choices and not report["has_bot"] and level.value != limits.BOT:
            level.choices.remove(limits.BOT)
        return cls(settings=settings, **report)
