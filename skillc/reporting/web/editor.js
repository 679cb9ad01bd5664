// Editing a skill's files.

/** A text area over a hidden copy of its lines, which wraps alike and so carries numbers and marks. */
function codeArea(label, oninput) {
  const copy = h("div.copy", { "aria-hidden": "true" });
  const input = h("textarea", { "aria-label": label, spellcheck: "false", autocapitalize: "off" });
  const element = h("div.code-area", h("div", copy, input));
  let lines = [];

  function copyLines() {
    const next = input.value.split("\n");
    const { start, end } = sameAtEnds(lines, next);
    for (const gone of [...copy.children].slice(start, lines.length - end)) gone.remove();
    const added = new DocumentFragment();
    for (const line of next.slice(start, next.length - end)) added.append(h("div", line));
    copy.insertBefore(added, copy.children[start] ?? null);
    lines = next;
    input.scrollTop = 0;
  }

  function show(text) {
    const { selectionStart, selectionEnd, value } = input;
    if (text !== value) {
      input.value = text;
      input.setSelectionRange(selectionStart, selectionEnd);
    }
    copyLines();
  }

  function mark(found) {
    for (const row of copy.querySelectorAll("[class]")) row.removeAttribute("class");
    for (const one of found)
      copy.children[Math.min(one.line, lines.length) - 1]?.classList.add("marked", one.severity);
  }

  function jumpTo(line, column) {
    const before = lines.slice(0, line - 1).reduce((sum, one) => sum + one.length + 1, 0);
    const at = before + Math.max(column - 1, 0);
    input.focus({ preventScroll: true });
    input.setSelectionRange(at, at);
    copy.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }

  input.addEventListener("input", () => {
    copyLines();
    oninput(input.value);
  });
  return { element, input, show, mark, jumpTo };
}

/** `page` is the skill's page, which is told of each edit. */
function fileEditor(page, path, isReadOnly) {
  let onDisk = null;
  let reads = 0;
  const area = codeArea(path, typed);
  const notice = h("div", { role: "alert" });
  const problems = h("div.problems");
  const status = h("span.soft", { role: "status" });
  const saveButton = actionButton(t("Save"), save, ".primary");
  const discardButton = actionButton(t("Discard"), discard);
  saveButton.ariaKeyShortcuts = "Control+S Meta+S";
  area.input.readOnly = isReadOnly;
  area.element.hidden = true;

  function typed(text) {
    const digest = draftOf(path)?.digest ?? onDisk.digest;
    keepDraft(path, { text, digest, source: page.skill.source });
    draw();
    page.edited();
  }

  function draw() {
    if (draftOf(path)?.text === onDisk.text) keepDraft(path, null);
    const draft = draftOf(path);
    const isBinary = onDisk.text === null && !draft;
    area.element.hidden = isBinary;
    area.show(draft?.text ?? onDisk.text ?? "");
    saveButton.disabled = discardButton.disabled = !draft;
    fill(status, draft ? t("Not saved") : t("Saved"));
    if (isBinary) fill(notice, empty(t("This file is binary, or too large to edit here.")));
    else fill(notice, draft && draft.digest !== onDisk.digest && conflict(draft));
  }

  function conflict(draft) {
    const title = onDisk.digest
      ? t("This file has changed on disk since you began to edit it.")
      : t("This file has been deleted since you began to edit it.");
    return h(
      "div.conflicting",
      h("b", title),
      h("p.soft", t("Lost lines are the disk's, and added lines are yours. A backup keeps what you replace.")),
      sideBySide(onDisk.text ?? "", draft.text),
      h(
        "div.row",
        actionButton(t("Save mine over it"), () => save(onDisk.digest)),
        actionButton(t("Take the disk's"), discard),
      ),
    );
  }

  async function reread() {
    const turn = ++reads;
    const found = await api("skill_read", { id: page.skill.id, path });
    if (turn !== reads) return;
    onDisk = found;
    draw();
  }

  /** `replaced` is the digest of a newer file that the user has seen, and gives up. */
  async function save(replaced) {
    const draft = draftOf(path);
    if (!draft || saveButton.ariaBusy) return;
    const digest = replaced ?? draft.digest;
    const request = { id: page.skill.id, path, text: draft.text, digest, back_up: Boolean(replaced) };
    saveButton.ariaBusy = "true";
    const answer = await api("skill_save", request).finally(() => (saveButton.ariaBusy = null));
    reads++;
    onDisk = answer.conflict ?? answer.saved;
    // What was typed meanwhile goes on from the saved file.
    if (answer.saved && draftOf(path)) keepDraft(path, { ...draftOf(path), digest: onDisk.digest });
    draw();
    if (answer.conflict) return notice.scrollIntoView({ block: "nearest" });
    if (document.activeElement === document.body) area.input.focus({ preventScroll: true });
    if (answer.backups.length) toast(t("The disk's version is kept in `{0}`.", answer.backups[0]));
    await refresh();
  }

  function discard() {
    const put = (draft) => {
      keepDraft(path, draft);
      draw();
      page.edited();
    };
    const draft = draftOf(path);
    put(null);
    area.input.focus({ preventScroll: true });
    toast(t("Your unsaved text was discarded."), { undo: () => put(draft) });
  }

  function showDiagnostics(found) {
    area.mark(found.filter((one) => one.path === path));
    const entry = (one) => {
      const onclick = () => area.jumpTo(one.line, one.column);
      const isHere = one.path === path && one.line;
      const jump = isHere && h("button", { type: "button", onclick }, t("Line {0}", one.line));
      return h("div.problem", jump, finding({ ...one, path: isHere ? null : one.path }));
    };
    fill(problems, found.slice(0, PAGE_SIZE).map(entry));
  }

  const controls = h("div.row", !isReadOnly && [status, discardButton, saveButton]);
  const element = h("div", notice, area.element, problems);
  return { element, controls, reread, save, showDiagnostics };
}

