// Where there is no project yet: what `skillc init` would do, and a button that does it.

function adoptionOutlook(plan) {
  const paths = (items) => several(items, (path) => h("code", path));
  const gains = Object.entries(plan.gains).map(([title, said]) =>
    fact(title, message(said.join("; ") || t("no change"))),
  );
  const unmanaged = [...grouped(plan.unmanaged, (one) => [one.reason])].map(([reason, group]) =>
    h("p", paths(group.map((one) => one.path)), ": ", h("span.soft", message(reason))),
  );
  const size = [number(plan.outputs.length), number(plan.lines)];
  // The outlook is that of a build into the project, which a personal library does not get.
  return [
    plan.diagnostics.length > 0 && h("div.card", plan.diagnostics.map(finding)),
    h("h3", t("What starting does")),
    h(
      "dl.card",
      fact(t("Writes"), paths(plan.written)),
      plan.sources.length > 0 && fact(t("Reads in place"), paths(plan.sources)),
      plan.packages.length > 0 && fact(t("Packages"), paths(plan.packages)),
    ),
    !data.for_user && gains.length > 0 && [
      h("h3", t("What the first build would add")),
      h("p.soft", t("Files: {0}. Lines to commit: {1}.", ...size)),
      h("dl.card", gains),
    ],
    !data.for_user &&
      plan.ignored.length > 0 &&
      h("p.soft", t("Git ignores these, so each clone builds its own:"), " ", paths(plan.ignored)),
    unmanaged.length > 0 && [h("h3", t("Left unmanaged")), h("div.card", unmanaged)],
  ];
}

async function renderAdoption(element) {
  if (data.has_project) return go("library", {}, { replace: true });
  fill(element, empty(t("Looking at this folder…")));
  const first = await api("adopt", { dry_run: true });
  const outlook = h("div", { "aria-live": "polite" }, adoptionOutlook(first));
  const chosen = () => [...element.querySelectorAll("input:checked")].map((box) => box.value);

  async function preview() {
    const targets = chosen();
    start.disabled = !targets.length;
    if (!targets.length) return fill(outlook, empty(t("Choose at least one tool.")));
    const plan = await api("adopt", { targets, dry_run: true });
    if (`${targets}` === `${chosen()}`) fill(outlook, adoptionOutlook(plan));
  }

  async function begin() {
    await api("adopt", { targets: chosen() });
    await refresh();
    toast(t("The project is started. Nothing is built until you say so."));
  }

  const start = h(
    "button.primary",
    { type: "button", onclick: () => attempt(begin) },
    t("Start the project"),
  );
  const choice = ([value, title]) => {
    const checked = first.targets.includes(value) ? "" : null;
    return h("label", h("input", { type: "checkbox", value, checked }), title);
  };
  const isMain = (name) => first.main_tools.includes(name) || first.targets.includes(name);
  const tools = grouped(Object.entries(first.tools), ([name]) => [isMain(name)]);
  fill(
    element,
    h("h2", data.for_user ? t("Start a personal library") : t("Start a project here")),
    h("p", h("code", first.root)),
    h("p.lead", t("skillc keeps one source for all your tools. Starting replaces no file.")),
    h(
      "fieldset.card",
      { onchange: () => attempt(preview) },
      h("legend", t("Tools to build for")),
      h("div.choices", tools.get(true).map(choice)),
      h("details", h("summary", t("Other tools")), h("div.choices", tools.get(false)?.map(choice))),
    ),
    h("p", start),
    outlook,
  );
}

if (live && data.has_project === false) {
  view("adopt", { title: t("Start"), render: renderAdoption, live: true });
  if (!location.hash) history.replaceState(null, "", href("adopt"));
  onChange(() => {
    document.querySelector("[data-view=adopt]").hidden = data.has_project;
    if (data.has_project && here().name === "adopt") go("library", {}, { replace: true });
  });
}
