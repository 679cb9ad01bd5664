"""skillc's own templates, compiled once."""

from contextlib import suppress

from jinja2 import __version__
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from skillc import resources


class CompiledTemplates(FileSystemBytecodeCache):
    def __init__(self) -> None:
        super().__init__(resources.compiled_folder(), f"jinja-{__version__}-%s.cache")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # skillc may be installed where its user cannot write
            super().dump_bytecode(bucket)
