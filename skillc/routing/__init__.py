"""Which skills a prompt selects: words, the ranker and the router."""
