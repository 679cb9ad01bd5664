// The view `sync`: what a build would change, hand edits, libraries, and deleted skills.

function diffLines(text) {
  const tones = { "+": ".plus", "-": ".minus", "@": ".soft" };
  const lines = text.trimEnd().split("\n");
  const body = lines[0].startsWith("--- ") && lines[1]?.startsWith("+++ ") ? lines.slice(2) : lines;
  const drawn = body.map((line) => h(`span${tones[line[0]] ?? ""}`, `${line}\n`));
  return h("pre.sync-diff", { tabindex: 0 }, drawn);
}

/** `diffOf` is asked only when a file is opened. */
function changedFiles(files, diffOf) {
  const words = {
    write: [t("write"), "changed"],
    remove: [t("remove"), "error"],
    chmod: [t("mode"), "changed"],
    added: [t("added"), "good"],
    changed: [t("changed"), "changed"],
    removed: [t("removed"), "error"],
  };
  const row = (file) => {
    const place = h("div");
    const ontoggle = (event) =>
      event.target.open && attempt(async () => fill(place, diffLines(await diffOf(file))));
    const label = h("summary", chip(...(words[file.action] ?? [file.action])), h("code", file.path));
    return h("details.sync-file", { ontoggle }, label, place);
  };
  const list = h("div");
  return [list, paged(list, files, row, 30)];
}

/** The files come at once, and are sorted by tool when that is known. */
function pendingChanges(pending) {
  const place = h("div.sync-tools", toolCards(pending, []));
  const sort = (tools) => tools.length && fill(place, toolCards(pending, tools));
  if (pending.changes.length && !pending.user)
    api("pending-tools").then(sort, (error) => place.append(h("div.card", explained(error))));
  return place;
}

function toolCards(pending, tools) {
  const diffOf = async ({ path }) => (await api("pending-diff", { path })).diff;
  const byPath = new Map(pending.changes.map((change) => [change.path, change]));
  const card = (title, words, files, isOpen) =>
    h(
      "div.card.sync-tool",
      h("h4", title),
      h("ul", words.map((phrase) => h("li", message(phrase)))),
      !words.length && !files.length && h("p.soft", t("No change")),
      files.length > 0 &&
        h(
          "details",
          { open: isOpen ? "" : null },
          h("summary", t("Files: {0}", number(files.length))),
          changedFiles(files, diffOf),
        ),
    );
  const read = new Set(tools.flatMap((tool) => tool.files));
  const others = pending.changes.filter((change) => !read.has(change.path));
  let othersTitle = tools.length ? t("Other files") : t("All tools");
  if (pending.user) othersTitle = t("Your own folders");
  return [
    tools.map((tool) => card(tool.title, tool.words, tool.files.map((path) => byPath.get(path)).filter(Boolean))),
    others.length > 0 && card(othersTitle, [], others, pending.user),
  ];
}

/** Stays disabled while its action runs, and then the view is drawn again. */
function syncButton(label, action, tone = "") {
  const onclick = async () => {
    button.disabled = true;
    await attempt(action);
    button.disabled = false;
    if (here().name === "sync") route();
  };
  const button = h(`button${tone}`, { type: "button", onclick }, label);
  return button;
}

async function buildNow(force) {
  const { written, removed, backups } = await api("build", { force });
  toast(t("Built: {0} written, {1} removed.", number(written.length), number(removed.length)));
  if (backups.length) dialog(t("Copies were kept"), backups.map((path) => h("p", h("code", path))));
}

async function buildOverEdits(blocked) {
  const content = [
    h("p", t("These files are replaced, and a copy of each is kept.")),
    h("ul", blocked.map((one) => h("li", h("code", one.path)))),
  ];
  const actions = [cancelAction(), { label: t("Replace and build"), danger: true }];
  if (await dialog(t("Replace and build"), content, actions)) await buildNow(true);
}

function handEdit(edit) {
  const bringBack = async () => {
    const { diagnostics } = await api("bring-back", { path: edit.path });
    toast(t("The edit is now in `{0}`.", edit.source));
    tellWarnings(t("Hand edits"), diagnostics);
  };
  return h(
    "div.card",
    h(
      "div.row.sync-head",
      h("span", h("code", edit.path), " → ", h("code", edit.source)),
      !edit.obstacle && syncButton(t("Bring back"), bringBack),
    ),
    edit.obstacle && h("p.soft", message(t("It cannot be brought back: {0}", edit.obstacle))),
    diffLines(edit.diff),
  );
}

