"""skillc's own templates, compiled once. A fault of this cache only costs compiling again."""

from contextlib import suppress

from jinja2 import __version__
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from skillc import resources

# Jinja's options and our filters shape a template's code too, and an upgrade leaves this cache.
_SHAPING_MODULES = ("templates.py", "filters.py")


class CompiledTemplates(FileSystemBytecodeCache):
    def __init__(self) -> None:
        super().__init__(resources.compiled_folder(), f"jinja-{__version__}-%s.cache")
        modules = (f"{resources.PACKAGE}/backends/{name}" for name in _SHAPING_MODULES)
        self._shaping_code = "".join(map(resources.read, modules))

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._shaping_code + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # unpickling a damaged file can raise anything
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # skillc may be installed where its user cannot write
            super().dump_bytecode(bucket)
