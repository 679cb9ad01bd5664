// The home page: search, filters, budgets, profiles, and the grid. Its state is the address.

function setChoices(select, choices, chosen = "") {
  fill(select, choices.map(([value, text]) => h("option", { value }, text)));
  select.value = chosen;
}

class LibraryPage {
  constructor(element) {
    Object.assign(this, { element, params: {}, ranking: { query: "", ids: [] }, turn: 0 });
    this.changes = Promise.resolve();
    this.grid = new SwitchGrid((...what) => this.switch(...what), () => this.drawBulk());
    this.search = h("input", {
      type: "search",
      placeholder: t("Search by what a skill does"),
      "aria-label": t("Search skills"),
      "aria-keyshortcuts": "/",
      autocomplete: "off",
      spellcheck: "false",
      onfocus: () => this.prepareSearch(),
      oninput: () => this.set("q", this.search.value, Boolean(this.params.q)),
      onkeydown: (event) => this.leaveSearch(event),
    });
    const select = (key, label) =>
      h("select", { name: key, "aria-label": label, onchange: (event) => this.set(key, event.target.value) });
    this.filters = Object.entries(LIBRARY_FILTERS).map(([key, filter]) => select(key, filter.label));
    this.order = select("order", t("Order"));
    this.local = h("input", { type: "checkbox", name: "local", onchange: () => this.set("local", this.local.checked && "1", true) });
    this.profile = h("select", { name: "profile", onchange: () => this.use(this.profile.value) });
    this.profileLabel = h("label", { hidden: "" }, t("Profile"), this.profile);
    this.count = h("span.soft.count", { role: "status" });
    this.budgets = h("div.library-budgets");
    this.notices = h("div.library-notices", { role: "alert" });
    this.bulkTool = h("select", { name: "bulk", "aria-label": t("For which tools") });
    this.bulkCount = h("b");
    this.bulk = h("div.library-bulk.row", { hidden: "" }, this.bulkCount, this.bulkTool, this.bulkButtons());
    this.nothing = h("div");
    const newSkill = live && actionButton(t("New skill"), askForNewSkill, ".primary");
    fill(
      element,
      h("div.library-top", { role: "search" }, this.search, newSkill),
      h("div.library-filters", this.filters, this.order),
      h("p.soft.library-caption", t("Sent with every request")),
      this.budgets,
      h("div.library-status.row", this.count, live && [this.profileLabel, h("label", this.local, t("Switch only for me"))]),
      // Shown below the grid, but before it for the keyboard, since the grid has no end.
      h("div.library-dock", this.notices, this.bulk),
      this.grid.element,
      this.nothing,
    );
    onChange(() => this.followDisk());
    if (!live) this.drawProject();
  }

  set(key, value, replace = false) {
    go("library", { ...this.params, [key]: value }, { replace });
  }

  async show(params) {
    this.params = params;
    if (this.search.value !== (params.q ?? "")) this.search.value = params.q ?? "";
    this.local.checked = Boolean(params.local);
    this.drawFilters();
    const turn = ++this.turn;
    this.grid.element.ariaBusy = "true";
    try {
      // One question at a time: what was typed meanwhile is asked once, not letter by letter.
      await this.asking?.catch(() => {});
      if (turn === this.turn) {
        this.asking = this.ask(params);
        await this.asking;
      }
    } finally {
      if (turn === this.turn) {
        this.grid.element.ariaBusy = null;
        this.grid.show(itemsListed(params, this.ranking.query === params.q ? this.ranking.ids : []));
        this.drawCount();
        if (live) this.prepareSearch();
      }
    }
  }

  async ask({ q: query, use }) {
    if (live) {
      this.firstGrid ??= fetchLibraryGrid().then(() => this.drawChoices());
      await this.firstGrid;
    }
    if (query?.trim() && (query !== this.ranking.query || this.ranking.isStale)) {
      this.ranking = { query, ids: await rankedIds(query) };
    }
    if (live && use && !libraryUsage) {
      fill(this.count, t("Reading the tools' logs…"));
      libraryUsage = new Map((await api("usage")).skills.map((skill) => [skill.name, skill]));
    }
  }

  /** The first search reads every skill, which can be done while the words are typed. */
  prepareSearch() {
    this.prepared ??= rankedIds("skill").catch(() => {});
  }

