"""Every release's recorded answers still hold. A recording is never edited."""

import json
from pathlib import Path

import pytest

from tests.compat.questions import SURFACES

RECORDINGS = sorted(Path(__file__).parent.glob("*.json"))


def cut_to(old, new, key=None):
    """`new` without what `old` lacks, since results may gain fields, and settings values."""
    if key == "choices" and old and new:
        return [choice for choice in new if choice in old]
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], new[key], key) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [cut_to(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.mark.parametrize("surface", SURFACES, ids=lambda surface: surface.__name__)
def test_the_answers_of_every_release_still_hold(surface):
    answers = json.loads(json.dumps(list(surface())))
    assert RECORDINGS
    for recording in RECORDINGS:
        recorded = json.loads(recording.read_text("utf-8"))[surface.__name__]
        assert len(answers) >= len(recorded)
        for old, new in zip(recorded, answers, strict=False):
            assert json.dumps(cut_to(old, new)) == json.dumps(old), recording.name
