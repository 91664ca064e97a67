import { follow, formPath, Problem, request, submit } from "./api.js";
import { decodeLabels } from "./labelmap.js";

/** @import { Job, Progress, Question, Result } from "./api.js" */

/**
 * A finished job and one cut of it. `recut` is the k of that cut, where it is not the job's own.
 * @typedef {object} Answer
 * @property {Question} question
 * @property {Job} job
 * @property {Result} result
 * @property {number} [recut]
 * @property {import("./labelmap.js").LabelMap} map
 */

const jobsRemembered = 20;

/** A picture on the server: uploaded once, and refined from then on. */
export class Source {
  #upload = new AbortController();
  /** @type {Promise<unknown>} */
  #submissions = Promise.resolve();

  /**
   * @param {File} file
   * @param {import("./work.js").Work["jobs"]} jobs Kept up to date, so that an undo or a reload needs no solve.
   * @param {() => void} onJob
   */
  constructor(file, jobs, onJob) {
    this.file = file;
    this.jobs = jobs;
    this.onJob = onJob;
  }

  /**
   * Solves a question. Aborting cancels its job on the server.
   * @param {Question} question
   * @param {AbortSignal} signal
   * @param {(progress: Progress) => void} onProgress
   */
  async solve(question, signal, onProgress = () => {}) {
    // One at a time, so that a stroke made during the upload waits for it, and does not repeat it.
    const submission = this.#submissions.then(() => this.#submit(question, signal, onProgress));
    this.#submissions = submission.catch(() => {});
    const accepted = await submission;
    // At the abort itself, before the next submission could take this job for a live one.
    const cancel = () => accepted.result || this.#cancel(accepted.id);
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    const job = await follow(accepted, signal, onProgress).finally(() => signal.removeEventListener("abort", cancel));
    if (!job.result) throw new Error(job.error?.detail ?? `The job was ${job.status}.`);
    return { question, job, result: job.result };
  }

  abortUpload() {
    this.#upload.abort();
    this.#upload = new AbortController();
  }

  /** @param {string} id */
  #cancel(id) {
    for (const job of this.jobs) if (job.id === id) job.asked = "";
    // If this fails, the job only runs to its end unseen.
    request(`jobs/${id}/cancel`, { method: "POST" }).catch(() => {});
  }

  /**
   * @param {Question} question
   * @param {AbortSignal} signal
   * @param {(progress: Progress) => void} onProgress
   */
  async #submit(question, signal, onProgress) {
    signal.throwIfAborted();
    const asked = JSON.stringify(question);
    const known = this.jobs.findLast((job) => job.asked === asked);
    /** @type {Job | undefined} */
    let job = known && (await unlessGone(request(`jobs/${known.id}`).then((response) => response.json())));
    if (job && job.status !== "failed" && job.status !== "cancelled") return job;

    const latest = this.jobs.at(-1);
    job = latest && (await unlessGone(submit(`jobs/${latest.id}/refine`, question)));
    if (!job) {
      onProgress({ stage: "uploading", fraction: 0 });
      job = await submit("segment", question, { image: this.file, signal: this.#upload.signal });
    }
    if (this.jobs.push({ id: job.id, asked }) > jobsRemembered) this.jobs.shift();
    this.onJob();
    return job;
  }
}

/**
 * Gives nothing where the server no longer has the job.
 * @param {Promise<Job>} job
 */
function unlessGone(job) {
  return job.catch((error) => {
    if (error instanceof Problem && error.status === 404) return undefined;
    throw error;
  });
}

/**
 * Fetches a job's labels: cut as near to k as its hierarchy allows, or as they were solved.
 * @param {Omit<Answer, "map">} solved
 * @param {number | undefined} k
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
export async function cut(solved, k, signal) {
  const range = solved.result.hierarchy;
  const recut = k && range ? Math.min(Math.max(k, range.min_k), range.max_k) : undefined;
  const response = await request(formPath(solved.job.id, "labels.png", { k: recut }), { signal });
  const map = await decodeLabels(await response.arrayBuffer());
  signal.throwIfAborted();
  return { ...solved, recut, map };
}
