"""Values in validation commands: they reach programs whole, and never run."""

import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillc.diagnostics import SkillcError, Span
from skillc.running.shell.placeholders import shell_arguments
from tests.running.scripts import sandboxed, stopped


@pytest.mark.posix_shell
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.text("ab $`'\"\\;*(){}\n-", max_size=12))
def test_a_value_is_one_word_however_it_is_quoted(value):
    command = """printf '%s|' {v} "<{v}>" 'a {v}' --x={v} {list} "$(printf %s. {v})" '{print}'"""
    arguments = shell_arguments(command, {"v": value, "list": [value, 1]}, set(), Span(""))
    printed = subprocess.run(["sh", *arguments], capture_output=True, text=True).stdout
    words = [
        value,
        f"<{value}>",
        f"a {value}",
        f"--x={value}",
        value,
        "1",
        f"{value}.",
        "{print}",
        "",
    ]
    assert printed == "|".join(words)


@pytest.mark.parametrize(
    "command",
    [
        'sh -c "cat {v}"',
        "bash -ec 'cat {v}'",
        "eval cat {v}",
        "echo $(( {v} ))",
        "(( {v} > 3 ))",
        "[[ {v} -gt 3 ]]",
        "python3 - <<EOF\nopen('{v}')\nEOF",
        "python3 -c 'open(\"{v}\")'",
    ],
)
def test_a_value_is_never_put_into_code(command):
    with pytest.raises(SkillcError, match="inside code"):
        shell_arguments(command, {"v": "x"}, set(), Span(""))


@pytest.mark.parametrize("command", ["node -c {v}", "bash -e {v}", "sh -c 'cat \"$1\"' sh {v}"])
def test_a_value_may_follow_an_interpreter(command):
    assert shell_arguments(command, {"v": "x"}, set(), Span(""))[2:] == ["sh", "x"]


@pytest.mark.posix_shell
@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("# don't need {absent}\nprintf %s {v}", "a  'b"),
        ("printf %s a#{v} # it's {v}", "a#a  'b"),
        ("""printf %s "$(printf %s '{v}') {v}" """, "a  'b a  'b"),
        ("cat <<'EOF'\nit's {x}\nEOF\nprintf %s {v}", "it's {x}\na  'b"),
        ("printf %s $(( {n} + 1 )) '((' {v}", "3((a  'b"),
        ("f() { printf %s {v}; }; shift; f other", "a  'b"),
    ],
)
def test_quotes_are_followed_as_the_shell_does(command, printed):
    arguments = shell_arguments(command, {"v": "a  'b", "n": 2}, set(), Span(""))
    assert subprocess.run(["sh", *arguments], capture_output=True, text=True).stdout == printed


