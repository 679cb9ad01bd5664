"""The calls that the page makes. `ui/calls.py` names each module here, and imports it on demand."""
