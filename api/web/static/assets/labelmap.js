// A canvas would give a label PNG's colours, not its labels, and browsers that resist
// fingerprinting add noise to them. So the samples are read from the file itself.

/**
 * @typedef {{first: number, area: number, left: number, top: number, right: number, bottom: number}} Segment
 * @typedef {{width: number, height: number, labels: Uint16Array, segments: Map<number, Segment>}} LabelMap
 */

/**
 * Reads labels.png: one channel, of any depth, not interlaced.
 * @param {ArrayBuffer} file
 * @returns {Promise<LabelMap>}
 */
export async function decodeLabels(file) {
  const view = new DataView(file);
  const [width, height, depth] = [view.getUint32(16), view.getUint32(20), view.getUint8(24)];
  const bytes = await inflatePixels(view);
  const stride = Math.ceil((width * depth) / 8);
  const labels = new Uint16Array(width * height);
  let above = new Uint8Array(stride);
  for (let y = 0; y < height; y++) {
    const start = y * (stride + 1);
    const row = bytes.subarray(start + 1, start + 1 + stride);
    unfilter(bytes[start], row, above, Math.ceil(depth / 8));
    unpack(labels.subarray(y * width, (y + 1) * width), row, depth);
    above = row;
  }
  return { width, height, labels, segments: measure(labels, width) };
}

/** @param {DataView<ArrayBuffer>} view */
async function inflatePixels(view) {
  const idat = 0x49444154;
  const chunks = [];
  for (let at = 8; at < view.byteLength; at += 12 + view.getUint32(at)) {
    if (view.getUint32(at + 4) === idat) chunks.push(new Uint8Array(view.buffer, at + 8, view.getUint32(at)));
  }
  const inflated = new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(inflated).arrayBuffer());
}

/** @type {((left: number, up: number, corner: number) => number)[]} PNG's filters 1 to 4. */
const predictors = [
  (left) => left,
  (_, up) => up,
  (left, up) => (left + up) >> 1,
  (left, up, corner) => {
    const toLeft = Math.abs(up - corner);
    const toUp = Math.abs(left - corner);
    const toCorner = Math.abs(left + up - 2 * corner);
    if (toLeft <= toUp && toLeft <= toCorner) return left;
    return toUp <= toCorner ? up : corner;
  },
];

/**
 * @param {number} filter
 * @param {Uint8Array} row
 * @param {Uint8Array} above
 * @param {number} step Bytes to a pixel.
 */
function unfilter(filter, row, above, step) {
  if (filter === 0) return;
  const predict = predictors[filter - 1];
  for (let i = 0; i < step; i++) row[i] += predict(0, above[i], 0);
  for (let i = step; i < row.length; i++) row[i] += predict(row[i - step], above[i], above[i - step]);
}

/**
 * @param {Uint16Array} labels
 * @param {Uint8Array} row
 * @param {number} depth
 */
function unpack(labels, row, depth) {
  if (depth === 8) {
    labels.set(row);
    return;
  }
  for (let x = 0, bit = 0; x < labels.length; x++, bit += depth) {
    const byte = row[bit >> 3];
    labels[x] = depth === 16 ? (byte << 8) | row[2 * x + 1] : (byte >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
  }
}

/**
 * Each segment's first pixel, area and bounds, taken a run at a time.
 * @param {Uint16Array} labels
 * @param {number} width
 */
function measure(labels, width) {
  /** @type {Map<number, Segment>} */
  const segments = new Map();
  for (let row = 0, y = 0; row < labels.length; row += width, y++) {
    for (let x = 0, end = 0; x < width; x = end) {
      const label = labels[row + x];
      while (end < width && labels[row + end] === label) end++;
      const segment = segments.get(label) ?? { first: row + x, area: 0, left: x, top: y, right: end, bottom: y };
      segment.area += end - x;
      segment.left = Math.min(segment.left, x);
      segment.right = Math.max(segment.right, end);
      segment.bottom = y + 1;
      segments.set(label, segment);
    }
  }
  segments.delete(0);
  return segments;
}