NEVER = r"""
bash -euo pipefail -c 'echo {v}'
bash -o errexit -O extglob -c "echo {v}"
bash --rcfile x -c {v}
bash -c -- {v}
bash -c -e {v}
bash -co errexit {v}
bash -oo errexit nounset -c {v}
bash +c {v}
bash -{v} x
/bin/bash -c {v}
"ba"'sh' "-c" {v}
\sh -c {v}
env -i A=1 sh -c {v}
env -u cat sh -c {v}
env -S 'sh -c {v}'
env --split-string={v}
env {v}
sudo -u node sh -c {v}
sudo -u bob {v}
timeout -k 1 5s {v}
timeout 5 nice -n 3 bash -c {v}
uv run --with x python -c 'print({v})'
uv run --with {v} pytest
uv run {v}
npx -y {v}
npx -c 'echo {v}'
docker run image sh -c {v}
command eval {v}
exec {v}
find . -exec sh -c 'echo {v}' ';'
find . -exec true ';' -exec {v} ';'
find {v} -exec sh -c 'cat {}' ';'
xargs sh -c {v}
echo {v} | xargs sh -c
echo {v} | xargs -I % sh -c 'echo %'
echo {v} | xargs -0 -I{} {}
echo {v} | xargs env
python -W ignore -c 'print({v})'
python3.12 -Xutf8 -Bc {v}
python -c'print({v})'
python -m {v}
node --eval={v}
node --no-warnings -p {v}
node --import {v} a.js
node --experimental-loader {v} a.js
node --input-type module --print {v}
node -e 1 -e {v}
perl -lne 'print {v}'
perl -e 1 -e {v}
perl -M{v} a.pl
ruby -rjson -e {v}
php -r {v}
lua -e {v}
awk '/{v}/' f
awk -F , -v a=1 {v}
awk -f {v}
sed -n 's/a/{v}/p' f
sed -e p f -e {v}
sed p f --expression={v}
jq -r --arg a b .{v} f
ssh host cat {v}
trap 'rm {v}' EXIT
trap 'eval $a' EXIT; a={v}
source {v}
. ./{v}
{v}
./bin/{v} x
A=1 >/dev/null {v}
true && ! {v}
if true; then {v}; fi
if [[ -n a ]] then {v}; fi
for a do {v}; done
case a in a) {v};; esac
f() { {v}; }; f
f() { eval "$1"; }; f {v}
echo "$({v})"
echo `{v}`
$(echo {v})
eval "$(echo {v})"
eval "$1"; echo {v}
a={v}; $a
a={v}; sh -c "$a"
export A={v}; sh -c 'eval "$A"'
for a in {v}; do sh -c "$a"; done
sh -c 'eval "$1"' sh {v}
sh -c '"$@"' sh {v}
sh -c '$0' {v}
echo {v} | sh
echo {v} | cat | env bash -s
echo {v} |& python3 -
echo {v} | sh /dev/stdin
echo {v} | (true; sh)
echo {v} | . /dev/stdin
echo {v} | echo "$(sh)"
echo {v} | sed -f - f
echo {v} | while read -r a; do eval "$a"; done
echo {v} > >(sh)
sh <<< {v}
{ true; sh; } <<< {v}
exec <<< {v}; sh
sh <(echo {v})
sh < <(echo {v})
echo {v} > f; sh ./f
echo {v} | tee f; ./f
exec > f; echo {v}; sh f
echo >&{v}
echo $[ {v} ]
echo ${a[{v}]}
echo ${PATH:{v}:1}
a[{v}]=1
let a={v}
a=({v})
coproc {v}
"""
# Here a plain value can do no more than name something.
ONLY_PLAIN = r"""
unheard-of {v}
unheard-of --run 'echo {v}'
/opt/unheard-of {v}
node_modules/.bin/unheard-of {v}
./copy-of-bash -c 'echo {v}'
python manage.py shell -c {v}
$SHELL -c 'echo {v}'
echo {v} | unheard-of
unheard-of <<< {v}
CC={v} make
BASH_ENV={v} bash a.sh
env NODE_OPTIONS={v} node a.js
python -m timeit {v}
python -c 'import sys; exec(sys.argv[1])' {v}
awk -v a={v} 'BEGIN { system(a) }'
perl -ne print {v}
git -c core.pager={v} log
git grep -O{v} a
sudo -s echo {v}
echo {v} > conftest.py; pytest
a={v}; (( a ))
declare -i a; a={v}
read {v}
test -v {v}
printf -v {v} a
[[ $(grep -c {v} f) -gt 0 ]]
for f in {v}; do n=$((n + 1)); done
a={v}; awk -v n=$a 1
a={v}; env A=$a true
echo {v} | sed e
perl -pe 1 -- src/{v}
bun exec {v}
deno eval {v}
"""
ANY_OPERAND = r"""
uv run --with x pytest {v}
pdftotext {v} - | grep -q Total
unzip -t {v}
curl -fsS {v}
pytest {v}
pytest -q -k {v} | tail -1
python -m pytest {v}
uv run --frozen pytest {v}
timeout 10 npx --yes eslint {v}
. .venv/bin/activate && pytest {v}
python {v}
bash -e {v}
node --test {v}
node -e 'console.log(process.argv[1])' {v}
awk '{print $1}' {v}
sed -n 1p {v}
jq -e .version {v}
git diff --exit-code {v}
find . -name {v} -exec cat {} +
for f in {v}; do ruff check "$f"; done
printf {v}
"""
ANY_VALUE = r"""
grep -F -- {v} {v}
sh -c 'cat "$1"' sh {v}
bash -euo pipefail -c 'grep -F -- "$1" f | wc -l' bash {v}
python {skill_dir}/check.py -c {v}
python -W ignore "$SKILL_DIR/check.py" {v}
{skill_dir}/check.sh {v}
uv run --with x {skill_dir}/check.py {v}
deno run {skill_dir}/check.ts {v}
bun {skill_dir}/check.ts {v}
./scripts/check.sh --name={v}
python -c 'import sys; print(sys.argv[1])' {v}
NAME={v} python check.py
env NAME={v} python check.py
echo {v} | python check.py
awk -v name={v} '$1 == name' f
jq -e --arg name {v} '.[$name]' f
sed -n 1p -- {v}
git log -- {v}
unheard-of | grep -F -- {v} || { echo missing; exit 1; }
test -f {v} && make
test "$(grep -cF "## [{v}]" f)" -eq 1
[[ -f a && ( {v} == b || {v} =~ ^(a|b)$ ) ]]
case {v} in a | b) true ;; *) exit 1 ;; esac
command -v {v} >/dev/null 2>&1
trap 'rm -f out' EXIT; cat {v}
cd "$(git rev-parse --show-toplevel)" && wc -l < {v}
echo {v} | xargs -n1 echo
"""
SYNTAX = ["a; b", "$(a)", "a[`b`]", "a'b", 'a"b', "a\nb", "a|", "a b", "A=b"]
OPTIONS = ["-c", "--eval", "+c"]


