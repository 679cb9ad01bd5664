"""skillc's own templates, compiled once. A fault of this cache only costs compiling again."""

from contextlib import suppress

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from skillc import __version__, resources


class CompiledTemplates(FileSystemBytecodeCache):
    def __init__(self) -> None:
        # Jinja compares only a template's text, but our options and filters shape its code too.
        pattern = f"jinja-{jinja2.__version__}-skillc-{__version__}-%s.cache"
        super().__init__(resources.compiled_folder(), pattern)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # unpickling a damaged file can raise anything
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # skillc may be installed where its user cannot write
            super().dump_bytecode(bucket)
