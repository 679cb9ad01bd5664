// The views of the library as a whole. Each is made when it is first opened.

const heading = (title, lead) => [h("h2", title), h("p.soft", message(lead))];

function graphView() {
  const lead = t("Each group of related skills. Choose a skill to open it.");
  if (!relations.length)
    return [heading(t("Graph"), lead), empty(t("No skill requires, follows or conflicts with another."))];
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
  const conflicts = table([t("Skill"), t("Conflicts with"), t("Outcome")], data.conflicts, (one) => [
    skillLink(one.skills[0]),
    ["↔ ", skillLink(one.skills[1])],
    one.note,
  ]);
  return [
    heading(t("Graph"), lead),
    legend(),
    board,
    more,
    data.conflicts.length && [h("h3", t("Conflicts")), conflicts],
    alone.length && [h("h3", t("No relations")), several(alone, skillLink, 30)],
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
    t("{0} skills are related here. The nearest {1} to", number(ids.size), MOST_NODES),
    picker,
  );
  return h("div.explorer", label, frame);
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
      { id: `${severity}-${code}`, open: isOpen ? "" : null },
      summary,
      body,
      paged(body, found, finding, 20),
    );
  };
  return [
    heading(
      t("Diagnostics"),
      t("What is wrong with the sources and what they compile to, lints included. `skillc explain CODE` tells more about each."),
    ),
    groups.length ? h("div.stack", groups.map(group)) : empty(t("Nothing to report.")),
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
      t("Tests"),
      t("The offline tests, which every build runs. `skillc test` also runs them in real tools or on a model."),
    ),
    data.tests.length
      ? [
          h("div.figures", totals),
          testTable(
            ranks.flatMap((rank) => byStatus.get(rank) ?? []),
            true,
          ),
        ]
      : empty(t("No skill has tests.")),
  ];
}

/** A view that is drawn again only when what it is made from has changed. */
function summaryView(name, title, source, content) {
  let drawnFrom;
  const render = (element) => {
    if (drawnFrom === source()) return;
    drawnFrom = source();
    const opened = new Set([...element.querySelectorAll("details[open]")].map((one) => one.id));
    fill(element, content());
    for (const one of element.querySelectorAll("details[id]")) one.open ||= opened.has(one.id);
  };
  view(name, { title, render, followsDisk: true });
}

summaryView("graph", t("Graph"), () => data.edges, graphView);
summaryView("diagnostics", t("Diagnostics"), () => data.diagnostics, diagnosticsView);
summaryView("tests", t("Tests"), () => data.tests, testsView);
