import { formPath, request } from "./api.js";
import { assignColors } from "./colors.js";
import { usedLabels } from "./marks.js";
import { cut, Source } from "./source.js";
import { drawingOf, keepWork, questionOf } from "./work.js";

/**
 * @import { Progress, Question } from "./api.js"
 * @import { Answer } from "./source.js"
 * @import { Work } from "./work.js"
 */

/** One open picture. It keeps the answer in step with the work, and tells onChange of all that happens. */
export class Session {
  /** @type {ImageBitmap | undefined} */
  picture;
  /** @type {Answer | undefined} */
  answer;
  /** @type {import("./overlay.js").Coloring | undefined} */
  coloring;
  /** @type {Progress | undefined} Set while an answer is awaited. */
  progress;
  /** @type {unknown} */
  error;
  /** Whether the browser refused to keep the work. */
  unkept = false;
  /** @type {AbortController | undefined} Only this run may show an answer; every older one is aborted. */
  #run;
  #asked = "";
  #askedK = 0;
  /** @type {Promise<ImageBitmap | undefined>} */
  #preview;
  #pictureChecked = false;

  /**
   * @param {File} file
   * @param {Work} work
   * @param {() => void} onChange
   */
  constructor(file, work, onChange) {
    this.work = work;
    this.onChange = onChange;
    this.source = new Source(file, work.jobs, () => this.keep(keepWork(work)));
    // A form that the browser cannot read comes from the server, with the first answer.
    this.#preview = createImageBitmap(file).catch(() => undefined);
    this.#preview.then((picture) => {
      this.picture ??= picture;
      onChange();
    });
  }

  /** Call it after each change to the work. */
  update() {
    this.keep(keepWork(this.work));
    const changed = JSON.stringify(questionOf(this.work)) !== this.#asked;
    // A run that is under way takes up the slider's latest k itself, so a drag sends one request at a time.
    if (changed || (!this.#run && (this.work.recut ?? 0) !== this.#askedK)) this.ask();
    this.onChange();
  }

  async ask() {
    const question = questionOf(this.work);
    const run = new AbortController();
    this.#run?.abort();
    this.#run = run;
    this.#asked = JSON.stringify(question);
    this.#askedK = this.work.recut ?? 0;
    this.error = undefined;
    this.#report(run, { stage: "queued", fraction: 0 });
    try {
      await this.#fetchAnswer(question, run);
    } catch (error) {
      if (!run.signal.aborted) this.error = error;
    }
    if (run.signal.aborted) return;
    this.#report(run, undefined);
    this.#run = undefined;
  }

  cancel() {
    if (!this.#run) return;
    this.#run.abort();
    this.#run = undefined;
    this.source.abortUpload();
    this.progress = undefined;
    this.error = new Error("Cancelled.");
    this.onChange();
  }

  /**
   * The name of a painted label, or else the segment's number.
   * @param {number} label
   */
  nameOf(label) {
    const { marks, labels } = drawingOf(this.work);
    const name = usedLabels(marks).includes(label) && labels.find(({ id }) => id === label)?.name;
    return name || `Segment ${label}`;
  }

  /**
   * @param {Question} question
   * @param {AbortController} run
   */
  async #fetchAnswer(question, run) {
    const { signal } = run;
    const solved = await this.source.solve(question, signal, (progress) => this.#report(run, progress));
    this.#report(run, { stage: "downloading", fraction: 1 });
    await this.#checkPicture(solved, signal);
    do {
      signal.throwIfAborted();
      this.#askedK = this.work.recut ?? 0;
      const answer = await cut(solved, this.work.recut, signal);
      const colors = assignColors(answer.map, usedLabels(drawingOf(this.work).marks), this.coloring);
      this.answer = answer;
      this.coloring = { map: answer.map, colors };
      this.onChange();
    } while (this.#askedK !== (this.work.recut ?? 0));
  }

  /**
   * Marks must be made on the picture as the server reads it. Browsers agree with it on a JPEG's
   * orientation, but not on every other format's.
   * @param {Omit<Answer, "map">} solved
   * @param {AbortSignal} signal
   */
  async #checkPicture({ job, result }, signal) {
    if (this.#pictureChecked) return;
    const preview = await this.#preview;
    const jpeg = new DataView(await this.source.file.slice(0, 2).arrayBuffer()).getUint16(0) === 0xffd8;
    if (!jpeg || preview?.width !== result.width || preview.height !== result.height) {
      const response = await request(formPath(job.id, "picture.png"), { signal });
      this.picture = await createImageBitmap(await response.blob());
    }
    this.#pictureChecked = true;
  }

  /**
   * @param {AbortController} run
   * @param {Progress | undefined} progress
   */
  #report(run, progress) {
    if (run.signal.aborted) return;
    this.progress = progress;
    this.onChange();
  }

  /**
   * Notes it if the browser does not store something.
   * @param {Promise<void>} keeping
   */
  keep(keeping) {
    keeping.catch(() => {
      this.unkept = true;
      this.onChange();
    });
  }
}
