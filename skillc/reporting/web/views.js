// The views of the library as a whole. Each is made when it is first opened.

const heading = (title, lead) => [h("h2", title), h("p.soft", message(lead))];

function graphView() {
  const lead = "Each group of related skills. Choose a skill to open it.";
  if (!relations.length)
    return [heading("Graph", lead), empty("No skill requires, follows or conflicts with another.")];
  const groups = [];
  const placed = new Set();
  for (const id of edgesAt.keys()) {
    if (placed.has(id)) continue;
    groups.push(reach(id));
    groups.at(-1).forEach((member) => placed.add(member));
  }
  const board = h("div.diagrams");
  const more = paged(
    board,
    groups.sort((a, b) => b.size - a.size),
    (ids) => (ids.size > MOST_NODES ? explorer(ids) : diagram(ids)),
    40,
  );
  const alone = [...skills.keys()].filter((id) => !placed.has(id));
  const conflicts = table(["Skill", "Conflicts with", "Outcome"], data.conflicts, (one) => [
    ...one.skills.map(skillLink),
    one.note,
  ]);
  return [
    heading("Graph", lead),
    legend(),
    board,
    more,
    data.conflicts.length && [h("h3", "Conflicts"), conflicts],
    alone.length && [h("h3", "No relations"), several(alone, skillLink, 30)],
  ];
}

/** A group too large to draw at once, around any one of its skills. */
function explorer(ids) {
  const busiest = [...ids].sort((a, b) => edgesAt.get(b).length - edgesAt.get(a).length);
  const picker = h(
    "select",
    busiest.map((id) => h("option", { value: id }, id)),
  );
  const frame = h("div.stack");
  const draw = () => fill(frame, diagram(reach(picker.value, MOST_NODES), picker.value));
  picker.addEventListener("change", draw);
  draw();
  const label = h(
    "label.row",
    `${count(ids.size, "skill")} are related here. The nearest ${MOST_NODES} to`,
    picker,
  );
  return h("div.explorer", label, frame);
}

const EQUIPMENT = { agent: "subagent", mcp: "server", hook: "hook" };

function equipmentLine(item) {
  const facts = Object.entries(item.facts).map(([label, words]) => `${label}: ${words}`);
  return h(
    "li",
    `The ${EQUIPMENT[item.kind]} `,
    h("code", item.name),
    " in ",
    h("code", item.path),
    facts.length && h("span.soft", ` (${facts.join("; ")})`),
  );
}

function toolCard(tool) {
  const effects = { lost: "loses", twice: "sees twice", changed: "differently" };
  const link = (name) =>
    skillLink(skills.has(`${tool.package}/${name}`) ? `${tool.package}/${name}` : name);
  const parts = Object.entries(tool.tokens).filter(([, tokens]) => tokens);
  const texts = tool.items.filter((item) => item.kind === "instructions");
  const text = (item) => [
    h("code", item.path),
    h("span.soft", ` (${count(item.tokens, "token")})`),
  ];
  return h(
    "div.card",
    h("div.row", h("h4", tool.title)),
    h("p.soft", tool.gets.join(", ") || "It gets nothing."),
    budget(
      "every request",
      parts.reduce((sum, [, tokens]) => sum + tokens, 0),
      tool.context,
      "tokens of context",
    ),
    h("small.soft", parts.map(([part, tokens]) => `${part} ${number(tokens)}`).join(" · ")),
    tool.budgets.map((one) => budget(one.what, one.used, one.limit, one.unit)),
    h(
      "ul",
      texts.length && h("li", "Instructions: ", several(texts, text, 4)),
      tool.sees.map((one) => {
        const names = one.skills.filter((name) => !texts.some((item) => item.name === name));
        const lead = `${number(names.length)} ${ACTIVATIONS[one.activation]} in `;
        return names.length && h("li", lead, h("code", one.path), ": ", several(names, link, 3));
      }),
      tool.index.map((path) => h("li", "The index in ", h("code", path))),
      tool.equipment.map(equipmentLine),
      Object.entries(tool.unmanaged).map(([path, what]) =>
        h("li", `Unmanaged: ${what} in `, h("code", path)),
      ),
      tool.caveats.map((one) =>
        h(
          "li",
          chip(effects[one.effect], one.effect),
          " ",
          one.skills.length && [several(one.skills, link, 3), ": "],
          message(one.message),
        ),
      ),
      tool.lacks.length &&
        h(
          "li",
          chip("lacks", "changed"),
          " ",
          several(tool.lacks, (item) => (item.folder ? item.path : link(item.name)), 3),
          ": other tools have these",
        ),
      tool.lacks_equipment.map((item) =>
        h("li", chip("lacks", "changed"), ` the ${EQUIPMENT[item.kind]} `, h("code", item.name)),
      ),
    ),
  );
}

