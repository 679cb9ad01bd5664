"""Data as people lay it out in each format, and a parser for each that skillc does not use."""

import json
import re
import tomllib

import json5
import yaml


def comment(chance, sign):
    """Each is different, and holds what would mislead a reader that took it for data."""
    return f'{sign} note{chance.randrange(10**9)} "k": [1, {{'


def as_json(data, chance):
    step = chance.choice(["  ", "    ", "\t"])

    def remark(pattern):
        kinds = [comment(chance, "//"), comment(chance, "/*") + " */"]
        return pattern % chance.choice(kinds) if chance.random() < 0.25 else ""

    def written(value, indent):
        if not isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=chance.random() < 0.5).replace("/", "\\/")
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        inner = indent + step if indent is not None and chance.random() < 0.7 else None
        entries = []
        for key, item in children(value):
            lead = "" if isinstance(key, int) else json.dumps(key) + chance.choice([": ", ":"])
            entries.append(lead + written(item, inner))
        if inner is None:
            pad = chance.choice(["", "", " "])
            return opening + pad + chance.choice([", ", ","]).join(entries) + pad + closing
        lines = [opening + remark(" %s")]
        for number, entry in enumerate(entries, 1):
            comma = "," if number < len(entries) or chance.random() < 0.3 else ""
            lines.append(remark(f"{inner}%s\n") + inner + entry + comma + remark(" %s"))
        return "\n".join(lines) + remark(f"\n{inner}%s") + "\n" + indent + closing

    return remark("%s\n") + written(data, "") + "\n" + remark("%s\n")


def as_yaml(data, chance, markers=True):
    step = chance.choice(["  ", "    "])
    dash = chance.choice(["", step])

    def remark(pattern):
        return pattern % comment(chance, "#") if chance.random() < 0.25 else ""

    def flow(value):
        style = chance.choice([None, None, '"'] if isinstance(value, str) else [None])
        options = {"default_flow_style": True, "default_style": style, "width": 10**6}
        text = yaml.safe_dump([value], allow_unicode=True, sort_keys=False, **options).strip()
        return json.dumps(value, ensure_ascii=False) if "\n" in text else text[1:-1]

    def block(value, indent):
        lines = []
        for key, item in children(value):
            is_item = isinstance(key, int)
            lead = remark(f"{indent}%s\n") + indent + ("-" if is_item else flow(key) + ":")
            if item == "two\nlines\n":
                lines.append(f"{lead} |\n{indent}  two\n{indent}  lines")
            elif not item or not isinstance(item, dict | list) or chance.random() < 0.3:
                lines.append(f"{lead} {flow(item)}" + remark("  %s"))
            elif is_item:
                inner = block(item, indent + "  ")
                is_compact = not inner.lstrip().startswith("#") and chance.random() < 0.8
                lines.append(lead + (" " + inner.lstrip() if is_compact else "\n" + inner))
            else:
                inner = block(item, indent + (dash if isinstance(item, list) else step))
                lines.append(lead + remark(" %s") + "\n" + inner)
        return chance.choice(["\n", "\n", "\n\n"]).join(lines)

    start, end = chance.choice([("", ""), ("---\n", ""), ("---\n", "...\n")])
    text = (block(data, "") + "\n" if data else "") + remark("%s\n")
    return start + text + end if markers else text


BODY = "---\n\n# Title\n\nname: not a key\n\n---\n"


def as_frontmatter(data, chance):
    above = chance.choice(["", "<!-- licence -->\n\n"])
    return above + "---\n" + as_yaml(data, chance, markers=False) + BODY


def as_toml(data, chance):
    def remark(pattern):
        return pattern % comment(chance, "#") if chance.random() < 0.25 else ""

    def dotted(keys):
        return ".".join(key if re.fullmatch("[a-z]+", key) else inline(key) for key in keys)

    def inline(value, is_top=False):
        if isinstance(value, dict):
            pairs = [f"{dotted([key])} = {inline(item)}" for key, item in value.items()]
            return "{ " + ", ".join(pairs) + " }" if pairs else "{}"
        if isinstance(value, list) and is_top and chance.random() < 0.5:
            return "[\n" + "".join(f"  {inline(item)},{remark(' %s')}\n" for item in value) + "]"
        if isinstance(value, list):
            return "[" + ", ".join(map(inline, value)) + "]"
        if value == "two\nlines\n":
            return chance.choice(['"""\ntwo\nlines\n"""', "'''\ntwo\nlines\n'''"])
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

    def pairs(table, names, lead, later):
        text = ""
        for key, item in table.items():
            has_tables = isinstance(item, list) and item and all(type(t) is dict for t in item)
            luck = chance.random()
            if (has_tables or isinstance(item, dict)) and luck < 0.6:
                later.append(([*names, *lead, key], item))
            elif isinstance(item, dict) and item and luck < 0.8:
                text += pairs(item, names, [*lead, key], later)
            else:
                text += remark("%s\n") + f"{dotted([*lead, key])} = {inline(item, True)}"
                text += remark(" %s") + "\n"
        return text

    def tables(table, names, header):
        later = []
        text = pairs(table, names, [], later)
        if header and (text or not later or header == "[[%s]]"):
            text = remark("%s\n") + header % dotted(names) + remark(" %s") + "\n" + text
            text = chance.choice(["", "\n"]) + text
        for keys, item in later:
            for one in item if isinstance(item, list) else [item]:
                text += tables(one, keys, "[[%s]]" if isinstance(item, list) else "[%s]")
        return text

    return tables(data, [], "") + remark("%s\n")


def as_saved(text, chance):
    """By editors that differ."""
    if chance.random() < 0.3 and not text.endswith("lines\n"):
        text = text.removesuffix("\n")
    endings = chance.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
    return chance.choice(["", "\ufeff"]) + re.sub("\n", lambda _: chance.choice(endings), text)


def children(value):
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []


def read_json(text):
    """json5 leaves a pair of surrogate escapes as two characters."""
    return json.loads(json.dumps(json5.loads(text)))


def read_yaml(text):
    return yaml.safe_load(text) or {}


def read_frontmatter(text):
    assert text.endswith((BODY, BODY[:-1]))
    return read_yaml(re.split("(?m)^---$", text)[1])


FORMATS = {
    "a.json": (as_json, read_json),
    "a.yaml": (as_yaml, read_yaml),
    "a.md": (as_frontmatter, read_frontmatter),
    "a.toml": (as_toml, tomllib.loads),
}