function buildPart(pending) {
  const edited = new Set(pending.edits.map((edit) => edit.path));
  const errors = pending.diagnostics.filter((one) => one.severity === "error");
  const blocked = errors.filter((one) => ["edited-output", "foreign-file"].includes(one.code));
  const otherErrors = errors.filter((one) => one.code !== "edited-output" || !edited.has(one.path));
  const rest = pending.diagnostics.filter((one) => one.severity !== "error");
  const findings = (items) => {
    const list = h("div.card");
    return [list, paged(list, items, finding, 20)];
  };
  let state = t("Every tool is up to date.");
  if (pending.changes.length) state = t("Files that a build would change: {0}", number(pending.changes.length));
  if (errors.length) state = t("A build writes nothing until what is below is settled.");
  return [
    h(
      "div.row.sync-head",
      h("h2", t("Sync")),
      blocked.length > 0 && syncButton(t("Replace and build"), () => buildOverEdits(blocked)),
      syncButton(pending.user ? t("Build for the user") : t("Build"), () => buildNow(false), ".primary"),
    ),
    h("p.lead", { role: "status" }, state),
    otherErrors.length > 0 && findings(otherErrors),
    edited.size > 0 && [h("h3", t("Hand edits")), h("div.stack", pending.edits.map(handEdit))],
    edited.size > 0 && pending.changes.length > 0 && h("h3", t("Other changes")),
    pendingChanges(pending),
    rest.length > 0 &&
      h("details.sync-notes", h("summary", t("Warnings and notes: {0}", number(rest.length))), findings(rest)),
  ];
}

const changedSkills = (outcome) => outcome.libraries.flatMap((library) => library.skills);

async function askForLibrary() {
  const url = h("input", { name: "url", required: "", placeholder: "acme/skills" });
  const [names, ref, path] = ["skills", "ref", "path"].map((name) => h("input", { name }));
  const content = [
    labelledField(t("A git address, a folder, or owner/repo on GitHub"), url),
    labelledField(t("Skills; by default, all that run no code"), names),
    h("p.soft", t("To name a server, a hook or a skill with hooks is to let it run.")),
    labelledField(t("Branch, tag or commit (optional)"), ref),
    labelledField(t("Folder in it (optional)"), path),
  ];
  let outcome;
  const run = async () => {
    const wanted = names.value.split(/[\s,]+/).filter(Boolean);
    const request = { url: url.value.trim(), skills: wanted, ref: ref.value.trim(), path: path.value.trim() };
    outcome = await api("add-library", request);
  };
  await dialog(t("Add a library"), content, [cancelAction(), { label: t("Add"), primary: true, run }]);
  if (!outcome) return;
  const review = [outcome.diagnostics.map(finding), skillReviews(changedSkills(outcome))];
  await dialog(t("Added. No tool has it until you build."), review);
}

async function reviewUpdate({ git }) {
  const review = await api("review-update", { git });
  if (!review.libraries.some((library) => library.changed))
    return toast(t("`{0}` is up to date.", git));
  const consents = new Set();
  const moved = (one) => h("p", h("code", `${one.git}: ${one.old_commit.slice(0, 12)} → ${one.commit.slice(0, 12)}`));
  const content = [
    review.libraries.map(moved),
    review.diagnostics.filter((one) => one.code !== "needs-consent").map(finding),
    h("h3", t("What changes, and what it can newly do")),
    skillReviews(changedSkills(review), consents),
    h("h3", t("Files: {0}", number(review.files.length))),
    changedFiles(review.files, (file) => file.diff),
  ];
  const commits = review.libraries.map((library) => library.commit);
  let outcome;
  const run = async () => {
    outcome = await api("update-library", { git, commits, consents: [...consents] });
  };
  const actions = [cancelAction(), { label: t("Take this update"), primary: true, run }];
  await dialog(t("Review the update"), content, actions);
  if (!outcome) return;
  toast(t("Updated. No tool has it until you build."));
  tellWarnings(t("Libraries"), outcome.diagnostics);
}

function librariesPart(libraries) {
  const card = (library) =>
    h(
      "div.card",
      h(
        "div.row.sync-head",
        h("b", library.git),
        h("code.soft", [library.ref, library.path, library.commit.slice(0, 12)].filter(Boolean).join(" · ")),
        library.missing && syncButton(t("Fetch"), () => api("fetch-libraries")),
        syncButton(t("Update"), () => reviewUpdate(library)),
      ),
      h("p.soft", several(library.skills, skillLink)),
    );
  return [
    h("div.row.sync-head.sync-part", h("h3", t("Libraries")), syncButton(t("Add a library"), askForLibrary)),
    libraries.length ? h("div.stack", libraries.map(card)) : h("p.soft", t("This project takes no skills from a library.")),
  ];
}

function deletedPart(deleted) {
  const cells = (one) => [
    one.id,
    h("code.soft", `.skillc/backups/${one.backup}`),
    syncButton(t("Restore"), () => restoreSkill(one.backup)),
  ];
  return deleted.length > 0 && [h("h3", t("Deleted skills")), table([t("Skill"), t("Copy"), ""], deleted, cells)];
}

let latestSync = 0;

view("sync", {
  title: t("Sync"),
  live: true,
  followsDisk: true,
  async render(element) {
    const turn = ++latestSync;
    if (!element.firstChild) fill(element, empty(t("Working out what a build would change…")));
    const part = (name, draw) => api(name).then(draw, (error) => h("div.card", explained(error)));
    const parts = await Promise.all([
      part("pending", buildPart),
      part("libraries", librariesPart),
      part("deleted", deletedPart),
    ]);
    if (turn !== latestSync) return;
    const hadFocus = element.contains(document.activeElement);
    fill(element, parts);
    if (hadFocus || document.activeElement === document.body) element.focus({ preventScroll: true });
  },
});
