"""What the panel shows, in words, for the page and the terminal."""

from typing import Any

_PLAIN = {
    "dark": "The panel is asleep. Turn or press to wake it.",
    "setup": "Set-up: turn until the picture is right, then press. A long press leaves.",
    "selftest": "Self-test: each LED lights in turn.",
}
_MENU = {
    "play the computer": "one bar, play the computer",
    "two players": "two bars, two players",
}
_PAUSE = {"back": "back to the game", "leave": "leave to the menu, keeping the game"}
_SETTINGS = {
    "back": "back to the menu",
    "level": "the computer's level",
    "starter": "who starts",
    "palette": "colours",
    "demo_after_s": "seconds until the demo",
}
_ENDINGS = {"draw": "It's a draw", "stopped": "Ended unfinished", "timed_out": "Timed out"}


def caption(screen: dict[str, Any], palette: str) -> str:
    """For a result of the firmware's `get_screen`, and the setting `palette`."""
    name, entry, game = screen["screen"], screen["entry"], screen["game"]
    match name:
        case "menu":
            return f"Menu: {_MENU.get(entry, entry)}. Turn to choose, press to start."
        case "play" if game:
            return f"{_standing(game, palette)}."
        case "game_over" if game:
            return f"{_standing(game, palette)}. Press for the menu."
        case "pause":
            return f"Paused: {_PAUSE.get(entry, entry)}. Turn to choose, then press."
        case "settings":
            return f"Settings: {_SETTINGS.get(entry, entry)}. Turn to choose, then press."
        case "replay":
            return "Replay: turn to step through the game, press to leave."
        case "demo":
            kept = "; your game is kept" if screen["kept"] else ": the computer plays itself"
            return f"This is the demo{kept}. Turn or press to leave it."
    words = name.replace("_", " ").capitalize()
    return _PLAIN.get(name) or (f"{words}: {entry}." if entry else f"{words}.")


def _standing(game: dict[str, Any], palette: str) -> str:
    if game["status"] in _ENDINGS:
        return _ENDINGS[game["status"]]
    player = game["players"][(game["winner"] or game["turn"]) - 1]
    colour = "blue" if (player["colour"], palette) == ("red", "colour_blind") else player["colour"]
    named = player["name"].lower() != player["colour"]
    who = f"{player['name']} ({colour})" if named else colour.capitalize()
    if game["winner"]:
        return f"{who} wins"
    return f"{who} is thinking" if player["computer"] else f"{who} to move"
