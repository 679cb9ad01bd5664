"""The test puts a stand-in in the place of this server."""
