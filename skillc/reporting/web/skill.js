// One skill's page: its text to read, edit or compare, and below that the facts.

let openSkillPage = null;

const folderOf = (path) => path.replace(/[^/]*$/, "");

function unescaped(link) {
  try {
    return decodeURIComponent(link);
  } catch {
    return link; // it is no UTF-8
  }
}

/** Where a relative link leads on this page: to a skill, or to a file of this one. */
function linkTarget(skill, link) {
  const folder = folderOf(skill.source);
  const steps = folder.split("/").filter(Boolean);
  const relative = unescaped(link.split("#")[0]);
  if (!relative || relative.startsWith("/")) return null;
  for (const step of relative.split("/")) {
    if (step === "..") steps.pop();
    else if (step && step !== ".") steps.push(step);
  }
  const path = steps.join("/");
  if (live && skill.files.some((file) => folder + file === path))
    return href("skill", { id: skill.id, mode: "edit", file: path });
  const other = data.skills.find(({ source }) => [path, `${path}/SKILL.md`].includes(source));
  return other && href("skill", { id: other.id });
}

/** `inert_html` leaves such a link only its title. What it gets here never leaves the page. */
function connectLinks(element, skill) {
  for (const link of element.querySelectorAll("a[title]:not([href])")) {
    const target = linkTarget(skill, link.title);
    if (target) link.href = target;
  }
}

function readingPanel(page) {
  const element = h("article.card.prose");
  let drawn = null;
  function update() {
    const { html, pieces, body } = page.shown.texts;
    if (drawn === html + pieces[body]) return;
    drawn = html + pieces[body];
    // The one place that takes markup. `inert_html` made it, with the text's own HTML escaped.
    if (html) element.innerHTML = html;
    else fill(element, drawn ? h("pre", drawn) : empty(t("There is no text to show.")));
    connectLinks(element, page.skill);
  }
  return { element, update };
}

function comparingPanel(page) {
  const element = h("div");
  let drawn = null;
  function update() {
    const { outputs } = page.shown;
    if (drawn === JSON.stringify(outputs)) return;
    drawn = JSON.stringify(outputs);
    fill(element, toolComparison(page.skill, outputs, page.params, page.note));
  }
  return { element, update };
}

function skillModes() {
  const modes = new Map([["read", { title: t("Read"), panel: readingPanel }]]);
  if (live) modes.set("edit", { title: t("Edit"), panel: editingPanel });
  return modes.set("compare", { title: t("Compare tools"), panel: comparingPanel });
}

function skillHeading(skill) {
  const actions = skillActions(skill);
  // Unsaved text is kept under its file's path, and would not follow a rename.
  const holdBack = (event) => {
    if (!Object.keys(draftsOf(skill)).length) return;
    event.stopPropagation();
    toast(t("Save or discard your unsaved text first."));
  };
  const buttons = actions && h("div.row.at-end", actions);
  if (buttons) buttons.addEventListener("click", holdBack, true);
  return [
    h(
      "div.row",
      h("h2", skill.id),
      skill.version && h("code.soft", skill.version),
      badges(skill),
      skill.tags.map((tag) => chip(`#${tag}`, "plain")),
      buttons,
    ),
    h("p.lead", skill.description),
  ];
}

/** The skill's texts, with any unsaved edits. Only an editor needs the diagnostics. */
async function skillAsEdited(skill, isEditing) {
  const drafts = draftsOf(skill);
  if (!isEditing && !Object.keys(drafts).length) {
    const texts = await textsOf(skill.id);
    return { texts, outputs: toolOutputs(skill.written, texts), diagnostics: [] };
  }
  const { texts, written, diagnostics } = await api("skill_preview", { id: skill.id, drafts });
  return { texts, outputs: toolOutputs(written, texts), diagnostics };
}

function skillPage(element, id) {
  const heading = h("header");
  const modeLinks = h("nav.modes");
  const about = h("div");
  const problem = h("div", { role: "alert" });
  const panelHolder = h("div");
  const page = { skill: skills.get(id), params: here().params, shown: null };
  const isOpen = () => openSkillPage === page && !element.hidden;
  const trial = live && promptTrial(page);
  let mode = null;
  let panel = null;
  let idsInSource = [];

  function drawModes() {
    const focused = [...modeLinks.children].indexOf(document.activeElement);
    const link = ([name, { title }]) => {
      const target = href("skill", { ...page.params, mode: name === "read" ? "" : name });
      return h("a", { href: target, "aria-current": name === mode ? "true" : null }, title);
    };
    const hasDrafts = Object.keys(draftsOf(page.skill)).length;
    fill(modeLinks, [...skillModes()].map(link), hasDrafts && chip(t("Not saved"), "warning"));
    modeLinks.children[focused]?.focus();
  }

  function drawFacts() {
    const focused = [...heading.querySelectorAll("button")].indexOf(document.activeElement);
    fill(heading, skillHeading(page.skill));
    heading.querySelectorAll("button")[focused]?.focus();
    fill(about, aboutSkill(page.skill));
    centreDiagram(about);
  }

  /** A failure is told beside the text, since a dialog would break into typing. */
  async function quietly(action) {
    try {
      await action();
      fill(problem);
    } catch (error) {
      if (!error.diagnostics) reportError(error);
      fill(problem, h("div.card", explained(error)));
    }
  }

  const loadTexts = coalesced(() =>
    quietly(async () => {
      page.shown = await skillAsEdited(page.skill, mode === "edit");
      panel.update();
    }),
  );

  async function load() {
    await Promise.all([panel.reread && quietly(panel.reread), loadTexts()]);
    drawModes();
    if (trial) trial.update();
  }

  /** Keeps a choice in the address, with no new step for Back. */
  page.note = (changes) => {
    page.params = { ...page.params, ...changes };
    if (isOpen() && here().params.id === id) history.replaceState(null, "", href("skill", page.params));
    drawModes();
  };
  page.edited = () => {
    drawModes();
    loadTexts().then(trial.update);
  };
  page.show = (params) => {
    page.params = params;
    mode = skillModes().has(params.mode) ? params.mode : "read";
    panel = skillModes().get(mode).panel(page);
    fill(panelHolder, panel.element);
    drawModes();
    page.followDisk();
  };
  page.followDisk = () => {
    if (!isOpen()) return;
    const inSource = data.skills.filter((one) => one.source === page.skill.source);
    const ids = inSource.map((one) => one.id);
    if (!skills.has(id)) {
      const renamed = ids.find((one) => !idsInSource.includes(one));
      if (renamed) go("skill", { ...page.params, id: renamed }, { replace: true });
      else fill(problem, h("p.card", t("This skill has been renamed or deleted on disk.")));
      return;
    }
    [page.skill, idsInSource] = [skills.get(id), ids];
    drawFacts();
    load();
  };
  modeLinks.ariaLabel = t("Ways to see the skill");
  fill(element, heading, modeLinks, problem, panelHolder, trial && trial.element, about);
  element.scrollTop = 0;
  return page;
}

view("skill", {
  render(element, params) {
    if (openSkillPage?.skill.id !== params.id) openSkillPage = skillPage(element, params.id);
    openSkillPage.show(params);
  },
});
onChange(() => openSkillPage?.followDisk());
