import random
import re
import subprocess
import sys

import pytest

from skillc.formatting import likeness, may_be_formatted


def verdict(one, other, path):
    found = likeness(one.encode(), other.encode(), path)
    assert likeness(other.encode(), one.encode(), path) == found
    return found


def fence(label, code):
    return f"Run:\n\n```{label}\n{code}\n```\n"


def header(lines):
    return f"---\n{lines}\n---\n\nText\n"


SAME = [
    ("a.md", "one\ntwo\n", "\ufeffone\r\ntwo\r\n"),
    ("a.md", "one\ntwo  three", "one two\nthree\n"),
    ("a.md", "先写测试，再写代码", "先写测试，\n再写代码"),
    ("a.md", "* a\n* b\n\n3) c\n3) d", "- a\n\n- b\n\n3. c\n4. d"),
    ("a.md", "Title\n===\n*a* __b__ 2 * 3\n***", "# Title\n\n_a_ **b** 2 \\* 3\n\n---"),
    ("a.md", "a|b\n-|:-\n1|2", "| a   | b   |\n| --- | :-- |\n| 1   | 2   |"),
    ("a.md", "~~~py\nif a:\n  b\n~~~", "```py\nif a:\n  b\n```"),
    ("a.md", "[a][b]\n\n[b]: <c.md> 'd'", '[a][b]\n\n[b]: c.md "d"'),
    ("a.md", "---\n\n* a", "---\n\n- a"),
    ("a.md", header('# é\na: "b c"\nd: [e, f]'), header("# é\na:\n  b\n  c\nd:\n  - e\n  - 'f'")),
    ("a.mdc", header('about: "a"\nglobs: **/*.ts'), header("about: 'a'\nglobs: **/*.ts")),
    ("a.md", fence("yaml", "a:\n    - 'b'"), fence("yaml", 'a:\n  - "b"')),
    ("a.md", fence("markdown", "* a"), fence("markdown", "- a")),
    ("a.json", '{"a":[0.50,"\\u00e9"]} // b', '{\n\t"a": [0.5, "é"]\n} // b\n'),
    ("a.yml", "é: &a {b: 中} # c\nd: *a", "é: &a\n  b: '中' # c\nd: *a\n"),
    ("a.toml", 'about = "a"\nprompt = "* b"', 'about = "a"\nprompt = """\n- b\n"""\n'),
]
SIMILAR = [
    ("a.md", "Match src/*/a/*.ts", "Match src/_/a/_.ts"),
    ("a.md", "- a\n - b", "- a\n  - b"),
    ("a.md", "- [X] a", "- [x] a"),
    ("a.md", fence("ts", "f(@Body() a)"), fence("ts", "f(\n  @Body() a,\n)")),
    ("a.md", "Name: ________", "Name:\n\n---"),
    ("a.md", "a|b\n-|-\n1|2", "a|b -|- 1|2"),
    ("a.md", "---\n\na\n\n***\n\nb", "---\n\na\n\n---\n\nb"),
    ("a.md", fence("sh", "ls  "), fence("sh", "ls")),
    ("a.md", fence("js title=a", "f('a')"), fence("js title=a", 'f("a");')),
    ("a.md", fence("json", '{"a":1, ...}'), fence("json", '{ "a": 1, ... }')),
    ("a.md", fence("yaml", "a: 'b'\n... c: ["), fence("yaml", 'a: "b"\n... c: [')),
    ("a.yaml", "a: {{ b }}", "a: { { b } }"),
    ("a.js", "f(x=>x,{'a':.50,b:0XFF})", "f((x) => x, {\n\ta: 0.5,\n\tb: 0xff,\n});"),
    ("a.js", "a = 'it\\'s'; [b] = new C", 'a = "it\'s"\n;[b] = new C()'),
    ("a.js", "a = b && c || d % e * (-f)", "a = (b && c) || (d % e) * -f"),
    ("a.js", "a = /['(]/.test(`b ${c+1}`) / 2", "a = /['(]/.test(`b ${c + 1}`) / 2;"),
    ("a.js", "a = css`b:c`", "a = css`\n  b: c;\n`;"),
    ("a.ts", "type A = 'b'|{c:D,e:F}", 'type A =\n  | "b"\n  | { c: D; e: F };'),
    ("a.jsx", "a = <p b='c'>It's <i/></p>", 'a = (\n<p b="c">\nIt\'s{" "}\n<i />\n</p>\n);'),
    ("a.css", "a>b,[c=d]{e:#FFF;f:.50PX}", 'a > b,\n[c="d"] {\n  e: #fff;\n  f: 0.5px;\n}'),
    ("a.gql", "{a(b:1,c:2){d}}", "{\n  a(b: 1\n c: 2) {\n    d\n  }\n}"),
    ("a.html", "<P style='a:b'>c<br>", '<p style="a: b">\n  c\n  <br />\n</p>'),
    ("a.vue", "<script>a('b')</script>{{c+1}}", '<script>\na("b");\n</script>\n{{ c + 1 }}'),
]
DIFFERENT = [
    ("a.md", "[a](b.md)", "[a](c.md)"),
    ("a.md", "![a](b.png)", "![c](b.png)"),
    ("a.md", "[//]: # (a)", "[//]: # (b)"),
    ("a.md", "# a", "## a"),
    ("a.md", "2. a", "3. a"),
    ("a.md", "a - b", "a + b"),
    ("a.md", "a b", "ab"),
    ("a.md", "Call my_task", "Call my task"),
    ("a.md", "Call run", "Call _run"),
    ("a.md", "Delete *.log", "Delete .log"),
    ("a.md", "Never push", "**Never** push"),
    ("a.md", "`rm *`", "`rm _`"),
    ("a.md", "`a  b`", "`a b`"),
    ("a.md", "a|b\n-|-\n1|2|3", "a|b\n-|-\n1|2|4"),
    ("a.md", "> " * 40 + "a", "> " * 40 + "b"),
    ("a.md", "    if a:\n      b", "    if a:\n    b"),
    ("a.md", "<example>\nif a:\n  b\n</example>", "<example>\nif a:\nb\n</example>"),
    ("a.md", fence("", "a\n  b"), fence("", "a\nb")),
    ("a.md", fence("make", "a:\n\tb"), fence("make", "a:\n    b")),
    ("a.md", fence("yaml", "a:\n  b: c"), fence("yaml", "a:\nb: c")),
    ("a.md", fence("yaml", "a: [\n  b: c"), fence("yaml", "a: [\nb: c")),
    ("a.md", fence("sh", "a"), fence("py", "a")),
    ("a.md", header("a: b"), header("a: b # c")),
    ("a.md", header("a: b"), "Text\n"),
    ("a.md", header("a: true"), header("a: 'true'")),
    ("a.mdc", header("globs: **/*.ts"), header("globs: **/_.ts")),
    ("a.yaml", "a: 1e3", "a: '1e3'"),
    ("a.yaml", "a: | # b\n  c", "a: | # d\n  c"),
    ("a.yaml", "a: |\n  b\n    c", "a: |\n  b\n  c"),
    ("a.json", "[1]", "[true]"),
    ("a.json", "[1]", '["1"]'),
    ("a.json", "[0.10000000000000000001]", "[0.1]"),
    ("a.json", "[1] // a", "[1] // b"),
    ("a.toml", 'a = "b"\nprompt = "c"', 'a = "d"\nprompt = "c"'),
    ("a.toml", 'prompt = "c"', '# a\nprompt = "c"'),
    ("a.js", "a('b c')", "a('b  c')"),
    ("a.js", "a(`b c`)", "a(`b  c`)"),
    ("a.js", "a(/b c/)", "a(/b  c/)"),
    ("a.js", "a // b", "a // c"),
    ("a.js", "// a\nb()", "// a b()"),
    ("a.js", "a = 10", "a = 100"),
    ("a.js", "a = (b + c) * d", "a = b + c * d"),
    ("a.js", "a = b - (c - d)", "a = b - c - d"),
    ("a.js", "a = (b || c) && d", "a = b || c && d"),
    ("a.js", "a = !(b && c)", "a = !b && c"),
    ("a.js", "a = (await b).c", "a = await b.c"),
    ("a.js", "a = (b ? c : d) ? e : f", "a = b ? c : d ? e : f"),
    ("a.js", "a = () => ({b})", "a = () => {b}"),
    ("a.js", "a(b, -c)", "a(b - c)"),
    ("a.js", "a()", "a"),
    ("a.js", "return a", "return\na"),
    ("a.js", "a ? 'b' : c", "a ? b : c"),
    ("a.css", "a .b {c: d}", "a.b {c: d}"),
    ("a.css", "a :hover {c: d}", "a:hover {c: d}"),
    ("a.css", "a {b: 1 .5}", "a {b: 1.5}"),
    ("a.html", "<a title='b c'>", "<a title='b  c'>"),
    ("a.html", "<pre>a\n b</pre>", "<pre>a\nb</pre>"),
    ("a.py", "a = 'b'", 'a = "b"'),
]


