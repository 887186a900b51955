// One search box for variables and samples, above the ranking.

/** @import { State } from "../model/state.js" */
import { range } from "d3-array";
import { button, element, fill, note } from "../dom.js";
import { counted } from "../format.js";
import { Ranking } from "./ranking.js";

/** @param {HTMLElement} host @param {State} state */
export function showFinder(host, state) {
  const { study } = state;
  const ids = study.samples?.ids ?? [];
  const folded = ids.map((id) => id.toLowerCase());
  const ranking = study.findings && new Ranking(state);
  const hits = element("div", { id: "sample-hits" });
  const prompt = `Find ${[ranking && "a variable", study.samples && "a sample"].filter(Boolean).join(" or ")}`;
  const box = element("input", {
    type: "search",
    placeholder: prompt,
    "aria-label": prompt,
    oninput: search,
  });

  /**
   * Selects the nodes that hold it, or it alone if there are none.
   * @param {number} sample
   */
  function open(sample) {
    const nodes = study.nodesOf[sample];
    state.select(nodes.length > 0 ? study.withMembers(nodes) : study.withNodes([sample]), sample);
  }

  function search() {
    const query = box.value.trim().toLowerCase();
    const found = query ? range(ids.length).filter((sample) => folded[sample].includes(query)) : [];
    found.sort((a, b) => ids[a].length - ids[b].length);
    const variables = ranking?.search(query);
    if (ranking) ranking.root.hidden = variables === 0 && found.length > 0;
    fill(
      hits,
      (found.length > 0 || (query && !ranking)) && note(counted(found.length, "matching sample")),
      ...found
        .slice(0, variables ? 6 : 40)
        .map((sample) => button(ids[sample], () => open(sample), { class: "chip" })),
    );
  }

  box.addEventListener("keydown", ({ key }) => {
    if (key === "Enter")
      /** @type {HTMLElement | null} */ (host.querySelector(".chip, tbody button"))?.click();
  });
  fill(
    host,
    (ranking || study.samples) && box,
    hits,
    ranking?.root ??
      note(
        "No variables were scored on this network. To see where they are high or low, use tmap enrich or tmap run.",
      ),
  );
}
