// One skill: its facts, relations, and the file that each tool gets.

function badges(skill) {
  return [
    skill.status !== "built" && chip(skill.status),
    skill.kind !== "skill" && chip(skill.kind),
    skill.activation !== "auto" && chip(ACTIVATIONS[skill.activation], skill.activation),
  ];
}

function figures(skill) {
  if (skill.tokens === null) return null;
  const isNeed = ({ kind, target }) =>
    !["conflict", "after"].includes(kind) && !skill.left_out.includes(target);
  const needed = [...reach(skill.id, Infinity, (edge, at) => edge.source === at && isNeed(edge))];
  const total = needed.reduce((sum, id) => sum + (skills.get(id)?.tokens ?? 0), 0);
  const isListed =
    skill.activation !== "manual" && skill.written.some((one) => one.form === "skill");
  const tests = testsOf.get(skill.id) ?? [];
  const figure = (value, label) => h("div.card", h("b", value), h("span", label));
  return h(
    "div.figures",
    figure(
      number(skill.tokens),
      skill.activation === "always" ? "tokens with every request" : "tokens when loaded",
    ),
    needed.length > 1 &&
      figure(number(total), `with the ${count(needed.length - 1, "skill")} it needs`),
    isListed && figure(number(skill.listing_tokens), "tokens to list it"),
    figure(number(new Set(skill.written.flatMap((one) => one.tools)).size), "tools see it"),
    tests.length &&
      figure(
        `${tests.filter((test) => test.status === "pass").length} of ${tests.length}`,
        "tests pass",
      ),
  );
}

function facts(skill) {
  const code = (text) => h("code", text);
  const list = (items, render) => items.length && several(items, render, 12);
  const lines = (items, render) =>
    items.length &&
    h(
      "ul",
      items.map((item) => h("li", render(item))),
    );
  const related = (other) => {
    const remarks = [other.kind, other.note, other.status].filter(
      (word) => !["", "requires", "built"].includes(word),
    );
    return [skillLink(other.id), remarks.length && h("span.soft", ` (${remarks.join(", ")})`)];
  };
  const rows = {
    Source: code(`${skill.source}:${skill.line}`),
    [["built", "broken"].includes(skill.status) ? "In the build" : "Not in the build"]: message(
      skill.why,
    ),
    Activation: [
      ACTIVATIONS[skill.activation],
      " ",
      list(skill.globs, code),
      h("span.soft", message(skill.activation_note && `(${skill.activation_note})`)),
    ],
    Needs: list(skill.needs, related),
    "Leaves out": lines(skill.left_out, (id) => [
      skillLink(id),
      h("span.soft", " (it loses a conflict)"),
    ]),
    "Needed by": list(skill.needed_by, related),
    Conflicts: lines(skill.conflicts, (other) => [
      skillLink(other.id),
      h("span.soft", ` (${other.note})`),
    ]),
    Priority: skill.priority && String(skill.priority),
    Variables: lines(skill.variables, (one) => [
      code(`${one.name} = ${one.value ?? "(no value)"}`),
      " ",
      h("span.soft", one.description),
    ]),
    Permissions: list(skill.permissions, code),
    "Risk level": skill.risk_level && `${skill.risk_level} of 4`,
    Files: list(skill.files, code),
    Has: list(
      Object.keys(skill.has).filter((part) => skill.has[part]),
      String,
    ),
  };
  return h(
    "dl.card",
    Object.entries(rows).map(([label, value]) => value && [h("dt", label), h("dd", value)]),
  );
}

/** A text, with the lines marked that another does not have. */
function compared(text, other) {
  if (text === other) return text;
  const known = new Set(other.split("\n"));
  const runs = [];
  for (const line of text.split("\n")) {
    const isNew = !known.has(line);
    if (runs.at(-1)?.isNew !== isNew) runs.push({ isNew, text: "" });
    runs.at(-1).text += `${line}\n`;
  }
  return runs.map((run) => (run.isNew ? h("mark", run.text) : run.text));
}

function outputs(skill) {
  const held = byId(`texts-${skill.number}`);
  // The page starts before its texts, which are most of the file, have all been read.
  if (document.readyState === "loading" && !held?.nextElementSibling) {
    const waiting = empty("Loading…");
    addEventListener(
      "DOMContentLoaded",
      () => waiting.isConnected && waiting.replaceWith(outputs(skill)),
    );
    return waiting;
  }
  const { pieces, files } = JSON.parse(held.textContent);
  const texts = files.map((file) => file.map((piece) => pieces[piece]).join(""));
  const columns = skill.written.map(({ path, form, tools, limit }, index) => {
    const size = limit?.unit === "bytes" ? new Blob([texts[index]]).size : [...texts[index]].length;
    const likeness = texts[index] === texts[0] ? "same as the first" : "differences are marked";
    const kind = form === "block" ? "section of a shared file" : form;
    const caption = h(
      "figcaption",
      h("b", tools.map((tool) => titles.get(tool)).join(", ") || "No tool here reads it"),
      h("code.soft", path),
      h(
        "div.row",
        chip(path === skill.source ? "the source, in place" : kind, "note"),
        index && chip(likeness, "plain"),
      ),
      limit && budget(limit.tool, size, limit.amount, limit.unit),
    );
    return h(
      "figure.card",
      caption,
      h("pre", { tabindex: 0, "aria-label": path }, compared(texts[index], texts[0])),
    );
  });
  return h("div.outputs", columns);
}

function showSkill(skill) {
  if (!skill)
    return fill(
      byId("skill"),
      empty(skills.size ? "No skill is chosen." : "This project has no skills."),
    );
  const section = (title, items, render) => items?.length && [h("h3", title), render(items)];
  const near = (most) => surroundings(skill.id, most);
  fill(
    byId("skill"),
    h(
      "div.row",
      h("h2", skill.id),
      skill.version && h("code.soft", skill.version),
      badges(skill),
      skill.tags.map((tag) => chip(`#${tag}`, "plain")),
    ),
    h("p.lead", skill.description),
    figures(skill),
    facts(skill),
    section("Diagnostics", findingsOf.get(skill.id), (found) => {
      const card = h("div.card");
      return [card, paged(card, found, finding, 5)];
    }),
    section("Relations", edgesAt.get(skill.id), () => [
      diagram(near(12), skill.id),
      near(13).size > near(12).size && h("p.soft", "Only the nearest are drawn."),
      legend(),
    ]),
    section("What each tool gets", skill.written, () => outputs(skill)),
    section("Tests", testsOf.get(skill.id), (tests) => testTable(tests, false)),
  );
  byId("skill").scrollTop = 0;
  // A wide diagram opens on the skill itself.
  const centre = byId("skill").querySelector(".centre rect");
  const frame = centre?.closest(".diagram");
  frame?.scrollTo(centre.getBBox().x - frame.clientWidth / 2 + centre.getBBox().width / 2, 0);
}
