// Every scale can be read with the common kinds of colour blindness.

import { interpolateRdBu, interpolateViridis } from "d3-scale-chromatic";

export const ink = "#1c2430";
export const softInk = "#5d6878";
export const rule = "#c9ced6";
/** Of what is not significant, or in no stratum. */
export const quiet = "#dadde1";
/** Of what is missing. Such a disc is drawn hollow. */
export const blank = "#ffffff";
export const others = "#8d96a3";

export const ofSource = { metadata: "#0072b2", table: "#e08a1e" };

/** From Okabe and Ito's set and Paul Tol's, as in the figures of `tmap plot`. */
export const categories = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#f0e442",
  "#332288",
  "#882255",
  "#999933",
];

/**
 * Each takes a share from 0 to 1.
 * @type {Record<"mean" | "enriched" | "declined", (share: number) => string>}
 */
export const ramps = {
  mean: (share) => interpolateViridis(0.97 * share),
  enriched: (share) => interpolateRdBu(0.46 - 0.42 * share ** 0.8),
  declined: (share) => interpolateRdBu(0.54 + 0.42 * share ** 0.8),
};
