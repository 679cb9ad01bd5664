// What every view stands on: the overview, the server, the address, and messages to the user.

/** False in a report, which is read-only and has no server. */
const live = !byId("overview");
const sessionToken = new URLSearchParams(location.search).get("token") ?? "";

/** An error to show the user. One without `diagnostics` is a fault of the page, and is logged. */
const failure = (text, diagnostics = []) => Object.assign(new Error(text), { diagnostics });

async function api(name, request = {}) {
  let response;
  try {
    response = await fetch(`/api/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-Skillc-Token": sessionToken },
      body: JSON.stringify(request),
    });
  } catch {
    throw failure(t("skillc does not answer. Start `skillc ui` again, and open its new address."));
  }
  if (response.ok) return response.json();
  const { diagnostics = [] } = await response.json().catch(() => ({}));
  const text = diagnostics[0]?.message ?? t("skillc refused the request ({0}).", response.status);
  throw failure(text, diagnostics);
}

// The overview. Each of these is replaced when the disk changes.

let data, skills, titles, findingsOf, testsOf;
let lastAnalysis = { tools: [], lints: [] };
const changeListeners = [];
const onChange = (listener) => changeListeners.push(listener);
const announceChange = () => changeListeners.forEach((listener) => attempt(listener));

function takeOverview(overview) {
  const nothing = { skills: [], edges: [], conflicts: [], tools: [], diagnostics: [], tests: [] };
  data = { project: "", equipment: [], ...nothing, ...overview };
  if (data.is_partial) data = { unlinted: data.diagnostics, ...data, ...standIns(data) };
  skills = new Map(data.skills.map((skill, number) => [skill.id, { ...skill, number }]));
  titles = new Map(data.tools.map((tool) => [tool.tool, tool.title]));
  findingsOf = grouped(data.diagnostics, (one) => one.skills ?? []);
  testsOf = grouped(data.tests, (test) => [test.skill]);
}

/** A project that cannot be read has only its errors to show, beside what was last known. */
async function fetchOverview() {
  try {
    return await api("overview");
  } catch (error) {
    return { ...data, failure: error };
  }
}

/** Runs an action one at a time. Calls that come meanwhile share one more run. */
function coalesced(action) {
  let last = Promise.resolve();
  let isWaiting = false;
  return () => {
    if (isWaiting) return last;
    isWaiting = true;
    last = last.then(() => {
      isWaiting = false;
      return attempt(action);
    });
    return last;
  };
}

const refresh = coalesced(async () => {
  takeOverview(await fetchOverview());
  announceChange();
  completeOverview();
});

let isAnalysing = false;

/** In a large library, lints and the tools' figures follow the overview. */
async function completeOverview() {
  if (isAnalysing) return;
  isAnalysing = true;
  while (data.is_partial && !data.failure) {
    const asked = data;
    const analysis = await api("analysis").catch((error) => ({ failure: error }));
    if (!analysis.failure) {
      const lints = withOtherCodes(analysis.diagnostics, asked.unlinted);
      lastAnalysis = { tools: analysis.tools, lints };
    }
    if (data !== asked) continue;
    takeOverview({ ...data, ...analysis, is_partial: Boolean(analysis.failure) });
    announceChange();
  }
  isAnalysing = false;
}

/** What an overview lacks until its analysis comes, as it was last known. */
function standIns({ tools, diagnostics }) {
  const lastOf = (tool) =>
    lastAnalysis.tools.find((one) => one.tool === tool.tool && one.package === tool.package);
  return {
    tools: tools.map((tool) => lastOf(tool) ?? tool),
    diagnostics: [...diagnostics, ...withOtherCodes(lastAnalysis.lints, diagnostics)],
  };
}

function withOtherCodes(diagnostics, known) {
  const codes = new Set(known.map((one) => one.code));
  return diagnostics.filter((one) => !codes.has(one.code));
}

async function textsOf(id) {
  if (live) return api("texts", { id });
  const held = () => byId(`texts-${skills.get(id).number}`);
  // A report starts before its texts, which are most of the file, have all been read.
  if (document.readyState === "loading" && !held()?.nextElementSibling)
    await new Promise((done) => addEventListener("DOMContentLoaded", done));
  const texts = JSON.parse(held().textContent);
  return typeof texts === "string" ? unpacked(texts) : texts;
}

// The address says what is shown, as `#VIEW?KEY=VALUE`, so links and Back work.

const registeredViews = new Map();

/**
 * Adds a view, with a tab if it has a `title`. `render(element, params)` runs whenever the address
 * comes to it, always with the same element. `live` keeps it out of a report.
 */
function view(name, options) {
  if (live || !options.live) registeredViews.set(name, { ...options, name });
}

function href(name, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value || value === 0);
  return given.length ? `#${name}?${new URLSearchParams(given)}` : `#${name}`;
}

/** The view and the parameters that the address names. */
function here() {
  const [, name, rest = ""] = location.hash.match(/^#?([^?/]*)(.*)/s);
  // Earlier reports had `#skills` and `#skills/ID`.
  if (name === "skills" && rest.length > 1 && rest[0] === "/")
    return { name: "skill", params: Object.fromEntries(new URLSearchParams(`id=${rest.slice(1)}`)) };
  const params = Object.fromEntries(new URLSearchParams(rest));
  return { name: ["", "skills"].includes(name) ? "library" : name, params };
}

/** With `replace`, Back skips what was shown before. */
function go(name, params = {}, { replace = false } = {}) {
  const isSame = href(name, params) === location.hash;
  history[replace || isSame ? "replaceState" : "pushState"](null, "", href(name, params));
  route();
}

// Messages.

function toast(text, { undo } = {}) {
  const button = (label, action) => {
    const onclick = () => {
      note.remove();
      if (action) attempt(action);
    };
    return h("button", { type: "button", onclick }, label);
  };
  const note = h(
    "div.toast",
    h("span", message(text)),
    undo && [button(t("Undo"), undo), button(t("Close"))],
  );
  byId("toasts").append(note);
  // A way back stays until it is closed, or pushed out by later ones.
  if (!undo) setTimeout(() => note.remove(), 5000);
  if (byId("toasts").children.length > 4) byId("toasts").firstChild.remove();
}

/**
 * Each action is `{label, value, primary, danger, run}`. Gives the `value` (or the label) of the one
 * chosen, and null after Escape. The dialog stays open if `run` throws.
 */
function dialog(title, content, actions = [{ label: t("Close"), value: null }]) {
  return new Promise((resolve) => {
    let answer = null;
    const problem = h("div", { role: "alert" });
    const button = (action) => {
      const onclick = async (event) => {
        event.preventDefault();
        if (form.ariaBusy || (action.primary && !form.reportValidity())) return;
        form.ariaBusy = "true";
        try {
          await action.run?.();
          answer = "value" in action ? action.value : action.label;
          box.close();
        } catch (error) {
          fill(problem, explained(error));
        } finally {
          form.ariaBusy = null;
        }
      };
      let tone = "";
      if (action.primary) tone = ".primary";
      if (action.danger) tone = ".danger";
      return h(`button${tone}`, { type: action.primary ? "submit" : "button", onclick }, action.label);
    };
    const form = h(
      "form",
      { onsubmit: (event) => event.preventDefault() },
      h("h2", title),
      h("div.content", content, problem),
      h("div.row.actions", actions.map(button)),
    );
    const onclose = () => {
      box.remove();
      resolve(answer);
    };
    const box = h("dialog", { "aria-label": title, onclose }, form);
    document.body.append(box);
    box.showModal();
  });
}

const explained = (error) =>
  error.diagnostics?.length ? error.diagnostics.map(finding) : h("p", message(error.message));
const showError = (error) => dialog(t("That did not work"), explained(error));

/** Runs an action, and shows whatever goes wrong in it. */
async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    if (!error.diagnostics) reportError(error);
    showError(error);
  }
}

takeOverview(live ? await fetchOverview() : JSON.parse(byId("overview").textContent));
