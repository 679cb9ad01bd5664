"""Checks on what a build is about to write."""