@pytest.mark.parametrize(("path", "one", "other"), SAME)
def test_same(path, one, other):
    assert verdict(one, other, path) == "same"


@pytest.mark.parametrize(("path", "one", "other"), SIMILAR)
def test_similar(path, one, other):
    assert verdict(one, other, path) == "similar"


@pytest.mark.parametrize(("path", "one", "other"), DIFFERENT)
def test_different(path, one, other):
    assert verdict(one, other, path) == "different"


def test_the_ending_tells_the_kind():
    assert all(map(may_be_formatted, ["a/SKILL.md", "a.mdc", "a.toml", "a.TSX", "a.yml"]))
    assert not any(map(may_be_formatted, ["a.py", "a.png", "md", "a.md/Makefile"]))


BAD = {
    "binary.md": b"\0a",
    "latin.md": b"caf\xe9",
    "huge.md": b"a " * 600_000,
    "lines.md": b"a\n" * 40_000 + b"b",
    "cells.md": (b"|a" * 250 + b"\n" + b"|-" * 250 + b"\n" + b"a\n" * 250 + b"\n") * 100 + b"b",
    "deep.js": b"(" * 100_000,
    "deep.json": b"[" * 100_000,
    "deep.yaml": b"- " * 100_000,
    "dots.toml": b"a." * 100_000,
    "broken.toml": b"prompt = ",
}


