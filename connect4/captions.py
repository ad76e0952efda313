"""What the panel shows, in words, for the page and the terminal."""

from typing import Any

_PLAIN = {
    "dark": "The panel is asleep. Turn or press to wake it.",
    "setup": "Set-up: turn until the picture is right, then press. At the end, follow the arrows.",
    "selftest": "Self-test: each LED lights in turn.",
}
_MENU = {
    "play the computer": "one bar, play the computer",
    "two players": "two bars, two players",
}
_PAUSE = {"back": "back to the game"}
_SETTINGS = {
    "back": "back to the menu",
    "level": "the computer's level",
    "starter": "who starts",
    "palette": "colours",
    "demo_after_s": "seconds until the demo",
    "score": "begin a new match at 0:0",
    "replay": "replay the last game",
    "puzzle": "puzzles",
}
_VALUES = {
    "person": "you",
    "computer": "the computer",
    "alternate": "each in turn",
    "colour_blind": "colour-blind",
}
_AFTER_A_GAME = {"again": "Play again", "replay": "Replay this game", "puzzle": "Try a puzzle"}
_PUZZLE_HELP = {
    "back": "back to the puzzle",
    "hint": "a hint",
    "skip": "skip to the next",
    "leave": "leave to the menu",
}
_ENDINGS = {"draw": "It's a draw", "stopped": "Ended unfinished", "timed_out": "Timed out"}
_MISTAKES = {
    "missed_win": "could have won here",
    "missed_block": "did not block",
    "played_under_four": "played under the other side's four",
    "allowed_two_threats": "allowed two threats at once",
}
_PUZZLE = {
    "wrong": "that move does not win in time, and is taken back",
    "solved": "solved",
    "skipped": "skipped",
    "looking": "looking for a hint",
    "damaged": "it cannot be read",
}


def caption(screen: dict[str, Any], palette: str, settings: dict[str, Any] | None = None) -> str:
    """For a result of the firmware's `get_screen`. With `settings`, it names a setting's value."""
    name, entry, game = screen["screen"], screen["entry"], screen["game"]
    facts = screen.get("facts") or {}
    match name:
        case "menu":
            return f"Menu: {_MENU.get(entry, entry)}. Turn to choose, press to start."
        case "play" if game:
            hint = f" Hint: column {facts['hint'] + 1}, {facts['verdict']}." if facts else ""
            return f"{_standing(game, palette)}.{hint}"
        case "game_over" if game and entry in _AFTER_A_GAME:
            more = {"again": _trend(game, facts), "puzzle": _solved(facts)}.get(entry, "")
            return f"{_AFTER_A_GAME[entry]}?{more} Press to choose it, or turn on."
        case "game_over" if game and entry:
            return f"{_score(game, facts, palette)}. Press for the menu, or hold for 0:0."
        case "game_over" if game:
            said = f"{_standing(game, palette)}.{_trend(game, facts)}"
            return f"{said} Turn right to play again, or press for the menu."
        case "pause" if entry == "leave":
            # Older firmware does not tell. It keeps a game from its first disc on.
            is_kept = facts.get("kept", screen["kept"] and game["move_count"] > 0)
            fate = "keeping the game" if is_kept else "dropping this unplayed game"
            return f"Paused: leave to the menu, {fate}. Turn to choose, then press."
        case "pause":
            return f"Paused: {_PAUSE.get(entry, entry)}. Turn to choose, then press."
        case "settings":
            return f"Settings: {_setting(entry, settings or {})}. Turn to choose, then press."
        case "replay":
            return f"Replay{_move(game, facts, palette)}. Turn to step, hold to play on from here."
        case "puzzle" if entry in _PUZZLE_HELP:
            return f"Help: {_PUZZLE_HELP[entry]}. Turn to choose, then press."
        case "puzzle" if facts:
            return _puzzle(entry, facts)
        case "demo":
            kept = "; your game is kept" if screen["kept"] else ": the computer plays itself"
            return f"This is the demo{kept}. Turn or press to leave it."
    words = name.replace("_", " ").capitalize()
    return _PLAIN.get(name) or (f"{words}: {entry}." if entry else f"{words}.")


def _setting(entry: str, settings: dict[str, Any]) -> str:
    name = _SETTINGS.get(entry, entry)
    if entry == "size" and settings:
        return f"{name}, {settings['cols']} columns by {settings['rows']} rows"
    if entry not in settings:
        return name
    value = settings[entry]
    if isinstance(value, bool):
        return f"{name}, {'on' if value else 'off'}"
    unit = "%" if entry == "brightness" else ""
    return f"{name}, {_VALUES.get(value, value) or 'never'}{unit}"


def _colour(colour: str, palette: str) -> str:
    return "blue" if (colour, palette) == ("red", "colour_blind") else colour


def _who(game: dict[str, Any], number: int, palette: str) -> str:
    player = game["players"][number - 1]
    colour = _colour(player["colour"], palette)
    named = player["name"].lower() != player["colour"]
    return f"{player['name']} ({colour})" if named else colour.capitalize()


def _standing(game: dict[str, Any], palette: str) -> str:
    if game["status"] in _ENDINGS:
        return _ENDINGS[game["status"]]
    number = game["winner"] or game["turn"]
    who = _who(game, number, palette)
    if game["winner"]:
        return f"{who} wins"
    return f"{who} is thinking" if game["players"][number - 1]["computer"] else f"{who} to move"


def _score(game: dict[str, Any], facts: dict[str, Any], palette: str) -> str:
    said = f"Score: yellow {facts['yellow']}, {_colour('red', palette)} {facts['red']}"
    if not game["level"]:
        return said
    strength = "" if game["strength"] is None else f" at {game['strength']} of 100"
    return f"{said}. Level {game['level']}{strength}; wins in a row: {facts['streak']}"


def _trend(game: dict[str, Any], facts: dict[str, Any]) -> str:
    if not facts.get("trend"):
        return ""
    word = "stronger" if facts["trend"] > 0 else "weaker"
    return f" The computer is now {word}: {game['strength'] + facts['trend']} of 100."


def _solved(facts: dict[str, Any]) -> str:
    """Older firmware does not tell."""
    return f" {facts['solved']} solved so far." if "solved" in facts else ""


def _puzzle(entry: str, facts: dict[str, Any]) -> str:
    discs = "this disc" if facts["discs"] <= 1 else f"{facts['discs']} discs"
    said = f"Puzzle {facts['number']}: {_PUZZLE.get(entry, f'you are yellow; win with {discs}')}."
    if entry == "solved":
        return said + _solved(facts)
    if entry == "your move" and "hint" in facts:
        return f"{said} Hint: column {facts['hint'] + 1}."
    return f"{said} Hold {'to leave' if entry == 'damaged' else 'for a hint, or to skip or leave'}."


def _move(game: dict[str, Any], facts: dict[str, Any], palette: str) -> str:
    if not facts.get("move"):
        return ""
    said = f", move {facts['move']}"
    if "why" in facts:
        mistake = _MISTAKES.get(facts["why"], f"gave up a {facts['gave_up']}")
        said += f": {_who(game, 2 - facts['move'] % 2, palette)} {mistake}"
        said += "" if facts["better"] is None else f"; column {facts['better'] + 1} was better"
    return said
