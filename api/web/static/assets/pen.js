import { labelCss } from "./colors.js";
import { boxOf } from "./marks.js";

/** A stroke's half width on the screen, in CSS pixels. */
export const penRadius = 3;

const pairColors = { must: "#4ade80", cannot: "#ff6b6b", box: "#ffffff" };

/**
 * Draws marks at one width whatever the zoom, each in a dark casing that shows on any picture.
 * @param {CanvasRenderingContext2D} context Scaled to CSS pixels.
 * @param {import("./marks.js").Mark[]} marks
 * @param {import("./overlay.js").Placement} placement
 */
export function drawMarks(context, marks, placement) {
  context.lineCap = "round";
  context.lineJoin = "round";
  for (const mark of marks) {
    const path = pathOf(mark, placement);
    const dot = mark.points.length === 1;
    const width = mark.kind === "stroke" ? penRadius * (dot ? 4 : 2) : 2;
    const color = mark.kind === "stroke" ? labelCss(mark.label) : pairColors[mark.kind];
    for (const [strokeStyle, lineWidth] of [
      ["#10131acc", width + 3],
      [color, width],
    ]) {
      Object.assign(context, { strokeStyle, lineWidth }).stroke(path);
    }
  }
}

/**
 * @param {import("./marks.js").Mark} mark
 * @param {import("./overlay.js").Placement} placement
 */
function pathOf(mark, { scale, x, y }) {
  const path = new Path2D();
  if (mark.kind === "box") {
    const [left, top, width, height] = boxOf(mark.points);
    path.rect(x + left * scale, y + top * scale, width * scale, height * scale);
    return path;
  }
  const centres = mark.points.map((point) => [x + (point[0] + 0.5) * scale, y + (point[1] + 0.5) * scale]);
  const [start, end] = [centres[0], centres[centres.length - 1]];
  // A path of no length is not drawn, so a click gets a little.
  path.moveTo(start[0] - 0.01, start[1]);
  for (const [left, top] of centres) path.lineTo(left, top);
  if (mark.kind === "stroke") return path;

  for (const [left, top] of [start, end]) {
    path.moveTo(left + 4, top);
    path.arc(left, top, 4, 0, 2 * Math.PI);
  }
  if (mark.kind === "cannot") {
    const [left, top] = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
    path.addPath(new Path2D(`M${left - 6} ${top - 6}l12 12m0 -12l-12 12`));
  }
  return path;
}
