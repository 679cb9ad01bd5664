"""The programs that skillc knows not to run their arguments, and how interpreters take theirs.

What is missing here is treated with more care, not less: an unknown program or option gets only
plain values.
"""

import re
from typing import NamedTuple


def _names(text: str) -> frozenset[str]:
    return frozenset(name.strip() for name in text.split(","))


# No argument of these, and no option, starts a program. `for` and `case` are the shell's.
TEXT_TOOLS = _names(
    ":, base64, basename, case, cat, cd, chmod, cmp, comm, cp, cut, date, diff, dirname, du, echo,"
    "egrep, exit, expr, false, fgrep, file, for, grep, head, ln, ls, md5sum, mkdir, mv, od, paste,"
    "readlink, realpath, rm, select, seq, sha1sum, sha256sum, sha512sum, sleep, stat, tail, tee,"
    "touch, tr, true, type, uniq, wc, which, command -v"
)
# These take their operands as names or patterns, but have options that load code.
CHECKERS = _names(
    "black, compileall, eslint, flake8, jest, json.tool, mypy, prettier, py_compile, pyright,"
    "pytest, rg, ruff, shellcheck, sort, tsc, unittest, vitest, xmllint, yamllint,"
    "curl, ffprobe, gunzip, gzip, markdownlint, pdfinfo, pdftotext, unzip, xz, zipinfo,"
    "cargo test, go test, go vet, git cat-file, git check-ignore, git describe, git diff, git grep,"
    "git log, git ls-files, git rev-parse, git show, git status, git tag"
)
# These start the command that follows their own options.
WRAPPERS = _names(
    "builtin, bunx, busybox, command, doas, env, exec, ionice, nice, nohup, npx, setsid, stdbuf,"
    "sudo, time, timeout, uvx, xargs, bundle exec, conda run, npm exec, pdm run, pipenv run,"
    "pipx run, pnpm dlx, pnpm exec, poetry run, uv run"
)
# These run the script that follows, but have other commands that take code.
SCRIPT_RUNNERS = _names("bun, bun run, deno run")
# What may stand before that command, and surely does not take the next word: also a duration.
WRAPPER_FLAG = re.compile(
    r"-[0qrtyE]|-[nLP]\d+|-I.+|[\d.]+[smhd]?"
    r"|--(?:frozen|locked|null|quiet|yes|no-[\w-]+|(?!split|call)[\w-]+=[^\s\0]*)"
)
# An option of a wrapper that surely takes the next word.
WRAPPER_SETTING = re.compile(r"--(?:with|with-requirements|python)")
# Every argument of these is code, or is joined to a line for a shell.
EVALUATORS = _names("., alias, eval, parallel, runuser, source, ssh, su, trap, watch")
DECLARERS = _names("declare, export, local, readonly, typeset")

# An option after which a script or a checker probably takes code.
CODE_OPTION = re.compile(
    r"-[a-zA-Z]?[ce]|-O.*|--?[\w-]*(?:eval|exec|command|cmd|config|flags|pager|program|shell).*"
    r"|--pre(?:=.*)?"
)
# Variables that the shell or a common program evaluates, or loads code from.
CODE_VARIABLE = re.compile(
    r"(?:BASH|LD|DYLD|GIT|NODE|PYTEST|npm|NPM)_\w*|(?:PERL|PYTHON|RUBY)\w*"
    r"|PS\d|ENV|IFS|HOME|SKILL_DIR|S?RANDOM|SECONDS|OPTIND"
    r"|\w*(?:PATH|OPTS|OPTIONS|FLAGS|COMMAND|CMD|PAGER|EDITOR|SHELL)"
)
# Inline code that may well run what it is given.
RUNS_TEXT = re.compile(
    r"eval|exec|system|popen|spawn|subprocess|getline|Function|qx|`|\|\s*\"|(?:^|[/;])g?e+$"
)
# Perl opens its operands under these, and opening `COMMAND|` runs it.
PERL_OPENS = re.compile(r"^-[\dcilwT]*[anpF]|<>|<ARGV>")


class Interpreter(NamedTuple):
    """Each text is a pattern for a whole word. Without `code`, the first operand is a script."""

    names: str
    flags: str  # options that stand alone
    settings: str  # options whose argument is not code
    code: str  # options whose argument is
    script: str = ""  # options whose argument is a script; the first operand is then code


SHELL = Interpreter(
    r"(?:a|ba|da|k|mk|z)?sh",
    r"[-+][abefhlmnpruvxBCEPT]+|--(?:login|noprofile|norc|posix)",
    r"[-+][abefhlmnpruvxBCEPT]*[oO]",
    r"-[abefhlmnpruvxBCEPT]*c[abefhlmnpruvxBCEPT]*",
)
PYTHON = Interpreter(
    r"(?:python|pypy)[\d.]*t?|py", r"-[3bBdEIOPqsSuv]+|-[WX].+", r"-[WX]", r"-[bBdEIOPqsSuv]*c"
)
PERL = Interpreter(r"perl[\d.]*", r"-[\dacilnpTwW]+|-[IM].+", r"-I", r"-[\dalnpTwW]*[eE]")
AWK = Interpreter(r"[gmn]?awk", r"-F.+", r"-[Fv]", r"-e", r"-f")
SED = Interpreter(r"g?sed", r"-[nrsuzE]+|-[nrsuzE]*i.*|--quiet", "", r"-[nrsuzE]*e", r"-f")
JQ = Interpreter(
    r"(?:go)?jq|jaq",
    r"-[acejnrsCMRS]+|--(?:args|exit-status|raw-output|null-input|slurp|compact-output)",
    r"--(?:arg|argjson|rawfile|slurpfile)",
    "",
    r"-f",
)
INTERPRETERS = (
    *(SHELL, PYTHON, PERL, AWK, SED, JQ),
    Interpreter(
        r"node(?:js)?|tsx|ts-node",
        r"-c|--(?:check|test|enable-source-maps|experimental-(?:vm-modules|strip-types)|no-[\w-]+)"
        r"|--(?!eval|print)[\w-]+=.*",
        r"-r|--(?:import|require)",
        r"-(?:e|p|pe)|--(?:eval|print)",
    ),
    Interpreter(r"ruby[\d.]*", r"-[aclnpw]+|-[Ir].+", r"-[Ir]", r"-[alnpw]*e"),
    Interpreter(r"php[\d.]*", r"-[lnq]", r"-d", r"-r"),
    Interpreter(r"lua(?:jit)?[\d.]*|rscript|julia|osascript|tclsh|fish|t?csh|pwsh", "", "", ""),
)


def interpreter(name: str) -> Interpreter | None:
    for one in INTERPRETERS:
        if re.fullmatch(one.names, name):
            return one
    return None
