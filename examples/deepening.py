"""Looks one move further, again and again, until three seconds have gone or its time is up."""

THINK_MS = 3000
WIN = 100


class OutOfTime(Exception):
    pass


def play(position):
    stop_at_ms = max(position.time_left_ms - THINK_MS, position.time_left_ms // 10)
    best = middle_first(position)[0]
    for depth in range(1, position.cols * position.rows - len(position.moves) + 1):
        try:
            score, column = search(position, depth, -WIN, WIN, stop_at_ms)
        except OutOfTime:
            break
        if score == -WIN:  # all is lost, but the last choice loses latest
            break
        best = column
        if score == WIN:
            break
    return best


def search(position, depth, alpha, beta, stop_at_ms):
    """The score for the player to move, if it is between alpha and beta, and the column for it."""
    if position.time_left_ms <= stop_at_ms:
        raise OutOfTime
    best = None
    for column in middle_first(position):
        then = position.after(column)
        if then.winner:
            return WIN, column
        score = 0
        if depth > 1 and not then.over:
            score = -search(then, depth - 1, -beta, -alpha, stop_at_ms)[0]
        if score > alpha:
            alpha, best = score, column
        if alpha >= beta:
            break
    return alpha, best


def middle_first(position):
    return sorted(position.playable, key=lambda column: abs(2 * column + 1 - position.cols))
