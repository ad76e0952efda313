"""Getting the firmware onto a board: over USB, as a UF2 image, or with mip."""
