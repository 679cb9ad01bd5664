// The facts about one skill: figures, relations, diagnostics and tests.

function badges(skill) {
  return [
    skill.status !== "built" && chip(t(skill.status), skill.status),
    skill.kind !== "skill" && chip(t(skill.kind), skill.kind),
    skill.activation !== "auto" && chip(ACTIVATIONS[skill.activation], skill.activation),
  ];
}

function skillFigures(skill) {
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
      skill.activation === "always" ? t("tokens with every request") : t("tokens when loaded"),
    ),
    needed.length > 1 &&
      figure(number(total), t("with the skills it needs ({0})", needed.length - 1)),
    isListed && figure(number(skill.listing_tokens), t("tokens to list it")),
    figure(number(new Set(skill.written.flatMap((one) => one.tools)).size), t("tools see it")),
    tests.length &&
      figure(
        t("{0} of {1}", tests.filter((test) => test.status === "pass").length, tests.length),
        t("tests pass"),
      ),
  );
}

function skillFacts(skill) {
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
  const isSelected = ["built", "broken"].includes(skill.status);
  const rows = {
    Source: code(`${skill.source}:${skill.line}`),
    [isSelected ? "In the build" : "Not in the build"]: message(skill.why),
    Activation: [
      ACTIVATIONS[skill.activation],
      " ",
      list(skill.globs, code),
      h("span.soft", message(skill.activation_note && `(${skill.activation_note})`)),
    ],
    Needs: list(skill.needs, related),
    "Leaves out": lines(skill.left_out, (id) => [
      skillLink(id),
      h("span.soft", " ", t("(it loses a conflict)")),
    ]),
    "Needed by": list(skill.needed_by, related),
    Conflicts: lines(skill.conflicts, (other) => [
      skillLink(other.id),
      h("span.soft", ` (${other.note})`),
    ]),
    Priority: skill.priority && String(skill.priority),
    Variables: lines(skill.variables, (one) => [
      code(`${one.name} = ${one.value ?? t("(no value)")}`),
      " ",
      h("span.soft", one.description),
    ]),
    Permissions: list(skill.permissions, code),
    "Risk level": skill.risk_level && t("{0} of 4", skill.risk_level),
    "Written to": lines(skill.written, (file) => [
      code(file.path),
      " ",
      h("span.soft", file.tools.map((tool) => titles.get(tool)).join(", ")),
    ]),
    Files: list(skill.files, code),
    Has: list(
      Object.keys(skill.has).filter((part) => skill.has[part]),
      String,
    ),
  };
  return h(
    "dl.card",
    Object.entries(rows).map(([label, value]) => value && fact(t(label), value)),
  );
}

function aboutSkill(skill) {
  const section = (title, items, render) => items?.length && [h("h3", title), render(items)];
  const near = (most) => surroundings(skill.id, most);
  return [
    h("h3", t("Facts")),
    skillFigures(skill),
    skillFacts(skill),
    section(t("Diagnostics"), findingsOf.get(skill.id), (found) => {
      const card = h("div.card");
      return [card, paged(card, found, finding, 5)];
    }),
    section(t("Relations"), edgesAt.get(skill.id), () => [
      diagram(near(12), skill.id),
      near(13).size > near(12).size && h("p.soft", t("Only the nearest are drawn.")),
      legend(),
    ]),
    section(t("Tests"), testsOf.get(skill.id), (tests) => testTable(tests, false)),
  ];
}

/** A wide diagram opens on the skill itself. */
function centreDiagram(element) {
  const centre = element.querySelector(".centre rect");
  const frame = centre?.closest(".diagram");
  frame?.scrollTo(centre.getBBox().x - frame.clientWidth / 2 + centre.getBBox().width / 2, 0);
}
