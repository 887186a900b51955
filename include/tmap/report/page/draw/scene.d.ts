/** A picture of discs, links and labels, in the data's own coordinates. Each view makes one. */
export interface Scene {
  title: string;
  subtitle: string;
  /** Left out when there is nothing to draw; the subtitle then says why. */
  marks?: Marks;
  legend?: Legend;
}

export interface Marks {
  /** With y running up. */
  x: Float64Array;
  y: Float64Array;
  /** 1 for the largest. Without `axes`, it is in the unit of x and y. */
  radius: Float64Array;
  fill: string[];
  /** An empty title is an axis that means nothing. */
  axes?: { titles: string[]; isToScale: boolean };
  /** The most pixels that a radius of 1 may take before zooming. */
  largest: number;
  /** Higher ones are drawn on top. */
  height?: ArrayLike<number>;
  /** If there is one, discs where it is 0 are pale. */
  focus?: Uint8Array;
  /** Discs with a dark ring. */
  ringed?: number[];
  links?: { source: Float64Array; target: Float64Array; width?: Float64Array };
  /** Most important first. One that would collide is dropped. */
  labels?: { disc: number; text: string; isBold?: boolean }[];
  /** The lines of a disc's tooltip. */
  describe(disc: number): string[];
  /** What a click or a lasso does. */
  pick(discs: number[], isAdding: boolean): void;
}

export interface Legend {
  ramp?: { title: string; colour: (share: number) => string; ticks: { at: number; text: string }[] };
  keys: { colour: string; text: string }[];
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface TextStyle {
  size?: number;
  colour?: string;
  isBold?: boolean;
  align?: "start" | "middle" | "end";
  /** Runs upwards. */
  isTurned?: boolean;
  /** Has a white edge, to be read over marks. */
  hasHalo?: boolean;
}

/** What a scene is drawn with, so that the screen, PNG and SVG all show the same. */
export interface Pen {
  disc(x: number, y: number, radius: number, fill: string, stroke?: string, width?: number): void;
  /** `ends` has x1, y1, x2, y2 for each. */
  lines(ends: number[], colour: string, width: number): void;
  box(box: Box, fill: string): void;
  /** `y` is the middle of the line. */
  text(text: string, x: number, y: number, style?: TextStyle): void;
  /** What `draw` draws is cut off at the edges of `box`. */
  within(box: Box, draw: () => void): void;
}
