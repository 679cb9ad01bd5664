"""The words of a server's command line that are paths in the project."""

from msgspec.structs import replace

from skillc import lazy, paths
from skillc.equipment import Server
from skillc.fs.files import Files

_OPTION = lazy.pattern(r"--?[\w-]+=")
_EXPLICIT = lazy.pattern(r"\.\.?(?:/|$)")
_PLAIN = lazy.pattern(r"[\w.][\w./ -]*")
_BUILT = lazy.pattern(r"\.?[\w-]+/.*\.(?:py|[cm]?[jt]s|sh|rb|php|jar|dll)")


class ServerPaths:
    def __init__(self, server: Server, files: Files, folder: str) -> None:
        """`folder` is the one that they start from."""
        self._server, self._files, self._folder = server, files, folder

    def has_any(self) -> bool:
        """A script that is yet to be built counts, since starting at the root harms nothing."""
        server = self._server
        is_built = any(map(_BUILT.fullmatch, server.args))
        return is_built or self.below("..") != server

    def below(self, prefix: str) -> Server:
        """The server with each path after `prefix`."""
        server = self._server
        command = server.command
        if "/" in command:  # any other is looked up in PATH
            command = self._moved(command, prefix, is_path=bool(_PLAIN.fullmatch(command)))
        args = tuple(self._moved(word, prefix) for word in server.args)
        env = {name: self._moved(value, prefix) for name, value in server.env.items()}
        return replace(server, command=command, args=args, env=env)

    def _moved(self, word: str, prefix: str, is_path: bool = False) -> str:
        found = _OPTION.match(word)
        option = found[0] if found else ""
        path = word.removeprefix(option)
        if not (is_path or _EXPLICIT.match(path) or self._is_committed(path)):
            return word
        if path == ".":
            return option + prefix
        return f"{option}{prefix}/{path.removeprefix('./')}"

    def _is_committed(self, word: str) -> bool:
        """A bare word such as `docs` may be a subcommand. What git ignores differs by checkout."""
        if not _PLAIN.fullmatch(word) or not ("/" in word or "." in word):
            return False
        path = paths.normal(self._folder, word)
        if paths.is_outside(path) or not self._files.probe(path).kind:
            return False
        return not self._files.ignored([path])
