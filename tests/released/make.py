"""How `written.yaml` was made: all that skillc 0.1.0 stored for the folders of `typed.yaml`.

    git archive 4fee8c8 --prefix=released/ | tar -x -C /tmp
    python -m tests.released.make /tmp/released

The cache is left out. What names this machine becomes a word in angle brackets.
"""

import os
import re
import sys
import tempfile
import threading
from pathlib import Path

import yaml

from tests.live.model import Model
from tests.released.folders import TYPED, WRITTEN_FILE, typed_folders

COMMANDS = [
    ("language", "build"),
    ("language", "run greet --input name=Ada --no-sandbox"),
    ("language", "test --live --endpoint {url} --model small --save-baseline"),
    ("tools", "build"),
    ("sharing", "add ../library review weekly api --ref main --path skills"),
    ("sharing", "build"),
    ("sharing", "pack"),
    ("personal", "build --user"),
]
CHOICES = {"周报": "weekly", "endpoint": "api", "column": "migrate-db", "hello": "greet"}


def reply(body):
    request = body["messages"][-1]["content"]
    chosen = next((name for word, name in CHOICES.items() if word in request), "NONE")
    return f"{chosen}. Hello"


def stored_in(folder, typed, top):
    files = {}
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder).as_posix()
        if not file.is_file() or "/cache/" in path:
            continue
        content = file.read_bytes()
        if not path.endswith((".skill", ".zip", ".gz")):
            content = portable(content.decode(), top)
        if content != typed.get(path):
            files[portable(path, top)] = content
    return files


def portable(text, top):
    text = text.replace(str(top / "home"), "<HOME>")
    text = re.sub(r"personal-[0-9a-f]{8}", "<LABEL>", text)
    return re.sub(r"(?<=^skillc-owned 1 )\S+", "<SEAL>", text)


def as_block(dumper, text):
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


def main(released):
    with tempfile.TemporaryDirectory() as scratch, Model() as model:
        top = Path(scratch).resolve()
        folders = typed_folders(top)
        model.usual = reply
        threading.Thread(target=model.serve_forever, daemon=True).start()
        path = os.environ["PATH"]
        os.environ.clear()  # no variable may move a tool's folder out of the scratch home
        os.environ.update(PATH=path, HOME=str(top / "home"), USER="ada")
        for name, command in COMMANDS:
            words = command.format(url=model.url).split()
            run = folders[name].spawn(*words, env={"PYTHONPATH": released})
            assert run.status == 0, run.text
        model.shutdown()
        del folders["library"]
        written = {name: stored_in(top / name, TYPED[name], top) for name in folders}
    yaml.SafeDumper.add_representer(str, as_block)
    WRITTEN_FILE.write_bytes(yaml.safe_dump(written, allow_unicode=True, encoding="utf-8"))


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
