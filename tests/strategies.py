"""What several tests ask Hypothesis for."""

from hypothesis import strategies as st

# All that UTF-8 can hold. Hypothesis's default is the same set, but takes seconds to work out.
CHARACTERS = st.characters(exclude_categories=["Cs"])