  leaveSearch(event) {
    if (event.isComposing || !["ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    const first = this.grid.body.querySelector("a");
    if (event.key === "Enter") first?.click();
    else first?.focus();
  }

  /** The ranking is kept, so that no row jumps away from under the switch just pressed. */
  async followDisk() {
    await fetchLibraryGrid();
    this.prepared = null;
    this.ranking.isStale = true;
    this.grid.show(itemsListed(this.params, this.ranking.ids), this.grid.body.children.length);
    this.drawCount();
    this.drawChoices();
  }

  drawChoices() {
    this.isCounted = false;
    this.drawFilters();
    this.drawProject();
  }

  drawFilters() {
    for (const select of this.filters) {
      const chosen = this.params[select.name];
      // Counting is slow enough to be felt in typing, so it is done once for each overview.
      if (!this.isCounted || select.value !== (chosen ?? "")) {
        setChoices(select, filterChoices(LIBRARY_FILTERS[select.name], chosen), chosen);
      }
      select.classList.toggle("chosen", Boolean(chosen));
    }
    this.isCounted = true;
    const orders = Object.entries(LIBRARY_ORDERS).map(([key, order]) => [key, order.name]);
    setChoices(this.order, [["", this.params.q ? t("Best first") : t("By name")], ...orders], this.params.order);
  }

  drawCount() {
    const listed = this.grid.items.length;
    const all = libraryItems().length;
    const isNarrowed = ["q", ...Object.keys(LIBRARY_FILTERS)].some((key) => this.params[key]);
    const clear = h("a", { href: href("library", { local: this.params.local }) }, t("Show all"));
    fill(this.count, isNarrowed ? [t("{0} of {1}", number(listed), number(all)), " · ", clear] : t("{0} in all", number(all)));
    fill(this.nothing, !listed && empty(all ? t("No skill matches.") : t("There are no skills yet.")));
  }

  drawBudgets() {
    fill(this.budgets, data.tools.filter((tool) => tool.package === data.tools[0].package).map(budgetTile));
  }

  drawProject() {
    this.drawBudgets();
    const tools = libraryGrid.tools.map((tool) => [tool, toolTitle(tool)]);
    setChoices(this.bulkTool, [["", t("All tools")], ...tools], this.bulkTool.value);
    if (live) this.drawProfiles();
  }

  async drawProfiles() {
    // The frame already tells of a project that cannot be read.
    const profiles = await api("profiles").catch(() => []);
    const choices = profiles.map(({ name }) => [name, name]);
    setChoices(this.profile, [["none", t("No profile")], ...choices], profiles.find((one) => one.in_use)?.name ?? "none");
    this.profileLabel.hidden = !profiles.length;
  }

  bulkButtons() {
    const button = (label, onclick) => h("button", { type: "button", onclick }, label);
    const turn = (on) => {
      const tools = [this.bulkTool.value].filter(Boolean);
      const isMeant = (item) => !switchesOf(item).barred.includes(tools[0]);
      this.switch(this.grid.items.filter((item) => this.grid.selected.has(item.id) && isMeant(item)), on, tools);
    };
    const clear = () => {
      this.grid.selected.clear();
      this.grid.draw();
    };
    return [button(t("Turn on"), () => turn(true)), button(t("Turn off"), () => turn(false)), button(t("Deselect"), clear)];
  }

  drawBulk() {
    this.bulk.hidden = !this.grid.selected.size;
    fill(this.bulkCount, t("{0} selected", number(this.grid.selected.size)));
  }

  switch(items, on, tools) {
    return this.change("switch", { ids: items.map((item) => item.id), on, tools });
  }

  async use(profile) {
    await this.change("use", { profile });
    await this.drawProfiles();
  }

  /** Changes are sent in the order in which they were made. */
  change(name, request) {
    const local = this.local.checked;
    this.changes = this.changes.then(() => this.send(name, { ...request, local }));
    return this.changes;
  }

  async send(name, request) {
    try {
      const { grid, diagnostics, enabled, disabled, updated } = await api(name, request);
      libraryGrid = grid;
      this.drawBudgets();
      this.notify(diagnostics.map(finding), t("Changed, but note:"));
      const gained = number(Object.keys(enabled).length);
      const lost = number(Object.keys(disabled).length);
      const saved = t("Saved in {0}: {1} on, {2} off. The next build applies it.", updated.join(", "), gained, lost);
      if (!diagnostics.length) toast(updated.length ? saved : t("Nothing had to change."));
    } catch (error) {
      this.notify([explained(error)], t("Nothing was changed:"));
    }
    this.grid.draw();
  }

  notify(findings, title) {
    const close = h("button", { type: "button", onclick: () => fill(this.notices) }, t("Close"));
    fill(this.notices, findings.length && h("div.card", h("div.row", h("b", title), close), findings));
  }
}

let libraryPage;
view("library", {
  title: t("Library"),
  render: (element, params) => (libraryPage ??= new LibraryPage(element)).show(params),
});
