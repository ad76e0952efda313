"""The screens. `ui` has the table of transitions between them."""
