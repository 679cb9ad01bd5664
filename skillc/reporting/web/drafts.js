// Unsaved text is kept in the browser, with the digest of the file it came from.

const draftsInMemory = new Map(); // those that the browser's storage refused
const draftKey = (path) => `skillc draft\n${data.project}\n${path}`;

/** `{text, digest, source}`, where `source` is that of the skill. */
function draftOf(path) {
  try {
    return draftsInMemory.get(path) ?? JSON.parse(localStorage.getItem(draftKey(path)));
  } catch {
    return null;
  }
}

/** With null, it is dropped. */
function keepDraft(path, draft) {
  draftsInMemory.delete(path);
  try {
    if (draft) localStorage.setItem(draftKey(path), JSON.stringify(draft));
    else localStorage.removeItem(draftKey(path));
  } catch {
    if (draft) draftsInMemory.set(path, draft);
  }
}

function draftPaths() {
  const known = [...draftsInMemory.keys()];
  try {
    for (const key of Object.keys(localStorage))
      if (key.startsWith(draftKey(""))) known.push(key.slice(draftKey("").length));
  } catch {
    // The browser allows no storage.
  }
  return live ? [...new Set(known)].filter(draftOf) : [];
}

/** The unsaved texts of a skill, by path. */
function draftsOf(skill) {
  const own = draftPaths().filter((path) => draftOf(path).source === skill.source);
  return Object.fromEntries(own.map((path) => [path, draftOf(path).text]));
}

/** Text whose skill was deleted or moved has no editor to open it, so every page offers it. */
function drawStrayDrafts() {
  const sources = new Set(data.skills.map((skill) => skill.source));
  const strays = draftPaths().filter((path) => !sources.has(draftOf(path).source));
  const notice = (path) =>
    h(
      "div.row",
      h("span", message(t("You have unsaved text for `{0}`, whose skill is no longer there.", path))),
      actionButton(t("Show it"), () => showStrayDraft(path)),
    );
  fill(byId("strays"), strays.map(notice));
}

async function showStrayDraft(path) {
  const draft = draftOf(path);
  const text = h("textarea.stray", { readonly: "", rows: 14, "aria-label": path }, draft.text);
  const put = (kept) => {
    keepDraft(path, kept);
    drawStrayDrafts();
  };
  const content = [h("p.soft", t("Copy what you need. It is kept here until you discard it.")), text];
  const actions = [{ label: t("Discard"), danger: true }, { label: t("Close"), value: null }];
  if (!(await dialog(path, content, actions))) return;
  put(null);
  toast(t("Your unsaved text was discarded."), { undo: () => put(draft) });
}

onChange(drawStrayDrafts);
// The storage belongs to this address, and the next `skillc ui` has another port.
addEventListener("beforeunload", (event) => draftPaths().length && event.preventDefault());
