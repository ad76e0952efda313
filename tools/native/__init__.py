"""Long runs on this computer: compiled engines, their games, and yardsticks in C."""
