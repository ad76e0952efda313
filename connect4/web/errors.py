"""Why a request is refused, in the one form that every route uses."""

import json

from starlette.responses import Response


class Refusal(Exception):
    def __init__(self, status: int, name: str, detail: str) -> None:
        super().__init__(detail)
        self.status, self.name, self.detail = status, name, detail

    def as_json(self) -> str:
        # As ASCII, because a detail may quote half a character that the client sent.
        return json.dumps({"error": self.name, "detail": self.detail})

    def response(self, headers: dict[str, str] | None = None) -> Response:
        return Response(self.as_json(), self.status, headers, "application/json")


class BoardAway(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__(503, "BoardAway", detail)


class TooHard(Refusal):
    def __init__(self) -> None:
        super().__init__(504, "TooHard", "the search has found no answer in time")


_STATUS = {
    "UnknownGame": 404,
    "IdTaken": 409,
    "NotStarted": 409,
    "OutOfTurn": 409,
    "GameOver": 409,
    "TooManyGames": 409,
    "NotSaved": 507,
    "Busy": 429,
}


def from_firmware(error: dict) -> Refusal:
    """The refusal for a JSON-RPC error. One without a name is no fault of the client's."""
    name, message = error.get("data"), str(error.get("message"))
    if not isinstance(name, str):
        return Refusal(502, "BoardFault", f"the board answered: {message}")
    return Refusal(_STATUS.get(name, 422), name, message)
