// All that a person has done to one picture, and its keeping across a reload.

import { constraintsOf, usedLabels } from "./marks.js";

/**
 * @typedef {{marks: import("./marks.js").Mark[], labels: {id: number, name: string}[]}} Drawing
 *
 * @typedef {object} Work
 * @property {number} id When the picture was opened.
 * @property {Drawing[]} history
 * @property {number} position Which drawing of the history is current.
 * @property {Record<string, string>} settings The API's parameters.
 * @property {number} [recut] The level of the hierarchy that the slider chose.
 * @property {number} opacity
 * @property {{id: string, asked: string}[]} jobs The latest jobs, oldest first, each with its question as JSON.
 */

const undoLimit = 200;
const picturesKept = 10;

/** @type {Record<string, string>} The API's defaults. All are always sent, since a refinement inherits what is left out. */
export const defaults = {
  k: "auto",
  method: "auto",
  graph: "regions",
  affinity: "contour",
  rounding: "auto",
  downsample: "1",
  embedding: "false",
};

/** @returns {Work} */
export function newWork() {
  const labels = [
    { id: 1, name: "Object" },
    { id: 2, name: "Background" },
  ];
  return {
    id: Date.now(),
    history: [{ marks: [], labels }],
    position: 0,
    settings: { ...defaults },
    opacity: 45,
    jobs: [],
  };
}

/** @param {Work} work */
export function drawingOf(work) {
  return work.history[work.position];
}

/**
 * @param {Work} work
 * @returns {import("./api.js").Question}
 */
export function questionOf(work) {
  return { params: { ...work.settings }, constraints: constraintsOf(drawingOf(work).marks) };
}

/**
 * Makes a change the newest step of the history.
 * @param {Work} work
 * @param {Partial<Drawing>} change
 */
export function record(work, change) {
  const before = drawingOf(work);
  work.history = [...work.history.slice(0, work.position + 1), { ...before, ...change }].slice(-undoLimit);
  work.position = work.history.length - 1;
  releaseK(work, before);
}

/**
 * Undoes (-1) or redoes (1) a step, if there is one.
 * @param {Work} work
 * @param {number} step
 */
export function travel(work, step) {
  const before = drawingOf(work);
  if (work.history[work.position + step]) work.position += step;
  releaseK(work, before);
}

/**
 * A number of segments chosen for other labels would contradict the new ones.
 * @param {Work} work
 * @param {Drawing} before
 */
function releaseK(work, before) {
  if (usedLabels(before.marks).join() === usedLabels(drawingOf(work).marks).join()) return;
  work.settings.k = "auto";
  work.recut = undefined;
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @param {"pictures" | "work"} name */
async function store(name) {
  if (!database) {
    const opening = indexedDB.open("segmentd", 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("pictures");
      opening.result.createObjectStore("work");
    };
    database = outcome(opening);
  }
  return (await database).transaction(name, "readwrite").objectStore(name);
}

/** @param {Work} work */
export async function keepWork(work) {
  await outcome((await store("work")).put(work, work.id));
}

/**
 * Keeps a newly opened picture, and forgets the oldest.
 * @param {Work} work
 * @param {File} file
 */
export async function keepPicture(work, file) {
  const old = (await outcome((await store("pictures")).getAllKeys())).slice(0, 1 - picturesKept);
  for (const id of old) {
    (await store("pictures")).delete(id);
    (await store("work")).delete(id);
  }
  await outcome((await store("pictures")).put(file, work.id));
}

/**
 * @param {number} id
 * @returns {Promise<{work: Work, file: File} | undefined>}
 */
export async function restore(id) {
  const work = await outcome((await store("work")).get(id));
  const file = await outcome((await store("pictures")).get(id));
  return work && file ? { work, file } : undefined;
}
