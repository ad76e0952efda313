"""Names as the board needs them, which knows case and accents in three scripts only."""

import unicodedata

from connect4.web.errors import Refusal
from connect4.web.link import Link
from host_sim.runtime import load_pure

_folded = load_pure("firmware.game.names").folded


def check(name: str, whose: str) -> None:
    if all(char.isspace() or unicodedata.category(char) in ("Cc", "Cf") for char in name):
        raise Refusal(422, "BadArgument", f"the name of {whose} is blank")


async def for_board(link: Link, name: str, but: str | None = None) -> str:
    """Composed, and spelt as a player's name if the board would not see that it is theirs.

    `but` is a creature whose own name does not count.
    """
    if name.isascii():
        return name
    name = unicodedata.normalize("NFC", name)
    for player in await link.call("get_players"):
        known = player["name"]
        if known and player["creature"] != but and _key(known) == _key(name):
            return name if _folded(known) == _folded(name) else known
    return name


def _key(name: str) -> str:
    """Unicode's caseless match."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).strip()
