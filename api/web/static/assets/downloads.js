import { formPath, request } from "./api.js";
import { byId, make, messageOf, saveFile } from "./dom.js";

/**
 * @import { Session } from "./session.js"
 * @import { Answer } from "./source.js"
 */

const forms = {
  "labels.png": "Each pixel's value is its label",
  "overlay.png": "The segments drawn on the picture",
  "mask.png": "One segment, white on black",
  "cutout.png": "One segment on a clear ground",
  "labels.npy": "The labels, for NumPy",
  "embedding.npy": "The solved embedding, for NumPy",
  "coco.json": "COCO annotations",
  "segments.geojson": "Polygons with holes",
};

const segment = byId("download-label", HTMLSelectElement);
const problem = byId("download-problem", HTMLElement);

/**
 * @param {Session} session
 * @param {Answer} answer
 */
export function showDownloads(session, answer) {
  const labels = [...answer.map.segments.keys()].sort((a, b) => a - b);
  segment.replaceChildren(...labels.map((label) => new Option(session.nameOf(label), String(label))));
  problem.textContent = "";
  const buttons = Object.entries(forms).map(([form, purpose]) => {
    const button = make("button", { type: "button", name: form }, make("strong", {}, form), make("small", {}, purpose));
    button.addEventListener("click", async () => {
      button.disabled = true;
      problem.textContent = await download(session, answer, form).then(() => "", messageOf);
      button.disabled = false;
    });
    return button;
  });
  byId("forms", HTMLElement).replaceChildren(...buttons);
  byId("downloads", HTMLDialogElement).showModal();
}

/**
 * @param {Session} session
 * @param {Answer} answer
 * @param {string} form
 */
async function download({ source }, { question, recut }, form) {
  // Asking again costs nothing while the server has the job. Only a job that asked for its embedding keeps it.
  const embedding = form === "embedding.npy";
  const params = { ...question.params, embedding: String(embedding) };
  const { job } = await source.solve({ ...question, params }, new AbortController().signal);
  const label = form === "mask.png" || form === "cutout.png" ? segment.value : undefined;
  const response = await request(formPath(job.id, form, embedding ? {} : { k: recut, label }));
  const stem = source.file.name.replace(/\.[^.]*$/, "");
  saveFile(await response.blob(), `${stem}.${label ? form.replace(".", `-${label}.`) : form}`);
}