function toolsView() {
  const byPackage = grouped(data.tools, (tool) => [tool.package]);
  const largest = [...skills.values()]
    .filter((skill) => skill.tokens)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, 10);
  const size = (skill) =>
    bar(
      skillLink(skill.id),
      count(skill.tokens, "token"),
      skill.tokens / largest[0].tokens,
      "note",
    );
  return [
    heading(
      "Tools",
      "What each tool gets, hand-written files included, and what that costs against what the tool has room for. A token is taken as four bytes.",
    ),
    [...byPackage].map(([folder, tools]) => [
      byPackage.size > 1 && h("h3", `Started in ${folder || "the root"}`),
      h("div.tools", tools.map(toolCard)),
    ]),
    largest.length && [h("h3", "The largest skills"), h("div.card", largest.map(size))],
  ];
}

function diagnosticsView() {
  const ranks = ["error", "warning", "note"];
  const groups = [...grouped(data.diagnostics, (one) => [`${one.severity} ${one.code}`]).values()];
  groups.sort(([a], [b]) => ranks.indexOf(a.severity) - ranks.indexOf(b.severity));
  const group = (found) => {
    const [{ severity, code }] = found;
    const body = h("div");
    const summary = h(
      "summary",
      chip(severity),
      h("b", code),
      h("span.soft", number(found.length)),
      h("span.soft.sample", message(found[0].message)),
    );
    const isOpen = severity === "error" || data.diagnostics.length <= 20;
    return h(
      "details.card",
      isOpen ? { open: "" } : {},
      summary,
      body,
      paged(body, found, finding, 20),
    );
  };
  return [
    heading(
      "Diagnostics",
      "What is wrong with the sources and what they compile to, lints included. `skillc explain CODE` tells more about each.",
    ),
    groups.length ? h("div.stack", groups.map(group)) : empty("Nothing to report."),
  ];
}

function testsView() {
  const ranks = ["fail", "warn", "not run", "pass"];
  const byStatus = grouped(data.tests, (test) => [test.status]);
  const totals = ranks
    .filter((rank) => byStatus.has(rank))
    .map((rank) => h("div.card", h("b", number(byStatus.get(rank).length)), chip(rank)));
  return [
    heading(
      "Tests",
      "The offline tests, which every build runs. `skillc test` also runs them in real tools or on a model.",
    ),
    data.tests.length
      ? [
          h("div.figures", totals),
          testTable(
            ranks.flatMap((rank) => byStatus.get(rank) ?? []),
            true,
          ),
        ]
      : empty("No skill has tests."),
  ];
}

for (const [name, title, content] of [
  ["graph", t("Graph"), graphView],
  ["tools", t("Tools"), toolsView],
  ["diagnostics", t("Diagnostics"), diagnosticsView],
  ["tests", t("Tests"), testsView],
]) {
  let drawnFrom;
  const render = (element) => {
    if (drawnFrom !== data) fill(element, content());
    drawnFrom = data;
  };
  view(name, { title, render, followsDisk: true });
}
