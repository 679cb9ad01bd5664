"""`skillc eject`: from a project to plain native files. `run.py` shows the steps."""
