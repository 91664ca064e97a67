// What floats over the picture: progress, errors and a segment's figures.

import { apiKey, Problem } from "./api.js";
import { byId, make, messageOf } from "./dom.js";
import { figure } from "./facts.js";

/** @import { Session } from "./session.js" */

/** @type {Record<string, string>} */
const stages = {
  uploading: "Uploading the picture",
  queued: "Waiting for the server",
  decode: "Reading the picture",
  graph: "Finding edges",
  embedding: "Solving",
  rounding: "Forming segments",
  downloading: "Fetching the segments",
};

/** @param {import("./api.js").Progress} progress */
export function stageName({ stage }) {
  return `${stages[stage] ?? "Working"}…`;
}

/** @type {unknown} */
let shownError;

/** @param {Session} session */
export function showStatus({ progress, error, answer }) {
  document.body.dataset.state = progress ? "busy" : error ? "failed" : answer ? "ready" : "busy";
  byId("busy", HTMLElement).hidden = !progress;
  if (progress) {
    byId("busy-stage", HTMLElement).textContent = stageName(progress);
    byId("busy-progress", HTMLProgressElement).value = progress.fraction;
  }
  if (error === shownError) return;
  shownError = error;
  showError(error);
}

/** @param {unknown} error */
export function showError(error) {
  const needsKey = error instanceof Problem && error.status === 401;
  const message = !needsKey
    ? messageOf(error)
    : apiKey()
      ? "The server does not know this API key."
      : "This server needs an API key.";
  byId("problem", HTMLElement).hidden = !error;
  byId("problem-text", HTMLElement).textContent = error ? message : "";
  if (needsKey) askForKey(message);
}

/** @param {string} reason */
export function askForKey(reason) {
  byId("key-reason", HTMLElement).textContent = `${reason} It is kept until you close this tab.`;
  byId("key", HTMLInputElement).value = apiKey();
  byId("key-dialog", HTMLDialogElement).showModal();
}

/**
 * Shows the figures of the segment at a position, and gives its label.
 * @param {Session | undefined} session
 * @param {import("./viewer.js").Viewer} viewer
 * @param {import("./marks.js").Point} [position]
 */
export function showSegment(session, viewer, position) {
  const tooltip = byId("tooltip", HTMLElement);
  const map = session?.answer?.map;
  const pixel = position && viewer.pixelAt(position);
  const label = map && pixel && viewer.contains(pixel) ? map.labels[pixel[1] * map.width + pixel[0]] : 0;
  const segment = map?.segments.get(label);
  tooltip.hidden = !segment;
  if (!session || !map || !position || !segment) return undefined;

  const { area, left, top, right, bottom } = segment;
  tooltip.replaceChildren(
    make("strong", {}, session.nameOf(label)),
    make(
      "div",
      {},
      `${area.toLocaleString("en")} pixels, ${figure.format((100 * area) / map.labels.length)}% of the picture`,
    ),
    make("div", {}, `${right - left} × ${bottom - top} from (${left}, ${top}), label ${label}`),
  );
  const { clientWidth, clientHeight } = viewer.canvas;
  const fitsBelow = position[1] + 24 + tooltip.offsetHeight < clientHeight;
  tooltip.style.left = `${Math.max(0, Math.min(position[0] + 16, clientWidth - 264))}px`;
  tooltip.style.top = `${position[1] + (fitsBelow ? 20 : -20 - tooltip.offsetHeight)}px`;
  return label;
}
