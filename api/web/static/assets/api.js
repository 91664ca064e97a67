// The page's client of the public HTTP API. Paths are relative, so that a proxy may add a prefix.

/**
 * @typedef {object} Result
 * @property {number} width
 * @property {number} height
 * @property {number} k
 * @property {{min_k: number, max_k: number}} [hierarchy]
 * @property {number} cut
 * @property {number} ncut
 * @property {number} ccncut
 * @property {number} iterations
 * @property {boolean} converged
 * @property {number[]} [j1]
 * @property {number[]} [residuals]
 * @property {unknown[]} violations
 * @property {string[]} [notes]
 * @property {Record<string, number>} seconds
 *
 * @typedef {{stage: string, fraction: number}} Progress
 *
 * @typedef {object} Job
 * @property {string} id
 * @property {"queued" | "running" | "succeeded" | "failed" | "cancelled"} status
 * @property {{method: string}} params
 * @property {Progress} [progress]
 * @property {Result | null} [result]
 * @property {{detail: string} | null} [error]
 *
 * @typedef {{params: Record<string, string>, constraints: import("./marks.js").Constraints}} Question
 */

const keyName = "segmentd-key";
const unreachable = "The server cannot be reached. Your marks are kept.";

/** The server's refusal, in its own words. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export function apiKey() {
  return sessionStorage.getItem(keyName) ?? "";
}

/** @param {string} key */
export function setApiKey(key) {
  sessionStorage.setItem(keyName, key);
}

/**
 * @param {string} path
 * @param {RequestInit} init
 */
export async function request(path, init = {}) {
  const headers = new Headers(apiKey() ? { Authorization: `Bearer ${apiKey()}` } : {});
  const response = await fetch(`v1/${path}`, { ...init, headers }).catch(() => {
    init.signal?.throwIfAborted();
    throw new Error(unreachable);
  });
  if (response.ok) return response;
  const ours = response.headers.get("Content-Type")?.startsWith("application/problem+json");
  const detail = ours ? (await response.json()).detail : `The server answered ${response.status}.`;
  throw new Problem(response.status, detail);
}

/**
 * @param {string} path
 * @param {Question} question
 * @param {{image?: File, signal?: AbortSignal}} upload
 * @returns {Promise<Job>}
 */
export async function submit(path, question, { image, signal } = {}) {
  const body = new FormData();
  body.set("constraints", JSON.stringify(question.constraints));
  if (image) body.set("image", image);
  const query = new URLSearchParams(question.params);
  return (await request(`${path}?${query}`, { method: "POST", body, signal })).json();
}

/**
 * Waits for a job's end. EventSource cannot send a key, so this reads the events from fetch.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Job>}
 */
export async function follow(job, signal, onProgress) {
  let latest = job;
  for (let attempt = 0; latest.status === "queued" || latest.status === "running"; attempt++) {
    // A server that shuts down ends the stream early.
    if (attempt > 0) await new Promise((resume) => setTimeout(resume, 1000));
    const events = await request(`jobs/${job.id}/events`, { signal });
    let failure = false;
    for await (const line of lines(events)) {
      failure ||= line === "event: error";
      if (!line.startsWith("data:")) continue;
      const data = JSON.parse(line.slice("data:".length));
      if (failure) throw new Problem(data.status, data.detail);
      latest = data;
      onProgress(
        latest.status === "running" && latest.progress ? latest.progress : { stage: latest.status, fraction: 0 },
      );
    }
  }
  return latest;
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (reader) {
    const { done, value } = await reader.read().catch(() => Promise.reject(new Error(unreachable)));
    if (done) return;
    const whole = (rest + value).split("\n");
    rest = whole.pop() ?? "";
    yield* whole;
  }
}

/**
 * The path of a result form, below v1/.
 * @param {string} job
 * @param {string} form
 * @param {{k?: number, label?: string}} options
 */
export function formPath(job, form, { k, label } = {}) {
  const query = String(new URLSearchParams({ ...(k && { k: String(k) }), ...(label && { label }) }));
  return `jobs/${job}/${form}${query && `?${query}`}`;
}
