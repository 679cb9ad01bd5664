// The language, and small parts of the page. Every text becomes a text node, never markup.

const byId = (id) => document.getElementById(id);

const askedLanguage = new URLSearchParams(location.search).get("lang") ?? navigator.language;
const pageLanguage = askedLanguage.startsWith("zh") ? "zh" : "en";
const translations = new Map(
  pageLanguage === "zh" ? Object.entries(JSON.parse(byId("chinese").textContent)) : [],
);

/** An English text in the page's language, with `{0}` and so on filled in. See the folder `zh`. */
const t = (text, ...values) =>
  (translations.get(text) ?? text).replace(/\{(\d+)\}/g, (mark, index) => values[index] ?? mark);

const ACTIVATIONS = {
  auto: t("on demand"),
  always: t("always"),
  files: t("by glob"),
  manual: t("manual"),
};
const PAGE_SIZE = 100;

const number = (value) => value.toLocaleString("en");
const count = (value, noun) =>
  value === 1 && pageLanguage === "en" ? `1 ${noun}` : t(`{0} ${noun}s`, number(value));

/** Each item under every key that it has. */
function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** `h("p.soft", ...)`, with attributes first if there are any. Empty children are skipped. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  if (classes.length) attributes.class = classes.join(" ");
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const fill = (element, ...children) =>
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
const chip = (text, tone = text) => h(`span.chip.${tone.replace(" ", "-")}`, t(text));
const actionButton = (label, action, tone = "") =>
  h(`button${tone}`, { type: "button", onclick: () => attempt(action) }, label);
const joined = (items) => items.map((item, index) => [index ? ", " : "", item]);
const fact = (label, content) => [h("dt", label), h("dd", content)];
const empty = (text) => h("p.empty", text);
const hasPage = (id) => skills.has(id) || data.equipment.includes(id);
const skillLink = (id) => (hasPage(id) ? h("a", { href: href("skill", { id }) }, id) : id);

/** One of skillc's own messages, in which backticks mark code. */
const message = (text) =>
  text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

/** Fills a container a page at a time, with a button for the next. */
function paged(container, items, render, size = PAGE_SIZE) {
  let shown = 0;
  const more = h("button.more", {
    type: "button",
    onclick: () => next().querySelector("a")?.focus(),
  });
  function next() {
    const added = items.slice(shown, shown + size).map(render);
    shown += size;
    container.append(...added);
    more.textContent = t("Show more ({0} left)", number(items.length - shown));
    more.hidden = shown >= items.length;
    return added[0];
  }
  next();
  return more;
}

/** The first few of many, and the rest on request. */
function several(items, render, most = 6) {
  const shown = h("span", joined(items.slice(0, most).map(render)));
  if (items.length <= most) return shown;
  const expand = (event) => {
    event.preventDefault();
    fill(shown, joined(items.map(render)));
    shown.querySelectorAll("a")[most]?.focus();
  };
  const label = t("and {0} more", number(items.length - most));
  shown.append(" ", h("a", { href: "#", onclick: expand }, label));
  return shown;
}

function table(headings, items, cellsOf) {
  const body = h("tbody");
  const more = paged(body, items, (item) =>
    h(
      "tr",
      cellsOf(item).map((cell) => h("td", cell)),
    ),
  );
  const head = h(
    "thead",
    h(
      "tr",
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );
  return h("div.card.scrolls", h("table.stacks", head, body), more);
}

function barLevel(share) {
  const level = h("div");
  level.style.width = `${Math.min(100, 100 * share)}%`;
  return level;
}

function bar(label, amount, share, tone) {
  return h(
    "div.budget",
    h("div.row", h("span", label), h("span.soft", amount)),
    tone && h(`div.bar.${tone}`, barLevel(share)),
  );
}

/** `share` is how much of a limit is used. */
function toneOfShare(share) {
  if (share > 1) return "error";
  return share > 0.8 ? "warning" : "good";
}

function budget(label, used, limit, unit) {
  if (!limit) return bar(label, t("{0} {1}, no known limit", number(used), t(unit)));
  const amount = t("{0} of {1} {2}", number(used), number(limit), t(unit));
  return bar(label, amount, used / limit, toneOfShare(used / limit));
}

function finding(one) {
  const place = one.path && (one.line ? `${one.path}:${one.line}:${one.column}` : one.path);
  return h(
    "div.finding",
    h("div", message(one.message)),
    [one.help, ...(one.notes ?? [])].map((line) => line && h("div.soft", message(line))),
    h(
      "div.row",
      chip(one.code, one.severity),
      place && h("code.soft", place),
      one.skills?.map(skillLink),
    ),
  );
}

function testTable(tests, withSkill) {
  const headings = [t("Result"), ...(withSkill ? [t("Skill")] : []), t("Test"), t("Detail")];
  return table(headings, tests, (test) => [
    chip(test.status),
    ...(withSkill ? [skillLink(test.skill)] : []),
    test.test,
    h("span.soft", message(test.detail ?? "")),
  ]);
}
