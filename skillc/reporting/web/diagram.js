// Relations, drawn in columns: a skill stands to the left of what it needs.

const MOST_NODES = 40;
const BOX = { height: 28, row: 40, gap: 64, letter: 7.3, padding: 20, letters: 34, margin: 6 };
let relations, edgesAt;

function takeRelations() {
  relations = [
    ...data.edges.map((edge) => ({ ...edge, note: `${edge.kind} ${edge.range}`.trim() })),
    ...data.conflicts.map(({ skills: [source, target], outcome, note }) => ({
      source,
      target,
      kind: "conflict",
      outcome,
      note,
    })),
  ].filter((edge) => edge.source !== edge.target);
  edgesAt = grouped(relations, (edge) => [edge.source, edge.target]);
}

takeRelations();
onChange(takeRelations);

/** Breadth first, so that a cut leaves the nearest. `follows` picks the edges to walk. */
function reach(start, most = Infinity, follows = () => true) {
  const found = new Set([start]);
  for (const id of found) {
    for (const edge of edgesAt.get(id) ?? []) {
      if (found.size >= most) return found;
      if (follows(edge, id)) found.add(edge.source === id ? edge.target : edge.source);
    }
  }
  return found;
}

/** What a skill needs, what needs it, and its rivals. */
function surroundings(id, most) {
  const down = (edge, at) => edge.source === at && edge.kind !== "conflict";
  const up = (edge, at) => edge.target === at && edge.kind !== "conflict";
  const rivals = (edge, at) => at === id && edge.kind === "conflict";
  return new Set([down, up, rivals].flatMap((follows) => [...reach(id, most, follows)]));
}

/** Each node's column. An edge that closes a cycle is ignored. */
function columnsOf(ids, edges) {
  const ordering = edges.filter((edge) => edge.kind !== "conflict");
  const before = grouped(ordering, (edge) => [edge.target]);
  const columns = new Map();
  const column = (id) => {
    if (!columns.has(id)) {
      columns.set(id, -1);
      columns.set(
        id,
        Math.max(0, ...(before.get(id) ?? []).map((edge) => column(edge.source) + 1)),
      );
    }
    return columns.get(id);
  };
  ids.forEach(column);
  // Each then moves up to what it needs, the rightmost first, which shortens its edges.
  const outgoing = [...grouped(ordering, (edge) => [edge.source])];
  for (const [id, own] of outgoing.sort(([a], [b]) => columns.get(b) - columns.get(a))) {
    columns.set(
      id,
      Math.max(columns.get(id), Math.min(...own.map((edge) => columns.get(edge.target) - 1))),
    );
  }
  // A skill with nothing but conflicts stands beside its rival.
  const tied = new Set(ordering.flatMap((edge) => [edge.source, edge.target]));
  for (const { source, target } of edges.filter((edge) => edge.kind === "conflict")) {
    if (!tied.has(target)) columns.set(target, columns.get(source) + 1);
    else if (!tied.has(source)) columns.set(source, Math.max(0, columns.get(target) - 1));
    tied.add(source).add(target);
  }
  return columns;
}

/** Gives each node a place, and each edge its stops: one in every column that it crosses. */
function layOut(ids, edges) {
  const columnOf = columnsOf(ids, edges);
  const label = (id) => (id.length > BOX.letters ? `…${id.slice(1 - BOX.letters)}` : id);
  const nodes = new Map(
    [...ids].sort().map((id) => [id, { id, label: label(id), column: columnOf.get(id), near: [] }]),
  );
  const stops = [...nodes.values()];
  const routes = edges.map((edge) => {
    const ends = [nodes.get(edge.source), nodes.get(edge.target)];
    const [first, last] = ends[0].column > ends[1].column ? [ends[1], ends[0]] : ends;
    const route = [first];
    for (let column = first.column + 1; column < last.column; column++)
      route.push({ column, near: [] });
    stops.push(...route.slice(1));
    route.push(last);
    route.slice(1).forEach((stop, index) => {
      stop.near.push(route[index]);
      route[index].near.push(stop);
    });
    return { edge, route, isReversed: first !== ends[0] };
  });
  const columns = [...grouped(stops, (stop) => [stop.column])]
    .sort((a, b) => a[0] - b[0])
    .map(([, column]) => column);
  const room = (stop) => (stop.id === undefined ? 12 : BOX.row);
  const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);
  const height = Math.max(...columns.map((column) => sum(column, room)));
  const stack = (column) => {
    let top = (height - sum(column, room)) / 2;
    for (const stop of column) {
      stop.y = top + room(stop) / 2;
      top += room(stop);
    }
  };
  columns.forEach(stack);
  // Sorting by the mean height of the neighbours, a few times over, undoes most crossings.
  for (const column of [columns, columns.toReversed(), columns, columns.toReversed()].flat()) {
    const mean = (stop) =>
      stop.near.length ? sum(stop.near, (other) => other.y) / stop.near.length : stop.y;
    stack(column.sort((a, b) => mean(a) - mean(b)));
  }
  let left = BOX.margin;
  for (const column of columns) {
    const width =
      Math.max(0, ...column.map((stop) => stop.label?.length ?? 0)) * BOX.letter + BOX.padding;
    for (const stop of column) Object.assign(stop, { left, right: left + width });
    left += width + BOX.gap;
  }
  const hasArc = routes.some(({ route }) => route[0].right === left - BOX.gap);
  return { nodes, routes, height, width: left - (hasArc ? 0 : BOX.gap - BOX.margin) };
}

