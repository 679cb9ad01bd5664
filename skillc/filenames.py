"""The names of skillc's own files and folders in a project."""

CONFIG_FILE = "skillc.yaml"
PERSONAL_FILE = "skillc.local.yaml"
DEFAULT_SOURCES = "skill-src"
STATE_FOLDER = ".skillc"
LIBRARIES = f"{STATE_FOLDER}/libraries"
PATCHES = "skill-patches"
UNDO_FOLDER = "undo"  # in the state folder
# What other programs leave among the sources, in lower case.
LITTER = frozenset((".git", STATE_FOLDER, "node_modules", "__pycache__", ".ds_store"))
