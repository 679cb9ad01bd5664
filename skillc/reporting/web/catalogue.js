// Which rows the library has, and which of them a search and the filters leave.

let libraryGrid = data.grid ?? { tools: [], switches: {}, equipment: [] };

/** The frame already tells of a project that cannot be read, so what was last known stays. */
async function fetchLibraryGrid() {
  libraryGrid = await api("grid").catch(() => libraryGrid);
}

const libraryItems = () => [...skills.values(), ...libraryGrid.equipment];
const switchesOf = (item) => ({ on: [], barred: [], still: [], ...libraryGrid.switches[item.id] });
const toolTitle = (tool) => titles.get(tool) ?? tool;
const warningsAbout = (item) => (findingsOf.get(item.id) ?? []).filter((one) => one.severity !== "note");

/** Each skill's use by name, once the tools' logs were asked for. */
let libraryUsage = null;
// A log knows a package's skill by its name alone.
const usageOf = (item) => libraryUsage?.get(item.name);

const KIND_NAMES = {
  skill: t("skill"),
  workflow: t("workflow"),
  combination: t("combination"),
  agent: t("subagent"),
  mcp: t("server"),
  hook: t("hook"),
};
const USE_NAMES = { used: t("Used"), unused: t("Never used"), unknown: t("The logs cannot tell") };

/** By their keys in the address. An item passes a filter if the choice is among its values. */
const LIBRARY_FILTERS = {
  tag: { label: t("Tag"), any: t("Tag: all"), valuesOf: (item) => new Set(item.tags) },
  tool: {
    label: t("Tool"),
    any: t("Tool: all"),
    valuesOf(item) {
      const { on } = switchesOf(item);
      return libraryGrid.tools.map((tool) => (on.includes(tool) ? tool : `-${tool}`));
    },
    nameOf: (value) =>
      value[0] === "-" ? t("Off for {0}", toolTitle(value.slice(1))) : t("On for {0}", toolTitle(value)),
  },
  warning: {
    label: t("Warning"),
    any: t("Warning: all"),
    valuesOf(item) {
      const codes = warningsAbout(item).map((one) => one.code);
      return new Set(codes.length ? ["any", ...codes] : []);
    },
    nameOf: (value) => (value === "any" ? t("With a warning") : value),
    first: "any",
  },
  kind: {
    label: t("Kind"),
    any: t("Kind: all"),
    valuesOf: (item) => [item.kind, item.activation ?? []].flat(),
    nameOf: (value) => KIND_NAMES[value] ?? ACTIVATIONS[value] ?? value,
  },
  ...(live && {
    use: {
      label: t("Use"),
      any: t("Use: all"),
      fixed: Object.keys(USE_NAMES),
      valuesOf(item) {
        const status = usageOf(item)?.status;
        return [status in USE_NAMES ? status : "unknown"];
      },
      nameOf: (value) => USE_NAMES[value] ?? value,
    },
  }),
};

const LIBRARY_ORDERS = {
  tokens: { name: t("Most tokens"), weight: (item) => item.tokens ?? 0 },
  needed: { name: t("Most needed"), weight: (item) => item.needed_by?.length ?? 0 },
};

const alphabet = new Intl.Collator();

/** Each choice as its value and its text. What the address asks for is always among them. */
function filterChoices(filter, chosen) {
  const nameOf = filter.nameOf ?? String;
  const groups = grouped(libraryItems(), filter.valuesOf);
  const values = [...new Set([...(filter.fixed ?? groups.keys()), ...(chosen ? [chosen] : [])])];
  const key = (value) => (value === filter.first ? "" : nameOf(value));
  if (!filter.fixed) values.sort((a, b) => alphabet.compare(key(a), key(b)));
  const amount = (value) => (filter.fixed ? "" : ` (${number(groups.get(value)?.length ?? 0)})`);
  return [["", filter.any], ...values.map((value) => [value, nameOf(value) + amount(value)])];
}

/** The ranked hits, and after them whatever holds the text as typed: it may be half a word. */
function itemsFound(query, ranked) {
  const items = new Map(libraryItems().map((item) => [item.id, item]));
  const typed = query.trim().toLowerCase();
  const holding = (textOf) => [...items.values()].filter((item) => textOf(item).toLowerCase().includes(typed));
  const hits = ranked.map((id) => items.get(id)).filter(Boolean);
  return [...new Set([...hits, ...holding((item) => item.id), ...holding((item) => item.description)])];
}

function itemsListed(params, ranked) {
  let items = params.q?.trim() ? itemsFound(params.q, ranked) : libraryItems();
  for (const [key, filter] of Object.entries(LIBRARY_FILTERS)) {
    if (params[key]) items = items.filter((item) => [...filter.valuesOf(item)].includes(params[key]));
  }
  const weight = LIBRARY_ORDERS[params.order]?.weight;
  return weight ? items.sort((a, b) => weight(b) - weight(a)) : items;
}
