LEVELS = ("beginner", "easy", "medium", "hard", "perfect")
DOTS = (1, 2, 3, 4, 5)  # how strong the panel shows each to be
