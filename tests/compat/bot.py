def play(position):
    return position.playable[0]
