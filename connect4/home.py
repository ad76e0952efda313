"""Where the desktop product keeps its data between runs."""

from pathlib import Path

import platformdirs


class CannotStart(Exception):
    pass


def data_folder() -> Path:
    return platformdirs.user_data_path("connect4", appauthor=False)
