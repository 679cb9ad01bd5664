import re
from hashlib import sha256

import pytest
import yaml

from skillc.fs.stat_keys import seal
from tests.live.conftest import model  # noqa: F401
from tests.released.folders import WRITTEN_FILE, typed_folders, write

WRITTEN = yaml.safe_load(WRITTEN_FILE.read_bytes())
_INDEX_SECTION = re.compile(r"(?<=section \(index\) )\w+( -->\n(.*?)\n\n<!-- skillc:)", re.DOTALL)


def short_digest(text):
    return sha256(text.encode()).hexdigest()[:8]


def at_home(text, home, label):
    """As 0.1.0 would have written it here. An index names the home, so its digest moves too."""
    text = text.replace("<HOME>", home).replace("<LABEL>", label)
    return _INDEX_SECTION.sub(
        lambda found: short_digest(" ".join(found[2].split())) + found[1], text
    )


@pytest.fixture
def released(tmp_path, home):
    """The folders by name, as 0.1.0 left them."""
    folders = typed_folders(tmp_path)
    place = home.root.as_posix(), f"personal-{short_digest(str(folders['personal'].root))}"
    for name, files in WRITTEN.items():
        if name == "home":
            files = {at_home(path, *place): at_home(text, *place) for path, text in files.items()}
        write(folders[name], files)
    for record in tmp_path.rglob("owned"):
        record.write_bytes(
            record.read_bytes().replace(b"<SEAL>", seal(str(record.parent)).encode())
        )
    return folders