function drawEdge({ edge, route, isReversed }) {
  const first = route[0];
  const last = route.at(-1);
  const half = BOX.gap / 2;
  const isArc = first.column === last.column;
  const bends = route.slice(1).map((stop, index) => {
    const from = route[index];
    if (isArc)
      return `C${from.right + half + 12} ${from.y} ${stop.right + half + 12} ${stop.y} ${stop.right} ${stop.y}`;
    const curve = `C${from.right + half} ${from.y} ${stop.left - half} ${stop.y} ${stop.left} ${stop.y}`;
    return stop === last ? curve : `${curve}H${stop.right}`;
  });
  const target = isReversed ? first : last;
  const pointsLeft = isReversed || isArc;
  const tip = pointsLeft ? `M${target.right} ${target.y}l8 -4v8z` : `M${target.left} ${target.y}l-8 -4v8z`;
  const isUndecided = edge.outcome === "tie" || edge.outcome === "inactive";
  const title = svg(
    "title",
    {},
    edge.kind === "conflict" ? edge.note : `${edge.source} → ${edge.target}: ${edge.note}`,
  );
  return [
    svg(
      "path",
      { class: `edge ${edge.kind}`, d: `M${first.right} ${first.y}${bends.join("")}` },
      title,
    ),
    !isUndecided && svg("path", { class: `tip ${edge.kind}`, d: tip }),
  ].filter(Boolean);
}

function nodeLook(id) {
  const skill = skills.get(id);
  if (data.equipment.includes(id)) return { tone: "note", about: id };
  if (!skill) return { tone: "missing idle", about: t("{0} does not exist", id) };
  const tone = { built: skill.kind, broken: "broken" }[skill.status] ?? "idle";
  return { tone, about: `${id} (${t(skill.status)}): ${skill.description}` };
}

function diagram(ids, centre) {
  const inner = [...ids].flatMap((id) =>
    (edgesAt.get(id) ?? []).filter((edge) => edge.source === id && ids.has(edge.target)),
  );
  const { nodes, routes, width, height } = layOut(ids, inner);
  const drawn = routes.map((route) => ({ edge: route.edge, paths: drawEdge(route) }));
  const trace = (id) => () => {
    picture.classList.toggle("tracing", id !== undefined);
    for (const { edge, paths } of drawn) {
      for (const path of paths)
        path.classList.toggle("lit", edge.source === id || edge.target === id);
    }
  };
  const boxes = [...nodes.values()]
    .sort((a, b) => a.left - b.left || a.y - b.y)
    .map(({ id, label, left, right, y }) => {
      const { tone, about } = nodeLook(id);
      const link = hasPage(id) ? { href: href("skill", { id }) } : {};
      const events = {
        onmouseenter: trace(id),
        onfocus: trace(id),
        onmouseleave: trace(),
        onblur: trace(),
      };
      return svg(
        "a",
        {
          class: `node ${tone} ${id === centre ? "centre" : ""}`,
          "aria-label": id,
          ...link,
          ...events,
        },
        svg("title", {}, about),
        svg("rect", {
          x: left,
          y: y - BOX.height / 2,
          width: right - left,
          height: BOX.height,
          rx: 7,
        }),
        svg("text", { x: (left + right) / 2, y: y + 4, "text-anchor": "middle" }, label),
      );
    });
  const picture = svg(
    "svg",
    { width, height, role: "group", "aria-label": t("Relations") },
    drawn.map((one) => one.paths),
    boxes,
  );
  return h("div.card.diagram", picture);
}

function legend() {
  const line = (kind) =>
    svg("svg", { width: 30, height: 10 }, svg("path", { class: `edge ${kind}`, d: "M0 5H30" }));
  const lines = {
    requires: t("needs"),
    after: t("comes after"),
    conflict: t("conflicts; the arrow starts at the one that prevails"),
  };
  return h(
    "div.row.legend",
    Object.entries(lines).map(([kind, meaning]) => h("span", line(kind), meaning)),
  );
}
