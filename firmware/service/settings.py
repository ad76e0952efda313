"""The calls on the settings."""

from firmware.game import errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.states.ui import Ui


class SettingsCalls:
    def __init__(self, ui: "Ui") -> None:
        self._ui = ui
        self._settings = ui.settings

    def get_settings(self) -> dict:
        return {
            "values": self._settings.values,
            "problems": self._settings.problems + self._ui.panel.problems,
            "max_brightness": self._ui.panel.max_brightness,
        }

    def set_settings(self, changes: dict) -> bool:
        """All or none. Says whether they reached the flash."""
        if not isinstance(changes, dict):
            raise errors.BadArgument("changes must be an object")
        try:
            self._settings.change(changes)
        except ValueError as error:
            raise errors.BadArgument(str(error))
        return self._settings.save()
