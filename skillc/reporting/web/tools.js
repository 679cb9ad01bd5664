// What each tool gets, what of that it lists to its model, and how to make room.

const EFFECTS = { lost: t("loses"), twice: t("sees twice"), changed: t("differently") };

function equipmentLine(item) {
  const id = `${item.kind}:${item.name}`;
  // One that skillc does not manage has no page for its facts.
  const facts = Object.entries(item.facts).map(([label, words]) => `${label}: ${words}`);
  const name = h("code", item.name);
  return h(
    "li",
    `${KIND_NAMES[item.kind]} `,
    hasPage(id) ? h("a", { href: href("skill", { id }) }, name) : name,
    " · ",
    h("code", item.path),
    !hasPage(id) && facts.length && h("span.soft", ` (${facts.join("; ")})`),
  );
}

/** A tool that lists no descriptions at all is short of room only once names are left out. */
const isOverfull = ({ listing: { skills, described, named } }) =>
  named < skills || (described > 0 && described < skills);

function listingLine(tool) {
  const { skills, described, named } = tool.listing;
  if (!skills) return null;
  const all = count(skills, "skill");
  if (!isOverfull(tool)) return h("p", t("It lists {0} of {1} to its model.", number(named), all));
  const text = t(
    "Of {0}, it lists about {1} with a description and {2} by name only.",
    all,
    number(described),
    number(named - described),
  );
  return h("p", h("b", text, named < skills && [" ", t("It leaves out {0}.", number(skills - named))]));
}

function roomRemedies(overfull) {
  const names = [...new Set(overfull.map((tool) => tool.title))].join(", ");
  const wordiest = [...skills.values()]
    .filter((skill) => skill.listing_tokens && skill.activation !== "manual")
    .sort((a, b) => b.listing_tokens - a.listing_tokens)
    .slice(0, 20);
  const sized = (skill) => [
    skillLink(skill.id),
    h("span.soft", ` (${count(skill.listing_tokens, "token")})`),
  ];
  const indexes = t(
    "Put `listing: true` in skillc.yaml. What does not fit goes behind a few indexes, where the model still finds it.",
  );
  const sets = t(
    "Turn on a smaller set, for all tools or for one: `skillc disable NAME -t TOOL`, `skillc use PROFILE`, or ",
  );
  return h(
    "div.card.remedies",
    h("h3", t("Too many skills for {0}", names)),
    h("p", t("A model does not choose a skill that it is not told about. Any of these makes room:")),
    h(
      "ul",
      h("li", message(indexes)),
      h("li", message(sets), h("a", { href: href("library") }, t("choose in the library"))),
      h("li", t("Shorten the largest descriptions: "), several(wordiest, sized, 4)),
    ),
  );
}

function toolCard(tool) {
  const link = (name) =>
    skillLink(skills.has(`${tool.package}/${name}`) ? `${tool.package}/${name}` : name);
  const parts = Object.entries(tool.tokens).filter(([, tokens]) => tokens);
  const total = parts.reduce((sum, [, tokens]) => sum + tokens, 0);
  const text = (item) => [
    h("code", item.path),
    h("span.soft", ` (${count(item.tokens, "token")})`),
  ];
  const place = (one) => {
    const names = one.skills.filter((name) => !tool.items.some((item) => item.name === name));
    const lead = t("{0} {1} in ", number(names.length), ACTIVATIONS[one.activation]);
    return names.length && h("li", lead, h("code", one.path), ": ", several(names, link, 3));
  };
  const caveat = (one) =>
    h(
      "li",
      chip(EFFECTS[one.effect], one.effect),
      " ",
      one.skills.length && [several(one.skills, link, 3), ": "],
      message(one.message),
    );
  // What concerns the whole tool comes first, and then what concerns the most skills.
  const extent = (one) => one.skills.length || Number.MAX_SAFE_INTEGER;
  const caveats = h("ul");
  const more = paged(
    caveats,
    tool.caveats.toSorted((a, b) => extent(b) - extent(a)),
    caveat,
    6,
  );
  const lacks = (...what) => h("li", chip(t("lacks"), "changed"), " ", what);
  return h(
    "div.card",
    h("h4", tool.title),
    listingLine(tool),
    h(
      "p.soft",
      tool.gets.length ? t("Its files hold {0}.", tool.gets.join(", ")) : t("It gets nothing."),
    ),
    budget(t("every request"), total, tool.context, t("tokens of context")),
    h("small.soft", parts.map(([part, tokens]) => `${t(part)} ${number(tokens)}`).join(" · ")),
    tool.budgets.map((one) => budget(t(one.what), one.used, one.limit, one.unit)),
    h(
      "ul",
      tool.items.length && h("li", t("Instructions: "), several(tool.items, text, 4)),
      tool.sees.map(place),
      tool.index.map((path) => h("li", t("The index in "), h("code", path))),
      tool.equipment.map(equipmentLine),
      Object.entries(tool.unmanaged).map(([path, what]) =>
        h("li", t("Unmanaged: {0} in ", what), h("code", path)),
      ),
      tool.lacks.length &&
        lacks(
          several(tool.lacks, (item) => (item.folder ? item.path : link(item.name)), 3),
          t(": other tools have these"),
        ),
      tool.lacks_equipment.map((item) => lacks(`${KIND_NAMES[item.kind]} `, h("code", item.name))),
    ),
    tool.caveats.length && [caveats, more],
  );
}

function toolsView(tools) {
  const byPackage = grouped(tools, (tool) => [tool.package]);
  const overfull = tools.filter(isOverfull);
  const largest = [...skills.values()]
    .filter((skill) => skill.tokens)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, 10);
  const size = (skill) =>
    bar(skillLink(skill.id), count(skill.tokens, "token"), skill.tokens / largest[0].tokens, "note");
  const lead = t(
    "What each tool gets, hand-written files included, and what that costs against what the tool has room for. A token is taken as four bytes.",
  );
  return [
    heading(t("Tools"), lead),
    overfull.length && roomRemedies(overfull),
    [...byPackage].map(([folder, tools]) => [
      byPackage.size > 1 && h("h3", t("Started in {0}", folder || t("the root"))),
      h("div.tools", tools.map(toolCard)),
    ]),
    largest.length && [h("h3", t("The largest skills")), h("div.card", largest.map(size))],
  ];
}

summaryView(
  "tools",
  t("Tools"),
  () => data.tools,
  () =>
    data.tools.every((tool) => tool.listing)
      ? toolsView(data.tools)
      : empty(t("Working out what each tool gets…")),
);
