"""Every screen, and which follows which."""

from firmware.screens.dark import Dark
from firmware.screens.demo import Demo
from firmware.screens.fault import Fault
from firmware.screens.game_over import GameOver
from firmware.screens.menu import Menu
from firmware.screens.other_games import OtherGames
from firmware.screens.pause import Pause
from firmware.screens.play import Play
from firmware.screens.puzzle import Puzzle
from firmware.screens.replay import Replay
from firmware.screens.retry import Retry
from firmware.screens.screen import Screen
from firmware.screens.selftest import SelfTest
from firmware.screens.settings import Settings
from firmware.screens.setup import Setup
from firmware.screens.show import Show
from firmware.screens.who import Who

# Those of one menu stand there in this order.
SCREENS: "tuple[type[Screen], ...]" = (
    Menu,
    Play,
    Pause,
    GameOver,
    Replay,
    Retry,
    Puzzle,
    OtherGames,
    Who,
    Settings,
    Setup,
    SelfTest,
    Show,
    Fault,
    Demo,
    Dark,
)

# screen: {its reason to leave: the next screen}. A screen's name is also a reason that leads to it.
_TRANSITIONS = {
    Menu: {"hold": Settings, "who solves": Who},
    Play: {"over": GameOver, "hold": Pause},
    Pause: {"continue": Play, "hint": Play},
    Demo: {"long idle": Dark},
}
_FROM_ANY = {"back": Menu, "wake": Menu, "start": Play, "remote move": Play, "idle": Demo}
_FROM_ANY.update({screen.NAME: screen for screen in SCREENS})


def following(screen: Screen, reason: str) -> "type[Screen]":
    found = _TRANSITIONS.get(type(screen), _FROM_ANY).get(reason) or _FROM_ANY.get(reason)
    if not found:
        raise KeyError(f"no screen follows {screen.NAME} for the reason {reason}")
    return found
