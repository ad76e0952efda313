from hypothesis import example, given

from firmware.game.errors import is_text
from tests.strategies import CHARACTERS


@given(CHARACTERS)
@example("\u0800")
@example("\U00010000")
@example("\U0010ffff")
def test_every_character_is_valid(char):
    assert is_text(char.encode())


def test_what_only_micropython_would_decode_is_not_valid():
    class Lax(bytes):
        def decode(self):
            return ""

    for form in ("c08a", "e0808a", "eda080", "f080808a", "f4908080", "f5808080"):
        assert not is_text(Lax.fromhex(form))
