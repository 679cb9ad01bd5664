"""Random skills, made from the declarations, with text that is awkward in every form."""

import json

from skillc.declare import declared
from skillc.ir import Skill

PIECES = [
    *("plain words", "Use when: a colon", "ticket #12", "a # b", "no", "null", "1.10", "007"),
    *('say "hi"', "it's", '"""', '""""', "\\", "\\n", "\\d+", "`code`", "```", "---", "...", "- x"),
    *("{{ other }}", "${HOME}", "[a, b]", "{a: b}", "*.ts", "&a", "!b", "| c", "> d", "@e", "%f"),
    *("// slashes", "; semi", "a -> b", "if", "not", "input", "required", "user", "中文。", "😀"),
    *("\n", "\n\n", "\n  indented", "  \n", "\n\t", "\t", " ", "\u00a0", "\u2028", "x" * 60),
]
WORDS = ["alpha", "beta-2", "if", "not", "input", "required", "test", "two words", "no", "名", "7"]
# Keys that take only certain values, by the key's name.
CHOICES = {
    "globs": ["**/*.py", "src/{a,b}/*.ts", "[id].tsx", "!vendor/**"],
    "writes": ["docs/**", "*.md"],
    "pattern": ["\\bfix\\b", "a|b", '"\\\\n"'],
    "validation": ["^\\d+$", "[a-z]"],
    "requires": ["base", "base >=1.0,<2", "base 1.2.0", "base ^1.1"],
    "conflicts": ["rival"],
    "after": ["base"],
    "targets": ["claude", "cursor"],
    "include": ["../shared/part.md"],
    "permissions": ["read:file", "run_shell", "deploy"],
    "allowed-tools": ["Bash(git add:*) Read"],
    "version": ["1.10", "2.0.0-rc.1", "next", "3"],
    "entry_point": ["run.py", "scripts/a b.sh"],
    "timeout": ["30s", 1.5],
    "memory": ["1GB"],
    "risk_level": [1, "L3"],
    "type": ["string"],
    "when": ["flag", "not flag", "!flag", "claude", "not codex"],
    "activation": ["auto", "always", "manual"],
    "silence": ["broken-link"],
}
MAP_KEYS = {"i18n": ["zh-CN", "de"], "overrides": ["claude", "codex"]}
LEFT_OUT = {
    "Field": ("default", "enum"),
    "SkillTest": ("contains",),
    "Skill": ("name",),
    "Override": ("variables", "globs"),
}


def text(rng):
    return "".join(rng.choice(PIECES) + rng.choice(["", " "]) for _ in range(rng.randint(1, 5)))


def data(rng, depth=0):
    kinds = [lambda: text(rng), lambda: rng.choice([1, -2.5, True, None, "", "true", "12"])]
    if depth < 2:
        kinds += [
            lambda: [data(rng, depth + 1) for _ in range(rng.randint(0, 2))],
            lambda: {word: data(rng, depth + 1) for word in rng.sample(WORDS, rng.randint(0, 2))},
        ]
    return rng.choice(kinds)()


def value(rng, shape, key, depth):
    if shape.kind == "list":
        items = [value(rng, shape.item, key, depth) for _ in range(rng.randint(1, 2))]
        names = rng.sample(WORDS, 2) if key.key.keyed else ()
        return [item | {"name": n} for item, n in zip(items, names, strict=False)] or items
    if shape.kind == "map":
        names = MAP_KEYS.get(key.name) or rng.sample([*WORDS, "steps"], 2)
        return {name: value(rng, shape.item, key, depth) for name in names}
    if shape.kind == "record":
        return record(rng, shape.record, depth + 1)
    if key.name in CHOICES:
        return rng.choice(CHOICES[key.name])
    if shape.kind == "data" or key.key.collapse == "yaml":
        return data(rng)
    simple = {"flag": [True, False], "integer": [1, 3], "number": [2, 0.5], "choice": shape.choices}
    return rng.choice(simple[shape.kind]) if shape.kind in simple else text(rng)


def record(rng, kind, depth=0):
    return {
        key.name: value(rng, key.shape, key, depth)
        for key in declared(kind)
        if key.name not in LEFT_OUT.get(kind.__name__, ())
        and (key.key.required or key.key.short or (depth < 3 and rng.random() < 0.4))
    }


def skill_json(rng):
    """JSON, so that none of the printers under test has a hand in it."""
    skill = record(rng, Skill)
    skill["description"] = f"Does {text(rng)}"
    skill["variables"] = [*skill.get("variables", ()), {"name": "flag", "default": "true"}]
    skill["tests"] = [test | {"prompt": "a prompt"} for test in skill.get("tests", ())]
    skill["inputs"] = [*skill.get("inputs", ()), {"name": "free", "default": data(rng)}]
    if "globs" in skill:  # exclusions alone are an error
        skill["globs"].insert(0, "docs/**")
    return json.dumps(skill, ensure_ascii=True)
