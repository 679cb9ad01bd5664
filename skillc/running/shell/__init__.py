"""Validation commands: shell lines in which no value may become code."""
