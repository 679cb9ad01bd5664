// Creating, renaming and deleting skills, and taking in one that is dropped on the page.

const MOST_DROPPED_FILES = 2000;
const MOST_DROPPED_BYTES = 20 << 20;
const DROPPED_LITTER = /(^|\/)(\.git|node_modules|__pycache__|\.skillc)(\/|$)/;
const ABILITY_TITLES = {
  pipe: t("Pipes into a shell"),
  invisible: t("Invisible characters"),
  command: t("Commands that run as the skill loads"),
  hidden: t("Text that a rendered page hides"),
  script: t("Scripts"),
  host: t("Hosts"),
};

const labelledField = (label, control) => h("label.manage-field", h("span", label), control);
const cancelAction = () => ({ label: t("Cancel"), value: null });

async function openChangedSkill(id, { replace = false } = {}) {
  await refresh();
  go("skill", { id }, { replace });
}

function tellWarnings(title, diagnostics) {
  if (diagnostics.length) dialog(title, diagnostics.map(finding));
}

async function askForNewSkill() {
  const name = h("input", { name: "name", required: "", placeholder: "review-diff" });
  const description = h("textarea", { name: "description", rows: 3 });
  const picker = (label, attributes) => {
    const onchange = () => {
      const picked = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
      input.closest("dialog").close();
      attempt(() => takeIn(picked));
    };
    const input = h("input", { type: "file", hidden: "", onchange, ...attributes });
    return [input, actionButton(label, () => input.click())];
  };
  const content = [
    labelledField(t("Name"), name),
    labelledField(t("What it does, and when to use it"), description),
    h("p.soft", t("Or drop a skill's folder or a .skill file on this page.")),
    h(
      "div.row",
      picker(t("Choose a folder"), { webkitdirectory: "" }),
      picker(t("Choose a .skill file"), { accept: ".skill,.zip" }),
    ),
  ];
  let made;
  const run = async () => {
    made = await api("create", { name: name.value, description: description.value });
  };
  await dialog(t("New skill"), content, [cancelAction(), { label: t("Create"), primary: true, run }]);
  if (made) await openChangedSkill(made.id);
}

function skillActions(skill) {
  if (!live) return null;
  return h(
    "span.row",
    actionButton(t("Rename"), () => askForNewName(skill.id)),
    actionButton(t("Delete"), () => deleteSkill(skill.id), ".danger"),
  );
}

async function askForNewName(id) {
  const name = h("input", { name: "name", required: "", value: id.split("/").pop() });
  name.select();
  const content = [
    labelledField(t("New name"), name),
    h("p.soft", t("Whatever refers to the skill is changed too.")),
  ];
  let done;
  const run = async () => {
    done = await api("rename", { id, new: name.value });
  };
  const actions = [cancelAction(), { label: t("Rename"), primary: true, run }];
  await dialog(t("Rename {0}", id), content, actions);
  if (!done) return;
  await openChangedSkill(done.id, { replace: true });
  tellWarnings(t("Renamed, with warnings"), done.diagnostics);
}

async function deleteSkill(id) {
  const { backup, diagnostics } = await api("delete", { id });
  await refresh();
  go("library");
  toast(t("Deleted `{0}`. It is kept under Sync.", id), { undo: () => restoreSkill(backup) });
  tellWarnings(t("Deleted, with warnings"), diagnostics);
}

async function restoreSkill(backup) {
  await openChangedSkill((await api("undelete", { backup })).id);
}

// What a skill that comes from elsewhere can do.

/** With `consents`, each item that runs code gets a box, which puts its name there. */
function skillReview(skill, consents) {
  const kinds = grouped(skill.can, (one) => [one.kind]);
  const shown = (one) =>
    h("li", h("code", one.line ? `${one.path}:${one.line}: ${one.detail}` : one.detail));
  const onchange = (event) => consents[event.target.checked ? "add" : "delete"](skill.name);
  const changes = { added: t("added"), changed: t("changed"), removed: t("removed") };
  const tones = { added: "good", changed: "changed", removed: "error" };
  return h(
    "div.skill-review",
    h(
      "div.row",
      h("b", skill.name),
      chip(changes[skill.change], tones[skill.change]),
      h("span.soft", [...new Set([skill.old_version, skill.version])].filter(Boolean).join(" → ")),
    ),
    h(
      "dl",
      skill.new_permissions.length > 0 && fact(t("Asks for"), skill.new_permissions.join(", ")),
      Object.entries(ABILITY_TITLES).map(
        ([kind, title]) => kinds.has(kind) && fact(title, h("ul", kinds.get(kind).map(shown))),
      ),
      skill.runs.length > 0 && fact(t("Runs"), h("pre", skill.runs.join("\n"))),
    ),
    consents &&
      skill.runs.length > 0 &&
      h(
        "label.consent",
        h("input", { type: "checkbox", required: "", onchange }),
        t("Let {0} run this, on every teammate's machine too", skill.name),
      ),
  );
}

