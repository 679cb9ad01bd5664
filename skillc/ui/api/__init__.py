"""The calls that the page makes. `ui/app.py` imports every module here."""
