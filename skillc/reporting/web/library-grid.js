// The grid of item by tool. Rows are made as it is scrolled, so its length costs nothing.

const GRID_ROWS_AT_ONCE = 25;

class SwitchGrid {
  /** `onSwitch(items, on, tools)` makes a change, and `onSelect()` follows `selected`. */
  constructor(onSwitch, onSelect) {
    Object.assign(this, { onSwitch, onSelect, items: [], selected: new Set(), asked: new Map() });
    this.head = h("thead");
    this.body = h("tbody", { onkeydown: (event) => this.move(event) });
    this.more = h("button.more", { type: "button", onclick: () => this.extend() }, t("Show more"));
    const table = h("table", { "aria-label": t("Skills by tool") }, this.head, this.body);
    this.element = h("div.switch-grid", table, this.more);
    const onNear = (entries) => entries.some((one) => one.isIntersecting) && this.extend();
    new IntersectionObserver(onNear).observe(this.more);
  }

  /** What is not listed cannot stay selected: a bulk action would reach it unseen. */
  show(items, length = GRID_ROWS_AT_ONCE) {
    this.items = items;
    this.selected = new Set(items.map((item) => item.id).filter((id) => this.selected.has(id)));
    this.draw(length);
  }

  /** Keeps the keyboard where it was. */
  draw(length = this.body.children.length) {
    const key = this.element.contains(document.activeElement) && document.activeElement.dataset.key;
    fill(this.head, this.headings());
    fill(this.body);
    this.extend(Math.max(length, GRID_ROWS_AT_ONCE));
    if (key) this.element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
    this.element.hidden = !this.items.length;
    this.onSelect();
  }

  extend(amount = GRID_ROWS_AT_ONCE) {
    const shown = this.body.children.length;
    this.body.append(...this.items.slice(shown, shown + amount).map((item) => this.row(item)));
    this.more.hidden = this.body.children.length >= this.items.length;
  }

  picker(key, label, items) {
    const onchange = () => {
      for (const { id } of items) box.checked ? this.selected.add(id) : this.selected.delete(id);
      this.draw();
    };
    const box = h("input", { type: "checkbox", "aria-label": label, "data-key": key, onchange });
    box.checked = items.every((item) => this.selected.has(item.id));
    box.indeterminate = !box.checked && items.some((item) => this.selected.has(item.id));
    return box;
  }

  headings() {
    const column = (name, text) => h(`th.${name}`, { scope: "col" }, text);
    return h(
      "tr",
      live && column("pick", this.picker("all", t("Select all that are listed"), this.items)),
      column("item", t("Name")),
      column("size", t("Tokens")),
      libraryGrid.tools.map((tool) => column("tool", [toolTitle(tool), this.cost(tool)])),
    );
  }

  /** The headings stay in sight, so a budget is seen to move from any row. */
  cost(name) {
    const tool = data.tools.find((one) => one.tool === name);
    if (!tool) return null;
    const { tokens, tone } = currentCost(tool);
    return h(`small.${tone}`, { title: t("Sent with every request") }, number(tokens));
  }

  row(item) {
    const link = { href: href("skill", { id: item.id }), "data-key": `open ${item.id}` };
    const name = h("a.name", link, item.id);
    return h(
      "tr",
      { "data-id": item.id },
      live && h("td.pick", this.picker(`pick ${item.id}`, t("Select {0}", item.id), [item])),
      h("td.item", h("div.row", name, this.marks(item)), h("p", item.description)),
      h("td.size", item.tokens && number(item.tokens)),
      libraryGrid.tools.map((tool) => h("td.tool", this.toggle(item, tool))),
    );
  }

  marks(item) {
    const warnings = warningsAbout(item);
    const tone = warnings.some((one) => one.severity === "error") ? "error" : "warning";
    const loads = usageOf(item)?.loads;
    return [
      item.kind !== "skill" && chip(KIND_NAMES[item.kind] ?? item.kind, "workflow"),
      item.activation && item.activation !== "auto" && chip(ACTIVATIONS[item.activation], item.activation),
      warnings.length && chip(warnings[0].code + (warnings.length > 1 ? ` +${warnings.length - 1}` : ""), tone),
      loads && chip(t("loads: {0}", number(loads)), "good"),
      item.tags.slice(0, 3).map((tag) => h("span.tag", `#${tag}`)),
    ];
  }

  toggle(item, tool) {
    const { on, barred, still } = switchesOf(item);
    const title = toolTitle(tool);
    const key = `${tool} ${item.id}`;
    let note = null;
    if (barred.includes(tool)) note = t("Its `targets` leaves {0} out.", title);
    if (still.includes(tool)) note = t("Off, but {0} still finds it: in a shared folder, or where its source lies.", title);
    const box = h("input", {
      type: "checkbox",
      role: "switch",
      "aria-label": t("{0} for {1}", item.id, title),
      "aria-description": note,
      "aria-busy": String(this.asked.has(key)),
      "data-key": key,
      onchange: () => this.flip(item, tool, box),
    });
    box.checked = this.asked.get(key) ?? on.includes(tool);
    box.disabled = !live || barred.includes(tool);
    const mark = still.includes(tool) && h("small", t("still seen"));
    return h("label", { title: note }, box, h("span", title), mark);
  }

  /** The switch shows the wish while it is under way, and then the truth. */
  async flip(item, tool, box) {
    const { key } = box.dataset;
    this.asked.set(key, box.checked);
    box.ariaBusy = "true";
    await this.onSwitch([item], box.checked, [tool]);
    this.asked.delete(key);
    this.draw();
  }

  /** Up and down stay in their column. */
  move(event) {
    const cell = event.target.closest("td");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !cell) return;
    event.preventDefault();
    if (!cell.parentElement.nextElementSibling) this.extend();
    for (let at = cell.parentElement.sectionRowIndex + step; this.body.rows[at]; at += step) {
      const next = this.body.rows[at].cells[cell.cellIndex].querySelector("a, input:enabled");
      if (next) return next.focus();
    }
  }
}
