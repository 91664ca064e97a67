// What a person has drawn, in the picture's pixels. Marks are never changed in place,
// so the undo history shares them.

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {{kind: "stroke", label: number, points: Point[]}} Stroke
 * @typedef {{kind: "must" | "cannot" | "box", points: Point[]}} Pair Two points, or two corners.
 * @typedef {Stroke | Pair} Mark
 *
 * @typedef {object} Constraints
 * @property {{label: number, points: Point[]}[]} [groups]
 * @property {Point[][]} [must_link]
 * @property {Point[][]} [cannot_link]
 * @property {number[]} [box]
 */

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * The pixels on the way from one pixel to another, without the first.
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
export function line(from, to) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const steps = Math.max(Math.abs(dx), Math.abs(dy));
  return Array.from({ length: steps }, (_, i) => [
    Math.round(from[0] + (dx * (i + 1)) / steps),
    Math.round(from[1] + (dy * (i + 1)) / steps),
  ]);
}

/**
 * The pixels through which a mark is drawn.
 * @param {Pair} mark
 */
function outline({ kind, points: [a, b] }) {
  /** @type {Point[]} */
  const path = kind === "box" ? [a, [b[0], a[1]], b, [a[0], b[1]], a] : [a, b];
  return [a, ...path.slice(1).flatMap((corner, i) => line(path[i], corner))];
}

/**
 * A test of whether a point is within radius of a path, by a grid of cells of that size.
 * @param {Point[]} path
 * @param {number} radius
 * @returns {(point: Point) => boolean}
 */
function near(path, radius) {
  const cellOf = (/** @type {Point} */ [x, y]) => Math.floor(x / radius) * 2 ** 24 + Math.floor(y / radius);
  const cells = Map.groupBy(path, cellOf);
  const around = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => x * 2 ** 24 + y));
  return (point) =>
    around.some((offset) => cells.get(cellOf(point) + offset)?.some((other) => distance(point, other) <= radius));
}

/**
 * What is left of a stroke without some of its points.
 * @param {Stroke} stroke
 * @param {(point: Point) => boolean} erased
 * @returns {Stroke[]}
 */
export function split(stroke, erased) {
  if (!stroke.points.some(erased)) return [stroke];
  /** @type {Point[][]} */
  const runs = [[]];
  for (const point of stroke.points) {
    if (erased(point)) runs.push([]);
    else runs[runs.length - 1].push(point);
  }
  return runs.filter((points) => points.length > 0).map((points) => ({ ...stroke, points }));
}

/**
 * Takes out the parts of strokes that a path touches, and the links and boxes that it touches.
 * @param {Mark[]} marks
 * @param {Point[]} path
 * @param {number} radius
 */
export function erase(marks, path, radius) {
  const erased = near(path, radius);
  return marks.flatMap(
    /** @returns {Mark[]} */ (mark) => {
      if (mark.kind === "stroke") return split(mark, erased);
      return outline(mark).some(erased) ? [] : [mark];
    },
  );
}

/**
 * Adds a mark. A stroke covers other labels' strokes as paint would, and a box replaces the box.
 * @param {Mark[]} marks
 * @param {Mark} added
 * @param {number} radius
 */
export function add(marks, added, radius) {
  if (added.kind === "box") return [...marks.filter((mark) => mark.kind !== "box"), added];
  if (added.kind !== "stroke") return [...marks, added];
  const covered = near(added.points, radius);
  const kept = marks.flatMap((mark) =>
    mark.kind === "stroke" && mark.label !== added.label ? split(mark, covered) : [mark],
  );
  return [...kept, added];
}

/**
 * The labels that the marks give to the result, ascending. A box gives 1 and 2.
 * @param {Mark[]} marks
 */
export function usedLabels(marks) {
  const labels = marks.flatMap((mark) => (mark.kind === "stroke" ? [mark.label] : mark.kind === "box" ? [1, 2] : []));
  return [...new Set(labels)].sort((a, b) => a - b);
}

/**
 * @param {Mark[]} marks
 * @returns {Constraints}
 */
export function constraintsOf(marks) {
  const strokes = marks.filter((mark) => mark.kind === "stroke");
  const groups = [...Map.groupBy(strokes, (stroke) => stroke.label)]
    .map(([label, own]) => ({ label, points: own.flatMap((stroke) => stroke.points) }))
    .sort((a, b) => a.label - b.label);
  const [must, cannot, boxes] = ["must", "cannot", "box"].map((kind) =>
    marks.filter((mark) => mark.kind === kind).map((mark) => mark.points),
  );
  return {
    ...(groups.length > 0 && { groups }),
    ...(must.length > 0 && { must_link: must }),
    ...(cannot.length > 0 && { cannot_link: cannot }),
    ...(boxes.length > 0 && { box: boxOf(boxes[0]) }),
  };
}

/**
 * [x, y, width, height] of the box that holds both corners.
 * @param {Point[]} corners
 */
export function boxOf([a, b]) {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.abs(a[0] - b[0]) + 1, Math.abs(a[1] - b[1]) + 1];
}