function whyReadOnly(reason) {
  const texts = {
    library: t(
      "This skill comes from a library, so it is read-only here. To adapt it and still get its updates, edit its generated file, then bring the edit back in Sync or with `skillc import`.",
    ),
    outside: t("This skill's source lies outside the project. Edit it there."),
    "no project": t("There is no project here yet, so this skill is read-only."),
  };
  return reason && h("p.read-only", message(texts[reason]));
}

/** A file beside what a tool gets from it. The panel stays as it is while the disk changes. */
function editingPanel(page) {
  const reason = h("div");
  const controls = h("div");
  const body = h("div");
  const caption = h("div");
  const output = h("pre", { tabindex: 0, "aria-label": t("What the tool gets") });
  const files = h("select", { name: "file", "aria-label": t("File") });
  const tools = h("select", { name: "tool", "aria-label": t("What the tool gets") });
  let editor = null;
  let opened = null;
  let paths = [];

  async function reread() {
    const found = await api("skill_files", { id: page.skill.id });
    fill(reason, whyReadOnly(found.read_only));
    paths = [...new Set([...found.paths, ...Object.keys(draftsOf(page.skill))])];
    const path = paths.includes(page.params.file) ? page.params.file : paths[0];
    if (path !== opened && found.read_only !== "outside") {
      [editor, opened] = [fileEditor(page, path, Boolean(found.read_only)), path];
      fill(controls, editor.controls);
      fill(body, editor.element);
    }
    await editor?.reread();
    update();
  }

  function update() {
    const drafts = draftsOf(page.skill);
    const folder = folderOf(page.skill.source);
    const option = (key) => {
      const name = key.startsWith(folder) ? key.slice(folder.length) : key;
      return { key, label: key in drafts ? `${name} •` : name };
    };
    outputOptions(files, paths.map(option), opened);
    if (!page.shown) return;
    const { outputs, diagnostics } = page.shown;
    const chosen = outputs.find((one) => one.key === page.params.tool) ?? outputs[0];
    outputOptions(tools, outputs, chosen?.key).parentNode.hidden = !chosen;
    fill(caption, chosen && outputCaption(page.skill, chosen));
    fill(output, chosen?.text ?? h("span.soft", t("No tool gets this skill as it is now.")));
    editor?.showDiagnostics(diagnostics);
  }

  files.addEventListener("change", () => {
    page.note({ file: files.value });
    attempt(reread);
  });
  tools.addEventListener("change", () => {
    page.note({ tool: tools.value });
    update();
  });
  const onkeydown = (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    attempt(() => editor?.save());
  };
  const panes = h(
    "div.editing",
    { onkeydown },
    h("div.card", h("div.row.toolbar", files, controls), body),
    h("div.card", h("div.output-heading", tools, caption), output),
  );
  return { element: h("div", reason, panes), reread, update };
}
