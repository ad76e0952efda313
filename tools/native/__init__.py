"""Long runs on this computer: the compiled engine, its games, and a C compiler."""
