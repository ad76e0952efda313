"""Why a request is refused, in the one form that every route uses."""

import json

from starlette.responses import Response


class Refusal(Exception):
    def __init__(self, status: int, name: str, detail: str) -> None:
        super().__init__(detail)
        self.status, self.name, self.detail = status, name, detail

    def response(self, headers: dict[str, str] | None = None) -> Response:
        # As ASCII, because a detail may quote half a character that the client sent.
        body = json.dumps({"error": self.name, "detail": self.detail})
        return Response(body, self.status, headers, "application/json")


class BoardAway(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__(503, "BoardAway", detail)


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
