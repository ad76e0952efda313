LEVELS = ("beginner", "easy", "medium", "hard", "perfect")
