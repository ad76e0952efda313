"""The names that a Pico keeps for good. `python -m tools.names --list` shows who has each."""

from connect4.install.program import compile_module
from tools import names


def test_the_names_leave_room_for_a_users_bot(micropython):
    assert names.count(names.users(micropython)) <= names.LIMIT


def test_names_and_short_texts_are_read_from_compiled_code():
    long_name = "very_" * 20 + "long"
    source = f"def greet(whom): return whom.{long_name}, 'hello', len('too long to be a name')"
    found = names.name_table(compile_module("/m.py", source.encode()))
    assert set(found) == {"m.mpy", "greet", "whom", long_name, "hello"}
