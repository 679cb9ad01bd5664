"""`secret` is a note only for what cannot work. Every key here is made of random bytes."""

import base64
import json
import random
import textwrap

import pytest

from tests.support import checksummed

FILLING = random.Random(1).randbytes(1200)
RSA = b"\x30\x82\x04\xa4\x02\x01\x00" + FILLING[:1185]
EC = b"\x30\x77\x02\x01\x01\x04\x20" + FILLING[:114]
ED25519 = b"\x30\x2e\x02\x01\x00" + FILLING[:43]
OPENSSH = b"openssh-key-v1\0" + FILLING[:240]
AWS = "AKIA" + "Q7RT2MZX5KWB3NVC"


def pem(key, label="PRIVATE KEY", end="\n"):
    lines = "\n".join(textwrap.wrap(base64.b64encode(key).decode(), 64))
    return f"-----BEGIN {label}-----\n{lines}{end}-----END {label}-----\n"


REAL = {
    "rsa": pem(RSA),
    "in json": json.dumps(pem(RSA)).replace("/", "\\/").replace("\\/", "/", 3),
    "in pieces": pem(RSA).replace("\n", '\\n" +\n  "').replace('" +\n  "', "", 1),
    "with no end": pem(RSA).partition("-----END")[0],
    "half": pem(RSA[:600], end="...\n"),
    "ec": pem(EC),
    "the start of ec": pem(EC[:39], end="...\n"),
    "ed25519": pem(ED25519),
    "openssh": pem(OPENSSH),
    "pgp": pem(FILLING[:90], "PGP PRIVATE KEY BLOCK"),
    "raw": pem(FILLING[:64], "NEBULA ED25519 PRIVATE KEY"),
    "cosign": pem(b'{"kdf":{"name":"scrypt"}}' + FILLING[:90], "ENCRYPTED SIGSTORE PRIVATE KEY"),
    "github": checksummed("gho_"),
    "github, of another length": checksummed("ghr_") + "k3Zp" * 2,
    "npm": checksummed("npm_"),
    "aws": AWS,
}
SAMPLES = {
    "cut rsa": pem(RSA[:150], end="...\n"),
    "cut openssh": pem(OPENSSH[:60], end="...\n"),
    "no key": pem(b"Paste the whole of the key that was made here"),
    "github": checksummed("ghp_")[:-2] + "zz",
    "npm": checksummed("npm_")[:-2] + "zz",
    "hexadecimal": "ghr_" + FILLING[:38].hex(),
    "aws": AWS.replace("7", "9"),
    "signed": f"https://example.com/a?X-Amz-Credential={AWS}%2F",
    "called a test": "sk-ant-" + "test-" + FILLING[:20].hex(),
}


def severities(project, text, file="keys.md"):
    project.skill("pdf", body=f"Use {file}").write({f"skill-src/pdf/{file}": text}).commit()
    found = project.run("check", "--json").json["diagnostics"]
    return [one["severity"] for one in found if one["code"] == "secret"]


@pytest.mark.parametrize("name", REAL)
def test_what_may_work_is_a_warning(project, name):
    assert severities(project, REAL[name]) == ["warning"]


@pytest.mark.parametrize("name", SAMPLES)
def test_what_cannot_is_a_note(project, name):
    assert severities(project, SAMPLES[name]) == ["note"]


@pytest.mark.parametrize(
    ("file", "before", "severity"),
    [
        ("test_sign.py", "TEST_KEY = '''", "note"),
        ("fixtures/key.txt", "", "note"),
        ("test_sign.py", "LATEST_KEY = '''", "warning"),
        ("sign.py", "TEST_KEY = '''", "warning"),
        ("fixtures/account.json", '{"private_key_id": "1", "private_key": "', "warning"),
    ],
)
def test_a_whole_key_is_a_note_only_where_it_was_made_for_a_test(project, file, before, severity):
    assert severities(project, before + pem(RSA), file) == [severity]


def test_a_skill_about_fixtures_is_none_itself(project):
    project.skill("test-data", body=pem(RSA))
    found = project.run("check", "--json").json["diagnostics"]
    assert [one["severity"] for one in found if one["code"] == "secret"] == ["warning"]


def test_an_issued_token_is_a_warning_even_among_fixtures(project):
    assert severities(project, REAL["github"], "fixtures/token.txt") == ["warning"]


def test_a_key_that_is_only_noted_is_still_not_copied(project):
    project.skill("pdf").write({"skill-src/pdf/fixtures/key.txt": pem(RSA)}).build()
    assert [path.parts[-4] for path in project.root.rglob("key.txt")] == ["skill-src"]
