"""Validation commands: shell lines in which no value may become code."""

from skillc.running.shell.placeholders import shell_arguments

__all__ = ["shell_arguments"]