function skillReviews(changed, consents) {
  function weight(skill) {
    let sum = 0;
    if (skill.runs.length) sum += 4;
    if (skill.new_permissions.length) sum += 2;
    if (skill.can.length) sum += 1;
    return sum;
  }
  const sorted = changed.toSorted((one, other) => weight(other) - weight(one));
  const list = h("div");
  // No box for consent may be hidden behind "Show more".
  const size = Math.max(30, changed.filter((skill) => skill.runs.length).length);
  return [
    list,
    paged(list, sorted, (skill) => skillReview(skill, consents), size),
    h("p.soft", t("A search by patterns can miss things, and words alone can direct an agent: read the skills that you take.")),
  ];
}

// Dropping.

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(failure(t("{0} cannot be read.", file.name)));
    reader.readAsDataURL(file);
  });
}

/** `picked` holds pairs of a path and a file. */
async function asDropRequest(picked) {
  const kept = picked.filter(([path]) => !DROPPED_LITTER.test(path));
  const size = kept.reduce((sum, [, file]) => sum + file.size, 0);
  if (kept.length > MOST_DROPPED_FILES || size > MOST_DROPPED_BYTES)
    throw failure(t("A dropped skill has at most 2,000 files and 20 MB."));
  const loose = kept.filter(([path]) => !path.includes("/"));
  if (loose.length) {
    const [[name, file]] = loose;
    if (kept.length > 1 || !/\.(skill|zip)$/i.test(name))
      throw failure(t("Drop a skill's whole folder, or one .skill file."));
    return { name: name.replace(/\.\w+$/, ""), archive: await inBase64(file) };
  }
  // A browser does not tell a file's mode.
  const asEntry = async ([path, file]) => ({
    path,
    data: await inBase64(file),
    executable: (await file.slice(0, 2).text()) === "#!",
  });
  return { name: "", files: await Promise.all(kept.map(asEntry)) };
}

async function takeIn(picked) {
  const request = await asDropRequest(picked);
  const plan = await api("drop", request);
  const consents = new Set();
  const content = [
    skillReviews(plan.skills, consents),
    plan.diagnostics.map(finding),
    h(
      "details",
      h("summary", t("Files for {0}: {1}", plan.home, number(plan.files.length))),
      h("ul", plan.files.map((path) => h("li", h("code", path)))),
    ),
  ];
  const run = () => api("drop", { ...request, write: true, consents: [...consents] });
  const actions = [cancelAction(), { label: t("Add"), primary: true, run }];
  if (await dialog(t("Add this skill?"), content, actions)) await openChangedSkill(plan.skills[0].name);
}

async function filesBelow(entries) {
  const [found, due] = [[], [...entries]];
  while (due.length && found.length <= MOST_DROPPED_FILES) {
    const entry = due.pop();
    const path = entry.fullPath.slice(1);
    const asked = (ask) =>
      new Promise((done, fail) => ask(done, () => fail(failure(t("{0} cannot be read.", path)))));
    if (DROPPED_LITTER.test(path)) continue;
    if (entry.isFile) {
      found.push([path, await asked(entry.file.bind(entry))]);
      continue;
    }
    const reader = entry.createReader();
    for (let batch; (batch = await asked(reader.readEntries.bind(reader))).length; )
      due.push(...batch);
  }
  return found;
}

function acceptDrops() {
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  const mark = (isOver) => document.body.classList.toggle("dropping", isOver);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", () => mark(false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    mark(false);
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
    const loose = [...event.dataTransfer.files].map((file) => [file.name, file]);
    const hasFolder = entries.some((entry) => entry?.isDirectory);
    attempt(async () => takeIn(hasFolder ? await filesBelow(entries.filter(Boolean)) : loose));
  });
}

if (live) acceptDrops();
