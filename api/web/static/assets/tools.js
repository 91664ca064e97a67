import { add, distance, erase, line, split } from "./marks.js";
import { penRadius } from "./pen.js";

/**
 * @import { Mark, Point } from "./marks.js"
 * @import { Viewer } from "./viewer.js"
 */

/** Each tool's key, and what the page says while it is chosen. */
export const tools = {
  paint: { key: "p", hint: "Paint or click on what belongs to the chosen label." },
  box: { key: "b", hint: "Drag a box round one object to cut it out." },
  must: { key: "m", hint: "Join two points that belong to one segment." },
  cannot: { key: "c", hint: "Join two points that belong to different segments." },
  erase: { key: "e", hint: "Rub out strokes, links and the box." },
  pan: { key: "h", hint: "Drag to move. Point at a segment for its figures." },
};

/** @typedef {keyof typeof tools} Tool */

// In CSS pixels.
const eraserRadius = 12;
const leastDrag = 6;

/** Turns presses, drags and releases into marks. Its positions are the viewer's. */
export class Sketcher {
  /** @type {Tool} */
  tool = "paint";
  label = 1;
  /** @type {Point[]} The pixels passed since the press. */
  #path = [];
  /** @type {Point | undefined} The first end of a link or box that is made with two clicks. */
  #anchor;

  /**
   * @param {Viewer} viewer
   * @param {() => Mark[]} marks
   * @param {(marks: Mark[]) => void} onChange
   */
  constructor(viewer, marks, onChange) {
    this.viewer = viewer;
    this.marks = marks;
    this.onChange = onChange;
  }

  /** @param {Point} position */
  press(position) {
    if (!this.viewer.scene.picture || this.tool === "pan") return;
    this.#path = [this.viewer.pixelAt(position)];
    this.move(position);
  }

  /** @param {Point} position */
  move(position) {
    const pixel = this.viewer.pixelAt(position);
    const last = this.#path.at(-1);
    if (last) this.#path = this.#path.concat(line(last, pixel));
    if (last) this.show();
    else if (this.#anchor) this.viewer.showMarks(this.#outcome([pixel]));
  }

  /** Shows the marks, with the gesture that is under way. */
  show() {
    const path = this.#path.length === 0 && this.#anchor ? [this.#anchor] : this.#path;
    this.viewer.showMarks(path.length > 0 ? this.#outcome(path) : this.marks());
  }

  release() {
    const path = this.#path;
    if (path.length === 0) return;
    const joins = this.tool !== "paint" && this.tool !== "erase";
    const span = distance(this.viewer.clamp(this.#anchor ?? path[0]), this.viewer.clamp(path[path.length - 1]));
    if (joins && span * this.viewer.placement.scale < leastDrag) {
      this.#anchor ??= path[0];
      this.#path = [];
      return;
    }
    const [before, after] = [this.marks(), this.#outcome(path)];
    this.abandon();
    if (after.length !== before.length || after.some((mark, i) => mark !== before[i])) this.onChange(after);
  }

  abandon() {
    this.#path = [];
    this.#anchor = undefined;
    this.show();
  }

  /**
   * The marks as they would be if the gesture ended here.
   * @param {Point[]} path
   */
  #outcome(path) {
    const { tool, viewer } = this;
    const { scale } = viewer.placement;
    if (tool === "erase") return erase(this.marks(), path, eraserRadius / scale);
    if (tool === "box" || tool === "must" || tool === "cannot") {
      const points = [this.#anchor ?? path[0], path[path.length - 1]].map((pixel) => viewer.clamp(pixel));
      return add(this.marks(), { kind: tool, points }, 0);
    }
    const strokes = split({ kind: "stroke", label: this.label, points: path }, (pixel) => !viewer.contains(pixel));
    return strokes.reduce((marks, stroke) => add(marks, stroke, (2 * penRadius) / scale), this.marks());
  }
}
