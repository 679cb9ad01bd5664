// Starts the page, once every view is registered: tabs, routing, theme, language and keys.

const TAB_ORDER = ["adopt", "library", "sync", "graph", "tools", "diagnostics", "tests"];
const viewTabs = new Map();
let shownView;

const noSuchView = {
  name: "absent",
  render(element, { id }) {
    const title = id === undefined ? t("No such page") : t("No such skill: {0}", id);
    fill(
      element,
      h("h2", title),
      h("p.soft", t("It may have been renamed or deleted.")),
      h("p", h("a", { href: href("library", { q: id }) }, t("Search the library"))),
    );
  },
};

function viewAt({ name, params }) {
  if (name === "skill" && data.equipment.includes(params.id)) return registeredViews.get("equipment");
  if (name === "skill" && !skills.has(params.id)) return noSuchView;
  return registeredViews.get(name) ?? noSuchView;
}

function route() {
  const place = here();
  const before = shownView;
  const focused = document.activeElement;
  shownView = viewAt(place);
  if (before && before !== shownView) before.element.hidden = true;
  shownView.element.hidden = false;
  for (const [name, tab] of viewTabs)
    tab.ariaCurrent = name === (place.name === "skill" ? "library" : place.name) ? "page" : null;
  keepPlaceInTab();
  document.title = [place.params.id ?? shownView.title, data.project].filter(Boolean).join(" · ");
  const rendered = attempt(() => shownView.render(shownView.element, place.params));
  // A link that was followed may be gone, and the keyboard must go on from what it opened.
  const isLost = !focused.checkVisibility() || focused === document.body;
  if (before && isLost && !shownView.element.contains(document.activeElement))
    shownView.element.focus({ preventScroll: true });
  if (before !== shownView) scrollTo(0, 0);
  return rendered;
}

/** A tab leads back to its view as it was left, with its search and filters. */
function keepPlaceInTab() {
  const { name, params } = here();
  viewTabs.get(name)?.setAttribute("href", href(name, params));
}

function startViews() {
  for (const one of [...registeredViews.values(), noSuchView]) {
    one.element = h("section.page", { id: `${one.name}-view`, tabindex: -1, hidden: "" });
    if (one.title) one.element.ariaLabel = one.title;
    document.querySelector("main").append(one.element);
  }
  const names = new Set([...TAB_ORDER, ...registeredViews.keys()]);
  names.delete("skill");
  for (const name of names) {
    if (registeredViews.get(name)?.title)
      viewTabs.set(name, h("a", { href: href(name), "data-view": name }));
  }
  byId("tabs").ariaLabel = t("Views");
  fill(byId("tabs"), [...viewTabs.values()]);
}

function drawHeader() {
  const worst = (items, key, tones) => tones.find((tone) => items.some((one) => one[key] === tone));
  const counts = {
    library: [skills.size + data.equipment.length],
    tools: [titles.size],
    diagnostics: [data.diagnostics.length, worst(data.diagnostics, "severity", ["error", "warning"])],
    tests: [data.tests.length, worst(data.tests, "status", ["fail", "warn", "pass"])],
  };
  for (const [name, tab] of viewTabs) {
    const [amount, tone = "plain"] = counts[name] ?? [];
    fill(tab, registeredViews.get(name).title, amount && chip(number(amount), tone));
  }
  fill(byId("project"), data.project, h("span", live ? "skillc" : t("skillc report")));
  document.body.classList.toggle("partial", Boolean(data.is_partial));
  fill(byId("failure"), data.failure && explained(data.failure));
}

function startTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const label = () => fill(byId("theme"), isDark() ? t("Light theme") : t("Dark theme"));
  byId("theme").addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    label();
  });
  system.addEventListener("change", label);
  label();
}

function startLanguage() {
  const [other, label] = pageLanguage === "zh" ? ["en", "English"] : ["zh", "中文"];
  document.documentElement.lang = pageLanguage === "zh" ? "zh-Hans" : "en";
  const onclick = () => {
    const query = new URLSearchParams(location.search);
    query.set("lang", other);
    location.search = query;
  };
  filled(byId("language"), { lang: other, onclick }, [label]);
}

function focusSearch(event) {
  const isTyping = event.target.closest("input:not([type=checkbox]), textarea, select, dialog");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
  event.preventDefault();
  if (shownView.name !== "library") {
    history.pushState(null, "", viewTabs.get("library").hash);
    route();
  }
  const field = shownView.element.querySelector("input[type=search]");
  field?.focus();
  field?.select();
}

/** A browser keeps only six connections to a server, so a hidden tab gives its own up. */
function listenForChanges() {
  const query = new URLSearchParams({ token: sessionToken, revision: data.revision ?? "" });
  const events = new EventSource(`/api/events?${query}`);
  events.addEventListener("message", refresh);
  events.addEventListener("error", refresh);
  if (document.hidden) events.close();
  const again = () => {
    events.close();
    listenForChanges();
  };
  document.addEventListener("visibilitychange", again, { once: true });
}

onChange(() => {
  drawHeader();
  // A skill that was just made has a page now. One that went keeps its page, and any unsaved text.
  if (shownView === noSuchView || shownView.followsDisk) route();
});
addEventListener("hashchange", route);
addEventListener("keydown", focusSearch);
// A view may note its state in the address by itself, as a search does while it is typed.
for (const kind of ["click", "keydown"]) addEventListener(kind, keepPlaceInTab, true);

startViews();
startTheme();
startLanguage();
drawHeader();
drawStrayDrafts();
await route();
if (live) listenForChanges();
completeOverview();