def lines(text):
    return text.strip().split("\n")


def refusal(command, value, **more):
    try:
        shell_arguments(command, {"v": value, "skill_dir": "/a b/skill", **more}, set(), Span(""))
    except SkillcError as problem:
        assert problem.diagnostics[0].code == "unsafe-command"
        return problem.diagnostics[0].message
    return ""


@pytest.mark.parametrize("command", lines(NEVER))
def test_not_even_a_plain_value_goes_where_it_would_run(command):
    assert refusal(command, "name")


@pytest.mark.parametrize("command", lines(ONLY_PLAIN))
def test_where_skillc_cannot_tell_a_value_must_be_plain(command):
    assert refusal(command, "src/café_1.py::test") == ""
    assert [value for value in SYNTAX if not refusal(command, value)] == []


@pytest.mark.parametrize("command", [*lines(ANY_OPERAND), "unheard-of {v}"])
def test_a_value_does_not_become_an_option(command):
    assert [value for value in OPTIONS if not refusal(command, value)] == []


@pytest.mark.parametrize("command", lines(ANY_OPERAND))
def test_an_operand_may_be_any_other_text(command):
    assert [value for value in SYNTAX if refusal(command, value)] == []


@pytest.mark.parametrize("command", [*lines(ANY_VALUE), "python - {v} <<'END'\nprint('$(')\nEND"])
def test_data_may_be_any_text(command):
    assert [value for value in SYNTAX + OPTIONS if refusal(command, value)] == []


@pytest.mark.parametrize(
    ("command", "value"),
    [
        ("python {v}", ["-c", "print(1)"]),
        ("python {v}", ["/usr/lib/python3/timeit.py", "print(1)"]),
        ("test {v}", ["-v", "a[$(b)]"]),
        ("a={v}; test $a", "-v a[$(b)]"),
        ("find . -exec echo {v} +", [";", "-exec", "b", "{}"]),
        ("a={v}; sh <<END\n$a\nEND", "b"),
        ("echo {v} | xargs sed p", "'-e' 'e b'"),
        ("python -W {none} x -c {v}", "b"),
    ],
)
def test_values_cannot_join_up_to_make_code(command, value):
    assert refusal(command, value, none=[])


def test_a_number_may_stand_in_code_and_an_odd_folder_may_not():
    assert refusal("timeout {v} sed -n {v}p f", 3) == ""
    assert refusal("sh -c 'cat {skill_dir}/a'", "", skill_dir="/plain/skill") == ""
    assert "`{skill_dir}` is inside code" in refusal("sh -c 'cat {skill_dir}/a'", "")


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*" \n;|&<>()'\"`$\\{}#", "{v}", "[[", "]]", "case", "in", "sh"])))
def test_any_line_is_taken_or_refused(pieces):
    try:
        arguments = shell_arguments("".join(pieces), {"v": "a; b"}, set(), Span(""))
    except SkillcError as problem:
        assert problem.diagnostics[0].code in ("unsafe-command", "missing-input")
    else:
        assert "a; b" not in arguments[1]


@sandboxed
@pytest.mark.parametrize("command", ["bash -euo pipefail -c 'echo {v}'", "other {v}", "sh {v}"])
def test_verify_says_why_it_refuses(project, command, snapshot):
    source = {"description": "Use to check.", "validation": command}
    project.write({"skill-src/check.yaml": json.dumps(source)})
    assert stopped(project, "check", "--input", "v=-c a; b", command="verify") == snapshot


@sandboxed
def test_harmless_commands_get_any_text(project):
    text = "-c a; echo $((6*7)) 'b'"
    commands = [
        "grep -F -- {v} {file}",
        "bash -euo pipefail -c 'cat -- \"$1\"' bash {file}",
        "python {skill_dir}/show.py {v}",
        "env V={v} timeout 9 python -c 'import os; print(os.environ[\"V\"])'",
        "awk -v v={v} 'BEGIN { print v }'",
        'for f in {file}; do cat "$f"; done',
    ]
    checks = [{"command": command, "expect_output": text} for command in commands]
    source = json.dumps({"description": "Use to check.", "validation": checks})
    own = {"skill.yaml": source, "show.py": "import sys; print(sys.argv[1])"}
    project.write({"my notes": text, **{f"skill-src/check/{name}": own[name] for name in own}})
    run = project.run("verify", "check", "--input", f"v={text}", "--input", "file=my notes")
    assert run.status == 0, run.text
