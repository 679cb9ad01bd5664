// What each tool is sent with every request, against the tightest limit that it has.

/**
 * A tool's own figures come seconds late in a large library. Until then, the last ones are
 * corrected by the change in the part that skillc builds, which comes with the grid.
 */
function currentCost(tool) {
  const tokens = Object.values(tool.tokens).reduce((sum, amount) => sum + amount, 0);
  const now = libraryGrid.costs?.find((one) => one.tool === tool.tool && one.package === tool.package);
  if (!now) return costAgainst(tool.budgets, tokens);
  const then = tool.built ?? { tokens: 0, budgets: [] };
  const budgets = new Map(tool.budgets.map((one) => [one.what, { ...one }]));
  const add = (part, amount) => {
    if (!budgets.has(part.what)) budgets.set(part.what, { ...part, used: 0 });
    budgets.get(part.what).used += amount;
  };
  for (const part of then.budgets) add(part, -part.used);
  for (const part of now.budgets) add(part, part.used);
  return costAgainst([...budgets.values()], Math.max(0, tokens + now.tokens - then.tokens));
}

function costAgainst(budgets, tokens) {
  const shares = budgets.filter((one) => one.limit).map((one) => one.used / one.limit);
  if (!shares.length) return { tokens, share: null, tone: "plain" };
  const share = Math.max(...shares);
  return { tokens, share, tone: toneOfShare(share) };
}

function budgetTile(tool) {
  const { tokens, share, tone } = currentCost(tool);
  const room = share === null ? t("no known limit") : t("{0}% of its room", number(Math.round(100 * share)));
  return h(
    "a.card",
    { href: href("tools"), "data-tool": tool.tool },
    h("span.soft", tool.title),
    h("b", t("{0} tokens", number(tokens))),
    h(`div.bar.${tone}`, share !== null && barLevel(share)),
    h("small.soft", room),
  );
}
