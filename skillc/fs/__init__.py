"""The file system: a small interface for reading, and one transaction for writing."""
