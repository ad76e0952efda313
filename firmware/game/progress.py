"""What lasts from game to game: the players, their guests' strengths, and the knob's match."""

from binascii import crc32, hexlify, unhexlify

from firmware.game.names import folded
from firmware.game.player import MAX_RUN, NEWCOMER, Player, after_game, nearest_level, newcomer
from firmware.game.record import AUTO, BOT, CREATURES, DRAW, HOST, KNOB, LEVELS, WON, Game

MAX_GUESTS = 24  # names that are no player's
GUEST_BYTES = 6  # a key, the strength, and the run + MAX_RUN
# Of the match. `computer` is its colour, and the creatures are yellow's and red's.
MATCH_FIELDS = ("level", "cols", "rows", "computer", "yellow", "red", "rules", "creatures")


class Progress:
    def __init__(self, fields: list | None = None) -> None:
        """Takes what `fields` gave. Raises ValueError or TypeError for anything else."""
        fields = fields or [[], CREATURES[0], "", 0, 0, 0, 0, 0, None]
        players, creature, guests = fields[:3]
        counted, first_win, other_starts, two_players, has_paused, match = fields[3:]
        self._players = {player.creature: player for player in map(Player, players)}
        self.creature = creature  # of whoever is at the knob
        self._guests = unhexlify(guests)  # whoever played last comes first
        self.counted = counted  # the number of the last game that is counted here
        self.first_win = first_win  # of the last in which someone first beat a level
        self.other_starts = other_starts  # 1 if it is red's or the computer's turn to start
        self.two_players = two_players  # 1 if the knob's last game had no computer in it
        self.has_paused = has_paused  # 1 once someone has found the long press in play
        self.match: list | None = match
        numbers = fields[3:8]
        if match is not None:
            _, cols, rows, _, yellow, red, _, _ = match
            numbers += [cols, rows, yellow, red]
        if any(type(number) is not int or number < 0 for number in numbers):
            raise ValueError("not progress")
        if creature not in CREATURES or len(self._guests) % GUEST_BYTES:
            raise ValueError("not progress")

    def fields(self) -> list:
        players = [player.fields() for player in self._players.values() if not player.is_blank()]
        numbers = [self.counted, self.first_win, self.other_starts, self.two_players]
        guests = hexlify(self._guests).decode()
        return [players, self.creature, guests] + numbers + [self.has_paused, self.match]

    def player(self, creature: str | None = None) -> Player:
        """By default, whoever is at the knob."""
        creature = creature or self.creature
        if creature not in self._players:
            self._players[creature] = newcomer(creature)
        return self._players[creature]

    def players(self) -> list[Player]:
        """Whoever is at the knob, and all who have something to their name."""
        self.player()
        found = [self._players[creature] for creature in CREATURES if creature in self._players]
        return [each for each in found if each.creature == self.creature or not each.is_blank()]

    def is_shared(self) -> bool:
        return len(self.players()) > 1

    def named(self, name: str) -> Player | None:
        name = folded(name)
        for player in self._players.values():
            if player.folded_name() == name:
                return player
        return None

    def rename(self, creature: str, name: str | None) -> None:
        """A new player takes over the strength that this name has had as a guest."""
        player = self.player(creature)
        if name and player.record == NEWCOMER:
            player.record = self.record(name)
        player.name = name

    def remove(self, creature: str) -> None:
        self._players.pop(creature, None)
        left = [each.creature for each in self.players() if not each.is_blank()]
        if self.creature == creature:
            self.creature = left[0] if left else CREATURES[0]

    def record(self, name: str) -> tuple[int, int]:
        """The strength and run of the player or guest with that name."""
        if player := self.named(name):
            return player.record
        guests = {guest[:4]: guest for guest in self._split()}
        for key in _keys(name):
            if key in guests:
                return min(guests[key][4], 100), min(guests[key][5] - MAX_RUN, MAX_RUN)
        return NEWCOMER

    def seated(self, game: Game, seat: int) -> Player | None:
        """Who is player 1 or 2 of a game, unless that is the computer or a guest.

        A game against a host counts for nobody.
        """
        if seat == game.computer or game.level == HOST:
            return None
        if game.id != KNOB:
            return self.named(game.rated_name or game.names[seat - 1])
        creature = game.creatures[seat - 1] or (game.computer and CREATURES[0])
        return self.player(creature) if creature else None

    def is_touched_by(self, game: Game) -> bool:
        return game.id == KNOB or game.level == AUTO or any(map(self.named, game.names))

    def count(self, game: Game) -> None:
        """Take account of an ended game, once. If the heap runs out, nothing has changed."""
        if game.number <= self.counted:
            return
        match, guests = self._match_after(game), self._guests
        seats = (1, 2) if game.status in (WON, DRAW) else ()
        players = [player for seat in seats if (player := self.seated(game, seat))]
        if _is_rated(game) and players:
            self._rate(game, players[0])
        elif _is_rated(game) and game.level == AUTO and game.id != KNOB:
            guests = self._guests_after(game)
        for player in players:
            player.games += 1
        if game.id == KNOB:
            first_was_usual = game.computer == 2 if game.computer else game.colour == "yellow"
            self.other_starts = 1 if first_was_usual else 0
            self.two_players = 0 if game.computer else 1
        self.match, self._guests, self.counted = match, guests, game.number

    def _rate(self, game: Game, player: Player) -> None:
        level = game.playing_level
        cup = 1 << LEVELS.index(level if isinstance(level, str) else nearest_level(level))
        if game.level == AUTO:
            player.record = _record_after(game, player.record)
        if game.winner == game.computer:
            player.streak = 0
        elif not (game.hints or game.undos):
            player.streak += 1
            if not player.cups & cup:
                player.cups |= cup
                self.first_win = game.number

    def _match_after(self, game: Game) -> list | None:
        """A game of another level, size or rules, or among others, begins a new match."""
        if game.id != KNOB or game.status not in (WON, DRAW):
            return self.match
        computer = game.colour_of(game.computer) if game.computer else None
        creatures = list(game.creatures if game.colour == "yellow" else reversed(game.creatures))
        kind, wins, last = [game.level, game.cols, game.rows], [0, 0], self.match
        if last and last[:3] == kind and last[6] == game.rules.NAME:
            if last[3] == computer and last[7] == creatures:
                wins = last[4:6]
            elif last[7] == [creatures[1], creatures[0]]:  # the two have changed colours
                wins = [last[5], last[4]]
        if game.credited:
            wins[0 if game.colour_of(game.winner) == "yellow" else 1] += 1
        return kind + [computer] + wins + [game.rules.NAME, creatures]

    def _guests_after(self, game: Game) -> bytes:
        name = game.rated_name or game.names[2 - game.computer]
        strength, run = _record_after(game, self.record(name))
        keys = _keys(name)
        others = [other for other in self._split() if other[:4] not in keys]
        return keys[0] + bytes((strength, run + MAX_RUN)) + b"".join(others[: MAX_GUESTS - 1])

    def _split(self) -> list[bytes]:
        guests = self._guests
        return [guests[at : at + GUEST_BYTES] for at in range(0, len(guests), GUEST_BYTES)]


def _is_rated(game: Game) -> bool:
    """Whether one side won a classic game against a built-in level, from the empty board."""
    is_usual = game.rules.is_solved() and not game.given and game.level != BOT
    return is_usual and bool(game.computer and game.winner)


def _record_after(game: Game, record: tuple[int, int]) -> tuple[int, int]:
    result = -1 if game.winner == game.computer else 1
    return after_game(record, result, bool(game.hints or game.undos))


def _keys(name: str) -> list[bytes]:
    """A guest's key, and the one under which version 2 stored it."""
    forms = folded(name).encode(), name.encode().strip().lower()
    return [crc32(form).to_bytes(4, "big") for form in forms]
