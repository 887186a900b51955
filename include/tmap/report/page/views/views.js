/** @import { Scene } from "../draw/scene.js" */
/** @import { Choices, State } from "../model/state.js" */
import { networkView } from "./network.js";
import { samplesView } from "./samples.js";
import { strataView } from "./strata.js";
import { coenrichmentView, ordinationView } from "./variables.js";

/** @typedef {{scene: (state: State) => Scene, uses: (keyof Choices)[], needsScores?: boolean}} View */

/**
 * Each view, with the choices that change it.
 * @type {Record<string, View>}
 */
export const views = {
  Network: { scene: networkView, uses: ["variable", "colouring", "positions", "selection", "sample"] },
  Strata: {
    scene: strataView,
    uses: ["variable", "strata", "positions", "selection", "sample"],
    needsScores: true,
  },
  Samples: { scene: samplesView, uses: ["variable", "selection", "sample"] },
  Ordination: { scene: ordinationView, uses: ["variable"], needsScores: true },
  "Co-enrichment": { scene: coenrichmentView, uses: ["variable", "pairs"], needsScores: true },
};
