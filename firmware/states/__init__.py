"""The screens. `machine` has the table of transitions between them."""
