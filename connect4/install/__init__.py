"""Getting the firmware onto a board: over USB, or as a UF2 image."""
