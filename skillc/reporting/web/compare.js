// What each tool gets, and two texts side by side.

const MOST_COMPARED_PAIRS = 4_000_000;
const LINES_AROUND_CHANGE = 3;

/** How many lines two texts share at their start, and how many more at their end. */
function sameAtEnds(left, right) {
  const shortest = Math.min(left.length, right.length);
  let start = 0;
  let end = 0;
  while (start < shortest && left[start] === right[start]) start++;
  while (start + end < shortest && left.at(-1 - end) === right.at(-1 - end)) end++;
  return { start, end };
}

/** The indexes `[left, right]` of the lines that both have, in order. */
function commonLines(left, right) {
  const { start, end } = sameAtEnds(left, right);
  const height = left.length - start - end;
  const width = right.length - start - end;
  const pairs = Array.from({ length: start }, (_, at) => [at, at]);
  if (height * width <= MOST_COMPARED_PAIRS) {
    // The longest common subsequence of the lines between, from each pair of them on.
    const longest = Array.from({ length: height + 1 }, () => new Uint16Array(width + 1));
    const isSame = (down, across) => left[start + down] === right[start + across];
    for (let down = height - 1; down >= 0; down--) {
      for (let across = width - 1; across >= 0; across--) {
        longest[down][across] = isSame(down, across)
          ? longest[down + 1][across + 1] + 1
          : Math.max(longest[down + 1][across], longest[down][across + 1]);
      }
    }
    for (let down = 0, across = 0; down < height && across < width; ) {
      if (isSame(down, across)) pairs.push([start + down++, start + across++]);
      else if (longest[down + 1][across] >= longest[down][across + 1]) down++;
      else across++;
    }
  }
  for (let back = end; back > 0; back--) pairs.push([left.length - back, right.length - back]);
  return pairs;
}

/** Lines that only the left has are marked as lost, and those of the right as added. */
function sideBySide(leftText, rightText) {
  const [left, right] = [leftText, rightText].map((text) => text.replace(/\n$/, "").split("\n"));
  const common = commonLines(left, right);
  const cell = (tag, lines, at) => h(tag, { "data-line": at + 1 }, lines[at]);
  const sameRow = ([one, other]) => [cell("div", left, one), cell("div.twin", right, other)];
  const parts = [];
  let run = [];
  let leftAt = 0;
  let rightAt = 0;
  function endRun() {
    const folded = run.slice(LINES_AROUND_CHANGE, -LINES_AROUND_CHANGE);
    if (folded.length < 4) parts.push(run.map(sameRow));
    else {
      const onclick = () => unfold.replaceWith(...folded.flatMap(sameRow));
      const label = t("Show {0} equal lines", number(folded.length));
      const unfold = h("button", { type: "button", onclick }, label);
      const head = run.slice(0, LINES_AROUND_CHANGE);
      const tail = run.slice(-LINES_AROUND_CHANGE);
      parts.push(head.map(sameRow), unfold, tail.map(sameRow));
    }
    run = [];
  }
  for (const [one, other] of [...common, [left.length, right.length]]) {
    if (leftAt < one || rightAt < other) endRun();
    while (leftAt < one || rightAt < other) {
      parts.push(leftAt < one ? cell("del", left, leftAt++) : h("div.blank"));
      parts.push(rightAt < other ? cell("ins", right, rightAt++) : h("div.blank"));
    }
    if (one < left.length) run.push([leftAt++, rightAt++]);
  }
  endRun();
  const lost = left.length - common.length;
  const added = right.length - common.length;
  const summary = [
    lost && chip(t("Lines lost: {0}", lost), "error"),
    added && chip(t("Lines added: {0}", added), "good"),
    !lost && !added && chip(t("The texts are the same"), "plain"),
  ];
  return h("div.comparison", h("div.row", summary), h("div.sides", parts));
}

/** One for each tool and file. A tool that finds a skill twice has two. */
function toolOutputs(written, { pieces, files }) {
  const outputs = [];
  written.forEach((file, index) => {
    const text = (files[index] ?? []).map((piece) => pieces[piece]).join("");
    for (const tool of file.tools.length ? file.tools : [""]) {
      const isFirst = tool && !outputs.some((one) => one.key === tool);
      const title = titles.get(tool) ?? (tool || t("No tool here reads it"));
      const key = isFirst ? tool : `${tool}:${file.path}`;
      const label = isFirst ? title : `${title} (${file.path})`;
      outputs.push({ ...file, text, key, label });
    }
  });
  return outputs.sort((one, other) => one.label.localeCompare(other.label));
}

function outputOptions(select, outputs, chosen) {
  const labels = outputs.map((one) => one.label);
  if (labels.join() !== [...select.options].map((option) => option.text).join())
    fill(select, outputs.map((one) => h("option", { value: one.key }, one.label)));
  select.value = chosen;
  return select;
}

function outputCaption(skill, { path, form, limit, text }) {
  const kinds = { block: t("section of a shared file"), skill: t("skill"), rule: t("rule") };
  const kind = path === skill.source ? t("the source, in place") : (kinds[form] ?? form);
  const size = limit && (limit.unit === "bytes" ? new Blob([text]).size : [...text].length);
  return [
    h("div.row", h("code.soft", path), chip(kind, "note")),
    limit && budget(limit.tool, size, limit.amount, limit.unit),
  ];
}

/** `choose` is told of each choice, as `{left}` or `{right}`. At first, two that differ are shown. */
function toolComparison(skill, outputs, params, choose) {
  if (!outputs.length) return empty(t("No tool gets this skill."));
  const withKey = (key) => outputs.find((one) => one.key === key);
  const sides = { left: withKey(params.left) ?? outputs[0] };
  const differing = outputs.find((one) => one.text !== sides.left.text);
  const elsewhere = outputs.find((one) => one.path !== sides.left.path);
  sides.right = withKey(params.right) ?? differing ?? elsewhere ?? outputs.at(-1);
  const body = h("div");
  const draw = () => fill(body, sideBySide(sides.left.text, sides.right.text));
  const heading = (side, label) => {
    const caption = h("div", outputCaption(skill, sides[side]));
    const onchange = ({ target }) => {
      sides[side] = withKey(target.value);
      choose({ left: sides.left.key, right: sides.right.key });
      fill(caption, outputCaption(skill, sides[side]));
      draw();
    };
    const select = h("select", { "aria-label": label, name: side, onchange });
    return h("div.output-heading", outputOptions(select, outputs, sides[side].key), caption);
  };
  draw();
  const headings = [heading("left", t("First tool")), heading("right", t("Second tool"))];
  return h("div.card", h("div.two-tools", headings), body);
}
