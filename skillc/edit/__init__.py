"""Get, set and remove by key path in files that people also edit, keeping every other byte."""

from skillc.edit.document import Document
from skillc.edit.syntax import Bare, Keys

__all__ = ["Bare", "Document", "Keys"]
