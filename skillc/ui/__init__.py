"""`skillc ui`: a server on loopback for the page. It has no logic of its own."""
