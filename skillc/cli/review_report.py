"""The review that `add` and `update` print: for each kind of finding, the first few skills."""

from skillc.checks.abilities import Kind
from skillc.cli.terminal import paint, printable
from skillc.libraries.changes import LibraryChange, SkillChange
from skillc.text import count, one_line, shorten

_TITLES: dict[Kind, str] = {
    "pipe": "pipes into a shell",
    "invisible": "invisible characters",
    "command": "commands that run as the skill loads",
    "hidden": "text that a rendered page hides",
    "script": "scripts",
    "host": "hosts",
}
_MOST_SKILLS, _MOST_NAMES, _WIDTH = 5, 4, 120


def print_review(libraries: list[LibraryChange]) -> None:
    skills = [one for library in libraries for one in library.skills if one.change != "removed"]
    if not skills:
        return
    is_update = any(skill.change == "changed" for skill in skills)
    for kind, title in _TITLES.items():
        having = [skill for skill in skills if any(one.kind == kind for one in skill.can)]
        if not having:
            continue
        if is_update:
            title = f"new or changed {title}" if kind == "script" else f"new {title}"
        print(paint(f"{title}, in {count(len(having), 'skill')}:", "warning"))
        for skill in having[:_MOST_SKILLS]:
            print(printable(_line(skill, kind)))
        if rest := having[_MOST_SKILLS:]:
            print(f"  and {len(rest):,} more")
    if any(skill.can for skill in skills):
        print("`--json` lists all that was found; a search by patterns can miss things")
    else:
        new = "new " if is_update else ""
        print(f"a search by patterns found no {new}scripts, commands, hosts or hidden text")
    print("a skill's words alone can direct an agent: read those that you take")


def _line(skill: SkillChange, kind: Kind) -> str:
    found = [one for one in skill.can if one.kind == kind]
    if kind in ("script", "host"):
        shown = found[:_MOST_NAMES]
        text = ", ".join(one.detail for one in shown)
    else:
        shown = found[:1]
        text = f"{found[0].path}:{found[0].line}: {found[0].detail}"
    more = f" (and {len(found) - len(shown):,} more)" if found != shown else ""
    return f"  {skill.name}: {shorten(one_line(text), _WIDTH)}{more}"
