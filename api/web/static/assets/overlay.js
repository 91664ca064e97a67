import { labelColor } from "./colors.js";
import { context2d } from "./dom.js";

/**
 * @typedef {{map: import("./labelmap.js").LabelMap, colors: Map<number, number>}} Coloring
 * @typedef {{scale: number, x: number, y: number}} Placement Pixel p of the picture is at (x, y) + scale·p.
 */

/**
 * Fills a canvas with the segments' tints and boundaries. It samples the label map at each of the
 * canvas's pixels, so boundaries are sharp at any zoom and the cost does not grow with the picture.
 * @param {HTMLCanvasElement} canvas
 * @param {Coloring} coloring
 * @param {Placement} placement
 * @param {{opacity: number, highlight?: number}} look Opacity is from 0 to 1.
 */
export function drawOverlay(canvas, { map, colors }, placement, { opacity, highlight }) {
  const tints = new Uint32Array(2 ** 16);
  for (const [label, color] of colors) {
    tints[label] = pack(labelColor(color), label === highlight ? opacity * 0.45 : opacity);
  }
  const boundary = pack([255, 255, 255], Math.min(0.95, opacity * 6));

  const { width, height } = canvas;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const columns = samples(width, placement.x, placement.scale, map.width);
  const rows = samples(height, placement.y, placement.scale, map.height);
  for (let y = rows.first; y < rows.end; y++) {
    const here = rows.index[y] * map.width;
    const above = rows.index[Math.max(y - 1, rows.first)] * map.width;
    let left = map.labels[here + columns.index[columns.first]];
    for (let x = columns.first; x < columns.end; x++) {
      const label = map.labels[here + columns.index[x]];
      const inside = label === left && label === map.labels[above + columns.index[x]];
      pixels[y * width + x] = inside ? tints[label] : boundary;
      left = label;
    }
  }
  context2d(canvas).putImageData(image, 0, 0);
}

/**
 * Along one axis, the picture's pixel under each of the canvas's, and the span where there is one.
 * @param {number} length
 * @param {number} offset
 * @param {number} scale
 * @param {number} size
 */
function samples(length, offset, scale, size) {
  const index = Int32Array.from({ length }, (_, i) => Math.floor((i + 0.5 - offset) / scale));
  const within = (/** @type {number} */ pixel) => pixel >= 0 && pixel < size;
  return { index, first: Math.max(0, index.findIndex(within)), end: index.findLastIndex(within) + 1 };
}

/**
 * @param {import("./colors.js").Color} color
 * @param {number} alpha
 */
function pack(color, alpha) {
  return new Uint32Array(Uint8ClampedArray.of(...color, alpha * 255).buffer)[0];
}