@pytest.mark.parametrize("path", BAD)
def test_bad_input_is_different(path):
    assert likeness(BAD[path], b" " + BAD[path], path) == "different"


def test_a_change_of_frontmatter_alone_loads_no_markdown_parser():
    script = (
        "import sys; from skillc.formatting import likeness\n"
        "assert 'yaml' not in sys.modules\n"
        "assert likeness(b'---\\na: b\\n---\\nc', b'---\\na:  b\\n---\\nc', 'a.md') == 'same'\n"
        "assert 'markdown_it' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


WRITTEN = """\
---
name: "release"
tags: [ship, notes]
retries: 3
---
Steps
=====
* Read the *whole* [guide](docs/guide.md), then wait 15 minutes
* Tag `main`

|Stage|Limit|
|-|-|
|canary|20|

~~~python
for host in hosts:
    if host.ready:
        deploy(host, 4)
~~~

~~~ts
const pause = tries => ({'wait': (tries + 1) * 250}) // grows
~~~
"""
FORMATTED = """\
---
name: 'release'
tags:
  - ship
  - notes
retries: 3
---

# Steps

- Read the _whole_ [guide](docs/guide.md), then
  wait 15 minutes
- Tag `main`

| Stage  | Limit |
| ------ | ----- |
| canary | 20    |

```python
for host in hosts:
    if host.ready:
        deploy(host, 4)
```

```ts
const pause = (tries) => ({
  wait: (tries + 1) * 250,
}); // grows
```
"""
MUTATIONS = {
    "word": (r"[A-Za-z]{2,}", "zebra"),
    "number": (r"\d+", "987"),
    "indentation": (r"(?m)^    ", "  "),
    "dropped line": (r"(?m)^.*\w.*\n", ""),
}


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_an_edit_of_a_formatted_file_is_different(mutation):
    assert verdict(WRITTEN, FORMATTED, "SKILL.md") == "similar"
    pattern, replacement = MUTATIONS[mutation]
    places = list(re.finditer(pattern, FORMATTED))
    for place in random.Random(1).sample(places, min(len(places), 40)):
        edited = FORMATTED[: place.start()] + replacement + FORMATTED[place.end() :]
        assert verdict(WRITTEN, edited, "SKILL.md") == "different", edited


def test_nesting_a_list_item_is_an_edit():
    assert verdict(FORMATTED, FORMATTED.replace("- Tag", "  - Tag"), "SKILL.md") == "different"


@pytest.mark.parametrize("ending", ["md", "json", "yaml", "tsx", "css", "gql", "html", "toml"])
def test_an_added_word_shows_in_any_jumble(ending):
    pieces = [*"\n\n \t\"'`\\/*<>{}[]()|#-:;,.=$&!?1aé", "```", "---\n", "${", "\u2028", "\x85"]
    chance = random.Random(ending)
    for _ in range(300):
        start, end = ("".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(2))
        assert verdict(start + end, f"{start}zebra{end}", f"a.{ending}") == "different"
