// Trying a prompt on the library, and keeping it as a test of one skill.

function promptTrial(page) {
  const input = h("input", {
    name: "prompt",
    autocomplete: "off",
    "aria-label": t("Try a prompt"),
    placeholder: t("What a user might ask"),
    value: page.params.prompt ?? "",
  });
  const result = h("div", { role: "status" });
  const keepButton = (label, expected) => actionButton(label, () => keep(expected));
  const keeping = h(
    "div.row",
    { hidden: "" },
    h("span.soft", t("Keep as a test:")),
    keepButton(t("It should select this skill"), true),
    keepButton(t("It should not"), false),
  );

  async function keep(expected) {
    if (page.skill.source in draftsOf(page.skill))
      return toast(t("Save or discard your unsaved text first."));
    const request = { id: page.skill.id, prompt: input.value, should_trigger: expected };
    const { path } = await api("skill_keep_test", request);
    toast(t("The test is kept in `{0}`.", path));
    await refresh();
  }

  const update = coalesced(async () => {
    const prompt = input.value.trim();
    const { id } = page.skill;
    keeping.hidden = !prompt;
    if (!prompt) return fill(result);
    try {
      const hits = await api("skill_match", { id, prompt, drafts: draftsOf(page.skill) });
      const place = hits.findIndex((hit) => hit.id === id) + 1;
      const verdict = place
        ? chip(t("Selects this skill, in place {0}", place), "good")
        : chip(t("Does not select this skill"), "warning");
      const row = (hit) => {
        const name = hit.id === id ? h("b", id) : skillLink(hit.id);
        return h("li", name, h("code", hit.score.toFixed(2)), h("span.soft", message(hit.why)));
      };
      fill(result, h("p", verdict), h("ul", hits.map(row)));
    } catch (error) {
      fill(result, explained(error));
    }
  });

  input.addEventListener("input", update);
  input.addEventListener("change", () => page.note({ prompt: input.value }));
  const element = [h("h3", t("Try a prompt")), h("div.card.trial", input, result, keeping)];
  return { element, update };
}
