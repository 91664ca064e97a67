// The sliders, the settings and the result's figures.

import { byId, make, onClick } from "./dom.js";
import { factsOf, notesOf } from "./facts.js";

/**
 * @import { Session } from "./session.js"
 * @typedef {(change: (session: Session) => void) => void} Edit Changes the open session's work, and updates it.
 */

const slider = byId("k", HTMLInputElement);
const opacity = byId("opacity", HTMLInputElement);
const selects = byId("settings", HTMLFormElement).querySelectorAll("select");

/** The slider's end, unless the picture allows fewer segments or the keys have gone past it. */
const usualMost = 64;

/** @param {Edit} edit */
export function listenToPanel(edit) {
  // A hierarchy is recut during the drag. Without one each k is a solve, so that waits for the release.
  slider.addEventListener("input", () =>
    edit((session) => {
      session.work.recut = slider.valueAsNumber;
    }),
  );
  slider.addEventListener("change", () => edit((session) => chooseK(session, slider.valueAsNumber)));
  onClick("k-auto", () =>
    edit(({ work }) => {
      work.settings.k = "auto";
      work.recut = undefined;
    }),
  );
  opacity.addEventListener("input", () =>
    edit(({ work }) => {
      work.opacity = opacity.valueAsNumber;
    }),
  );
  for (const select of selects) {
    select.addEventListener("change", () => edit((session) => chooseSetting(session, select.name, select.value)));
  }
}

/**
 * @param {Session} session
 * @param {string} name
 * @param {string} value
 */
function chooseSetting({ work }, name, value) {
  work.settings[name] = value;
  // The new settings may give no hierarchy to recut.
  if (work.recut) work.settings.k = String(work.recut);
}

/** @param {Session} session */
function rangeOf({ answer }) {
  return answer?.result.hierarchy ?? { min_k: 1, max_k: 256 };
}

/** @param {Session} session */
export function currentK(session) {
  const { min_k, max_k } = rangeOf(session);
  return Math.min(Math.max(session.work.recut ?? session.answer?.result.k ?? 1, min_k), max_k);
}

/**
 * @param {Session} session
 * @param {number} k
 */
export function chooseK(session, k) {
  const { work, answer } = session;
  work.recut = Math.max(k, 1);
  if (!answer?.result.hierarchy || session.error) work.settings.k = String(currentK(session));
}

/** @param {Session} session */
export function showPanel(session) {
  const { work, answer } = session;
  const { min_k, max_k } = rangeOf(session);
  const k = currentK(session);
  const most = Math.min(max_k, k > usualMost ? max_k : usualMost);
  Object.assign(slider, { min: min_k, max: most, value: k, disabled: !answer });
  byId("k-value", HTMLOutputElement).value = answer ? String(k) : "";
  byId("k-auto", HTMLButtonElement).ariaPressed = String(!work.recut && work.settings.k === "auto");
  opacity.valueAsNumber = work.opacity;
  byId("opacity-value", HTMLOutputElement).value = `${work.opacity}%`;
  for (const select of selects) select.value = work.settings[select.name];

  const notes = answer ? notesOf(answer) : [];
  if (session.unkept) notes.push("This browser will not store the picture, so a reload loses your marks.");
  byId("facts", HTMLElement).replaceChildren(...(answer ? factsOf(answer) : []));
  byId("notes", HTMLElement).replaceChildren(...notes.map((note) => make("li", {}, note)));
  for (const id of ["show-downloads", "show-comparison", "show-recipe"]) byId(id, HTMLButtonElement).disabled = !answer;
}
