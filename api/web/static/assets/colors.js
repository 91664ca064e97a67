/** @typedef {[red: number, green: number, blue: number]} Color */

const palette = [0xff4d6d, 0x3d8bff, 0xffc233, 0x2fd68f, 0xb06bff, 0xff8a3d, 0x2fd4e8, 0xff7ad1, 0xa6e22e, 0x6f74ff];

/**
 * A label's colour. Past the palette the hues repeat, darker or lighter.
 * @param {number} label
 * @returns {Color}
 */
export function labelColor(label) {
  const hex = palette[(label - 1) % palette.length];
  const round = Math.floor((label - 1) / palette.length) % 3;
  const shade = (/** @type {number} */ value) => [value, value * 0.6, value * 0.5 + 127][round] | 0;
  return [shade(hex >> 16), shade((hex >> 8) & 255), shade(hex & 255)];
}

/** @param {number} label */
export function labelCss(label) {
  return `rgb(${labelColor(label).join(" ")})`;
}

/**
 * For each segment, the label whose colour it takes. Painted labels take their own. A recut numbers
 * the others anew, so they are known by their first pixel and keep their colour as the slider moves.
 * @param {import("./labelmap.js").LabelMap} map
 * @param {number[]} painted
 * @param {{map: import("./labelmap.js").LabelMap, colors: Map<number, number>}} [before]
 */
export function assignColors(map, painted, before) {
  const colors = new Map(painted.map((label) => [label, label]));
  const taken = new Set(painted);
  const earlier = new Map(
    [...(before?.map.segments ?? [])].map(([label, { first }]) => [first, before?.colors.get(label)]),
  );
  for (const [label, { first }] of map.segments) {
    const color = earlier.get(first);
    if (!color || colors.has(label) || taken.has(color)) continue;
    colors.set(label, color);
    taken.add(color);
  }
  let free = 1;
  for (const label of map.segments.keys()) {
    while (taken.has(free)) free++;
    if (!colors.has(label)) colors.set(label, free++);
  }
  return colors;
}
