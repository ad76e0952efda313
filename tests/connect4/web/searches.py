"""What the solver is doing. These functions run in its process."""

from connect4.engine import solver
from connect4.web import solver_process

_noted = []


def note():
    """Remembers the questions that are being worked on, and says how many they are."""
    _noted[:] = [one.work for one in solver_process._questions.values() if one.work.running()]
    return len(_noted)


def stall_next_review():
    """After its first step, since the books make a real one quick."""
    review = solver.review

    def stalled(game, stop, on_progress):
        solver.review = review
        on_progress(review(game))
        if stop.wait(60):
            raise solver.Stopped

    solver.review = stalled


def endings():
    """What each of those raised, or None while one is still at work."""
    if all(work.done() for work in _noted):
        return [type(work.exception()) for work in _noted]
