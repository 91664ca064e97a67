// Pictures of a solve: its embedding and its convergence.

import { context2d, make } from "./dom.js";

/**
 * The first three dimensions of embedding.npy as red, green and blue; a lone one as grey.
 * @param {ArrayBuffer} npy Format 1.0: little-endian float32, rows × columns × dimensions.
 */
export function embeddingFigure(npy) {
  const start = 10 + new DataView(npy).getUint16(8, true);
  const shape = /'shape': *\((\d+), *(\d+), *(\d+)/.exec(new TextDecoder().decode(npy.slice(10, start))) ?? [];
  const [height, width, dimensions] = shape.slice(1).map(Number);
  if (!dimensions) return captioned("One segment needs no embedding.");

  const values = new Float32Array(npy.slice(start));
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let channel = 0; channel < 3; channel++) {
    const plane = Float32Array.from(
      { length: width * height },
      (_, i) => values[i * dimensions + (channel % dimensions)],
    );
    const [low, high] = bulk(plane);
    for (let i = 0; i < plane.length; i++) image.data[4 * i + channel] = (255 * (plane[i] - low)) / (high - low);
  }
  const canvas = make("canvas", { width, height });
  context2d(canvas).putImageData(image, 0, 0);
  return captioned(`Embedding: ${Math.min(dimensions, 3)} of ${dimensions} dimensions`, canvas);
}

/**
 * The range of all but the outer 1% of the values, so that one small part does not take all the contrast.
 * @param {Float32Array} values
 */
function bulk(values) {
  const step = Math.ceil(values.length / 10_007);
  const sorted = values.filter((value, i) => i % step === 0 && Number.isFinite(value)).sort();
  const outer = Math.floor(sorted.length / 100);
  return [sorted[outer], sorted[sorted.length - 1 - outer]];
}

/**
 * CCNCut's objective, or an eigensolver's residual, at each iteration.
 * @param {import("./api.js").Result} result
 */
export function convergenceFigure({ j1, residuals }) {
  const values = (j1?.length ? j1 : residuals) ?? [];
  if (values.length === 0) return captioned("Solved directly, with no iterations.");
  const heights = j1?.length ? values : values.map((value) => Math.log10(Math.max(value, 1e-16)));
  const [low, high] = [Math.min(...heights), Math.max(...heights)];

  const [width, height, margin] = [560, 180, 12];
  const canvas = make("canvas", { width, height });
  const context = context2d(canvas);
  context.fillStyle = "#171b22";
  context.fillRect(0, 0, width, height);
  Object.assign(context, { strokeStyle: "#7aa7ff", fillStyle: "#7aa7ff", lineWidth: 3, lineJoin: "round" });
  for (const [i, value] of heights.entries()) {
    const x = margin + ((width - 2 * margin) * i) / (values.length - 1 || 1);
    const y = margin + ((height - 2 * margin) * (high - value)) / (high - low || 1);
    context.lineTo(x, y);
    context.fillRect(x - 3, y - 3, 6, 6);
  }
  context.stroke();
  const [first, last] = [values[0], values[values.length - 1]].map((value) =>
    j1?.length ? value.toPrecision(3) : value.toExponential(0),
  );
  return captioned(`${j1?.length ? "Objective J1" : "Residual, log scale"}: ${first} to ${last}`, canvas);
}

/**
 * @param {string} caption
 * @param {...HTMLCanvasElement} content
 */
export function captioned(caption, ...content) {
  return make("figure", {}, ...content, make("figcaption", {}, caption));
}
