// The page of a subagent, a server or a hook: where it is declared, and what each tool gets.

function equipmentInTools({ id, kind }) {
  const name = id.slice(id.lastIndexOf(":") + 1);
  const isIt = (one) => one.kind === kind && one.name === name;
  const card = (tool) => {
    const copies = (tool.equipment ?? []).filter(isIt);
    const facts = (copy) => [
      h("p", h("code.soft", copy.path)),
      h("dl", Object.entries(copy.facts).map(([label, words]) => fact(label, words))),
    ];
    return h(
      "div.card",
      h("h4", [tool.title, tool.package].filter(Boolean).join(" · ")),
      copies.length ? copies.map(facts) : h("p.soft", t("It does not get this.")),
    );
  };
  return h("div.tools", data.tools.map(card));
}

// `main.js` shows it at the address of a skill, so that any id makes a link.
view("equipment", {
  followsDisk: true,
  async render(element, { id }) {
    if (live) await fetchLibraryGrid();
    const item = libraryGrid.equipment.find((one) => one.id === id);
    if (!item) return noSuchView.render(element, { id });
    const found = findingsOf.get(id);
    fill(
      element,
      h("div.row", h("h2", id), chip(KIND_NAMES[item.kind], "workflow")),
      h("p.lead", item.description),
      h("p.soft", message(t("To change it, edit `{0}`.", item.source))),
      found && h("div.card", found.map(finding)),
      h("h3", t("What each tool gets")),
      equipmentInTools(item),
    );
  },
});
