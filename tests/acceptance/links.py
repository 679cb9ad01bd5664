"""The link scanner against markdown-it-py: python -m tests.acceptance.links FOLDER...

For each Markdown file, the two must find the same relative paths. It prints each difference, and
fails if more than one path in a hundred differs.
"""

import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

from skillc.markdown import relative_links

PARSER = MarkdownIt()
# Addresses, absolute paths and placeholders, which skillc never moves.
NO_RELATIVE_PATH = re.compile(r"^$|^[/~\\]|[:{}$*|\[\]<>]|^\.{3}$|^www\.")


class Targets(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found = []

    def handle_starttag(self, tag, attributes):
        self.found += [value for name, value in attributes if name in ("href", "src") and value]


def by_oracle(text):
    environment, targets = {}, []
    for block in PARSER.parse(text, environment):
        for token in block.children or [block]:
            targets += [token.attrs[name] for name in ("href", "src") if name in token.attrs]
            if token.type.startswith("html_"):
                html = Targets()
                html.feed(token.content)
                targets += html.found
    definitions = [*environment.get("references", {}).values()]
    for definition in definitions + environment.get("duplicate_refs", []):
        if re.search(r"\..|/", definition["href"]):  # not `[note]: word`
            targets.append(definition["href"])
    paths = {unquote(re.split("[#?]", target)[0]) for target in targets}
    return {path for path in paths if not NO_RELATIVE_PATH.search(path)}


def by_scanner(text):
    return {link.path for link in relative_links(text)}


def main(folders):
    files = agreed = missed = extra = 0
    for folder in folders:
        for file in sorted(filter(Path.is_file, Path(folder).rglob("*.md"))):
            text = file.read_text(encoding="utf-8", errors="replace")
            files += 1
            if not re.search(r"\][(:]|href|src", text, re.IGNORECASE):
                continue
            wanted, found = by_oracle(text), by_scanner(text)
            agreed += len(wanted & found)
            missed += len(wanted - found)
            extra += len(found - wanted)
            if wanted != found:
                print(f"{file}: missed {sorted(wanted - found)}, extra {sorted(found - wanted)}")
    print(f"{files:,} files: {agreed:,} paths agree, {missed:,} are missed, {extra:,} are extra")
    return 100 * (missed + extra) > agreed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
