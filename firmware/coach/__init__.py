"""Questions for the search, and those who ask them."""
