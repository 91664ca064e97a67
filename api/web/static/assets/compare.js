import { formPath, request } from "./api.js";
import { assignColors } from "./colors.js";
import { byId, context2d, make, messageOf } from "./dom.js";
import { factsOf, methodNames } from "./facts.js";
import { usedLabels } from "./marks.js";
import { drawOverlay } from "./overlay.js";
import { currentK } from "./panel.js";
import { captioned, convergenceFigure, embeddingFigure } from "./plots.js";
import { cut } from "./source.js";
import { stageName } from "./status.js";
import { drawingOf, questionOf } from "./work.js";

/** @import { Session } from "./session.js" */

/**
 * Solves the session's question by each method, a card each. Closing the dialog cancels what is left.
 * @param {Session} session
 * @param {(method: string, k: number) => void} onChoose
 */
export async function showComparison(session, onChoose) {
  const dialog = byId("comparison", HTMLDialogElement);
  const closed = new AbortController();
  const k = currentK(session);
  const cards = Object.entries(methodNames).map(([method, name]) => {
    const status = make("p", { className: "pending" }, "Waiting…");
    return { method, status, card: make("article", {}, make("h3", {}, name), status) };
  });
  byId("cards", HTMLElement).replaceChildren(...cards.map(({ card }) => card));
  dialog.addEventListener("close", () => closed.abort(), { once: true });
  dialog.showModal();

  const { params, constraints } = questionOf(session.work);
  for (const { method, status } of cards) {
    const question = { params: { ...params, method, k: String(k), embedding: "true" }, constraints };
    const use = make("button", { type: "button" }, "Use this method");
    use.addEventListener("click", () => {
      dialog.close();
      onChoose(method, k);
    });
    try {
      status.replaceWith(...(await solveCard(session, question, status, closed.signal)), use);
    } catch (error) {
      Object.assign(status, { className: "failure", textContent: messageOf(error) });
    }
  }
}

/**
 * @param {Session} session
 * @param {import("./api.js").Question} question
 * @param {HTMLElement} status
 * @param {AbortSignal} signal
 */
async function solveCard(session, question, status, signal) {
  const solved = await session.source.solve(question, signal, (progress) => {
    status.textContent = `${stageName(progress)} ${Math.round(100 * progress.fraction)}%`;
  });
  const answer = await cut(solved, undefined, signal);
  const embedding = await request(formPath(solved.job.id, "embedding.npy"), { signal });
  return [
    captioned(`${answer.map.segments.size} segments`, thumbnail(session, answer.map)),
    make("dl", { className: "facts" }, ...factsOf(answer, { withMethod: false })),
    embeddingFigure(await embedding.arrayBuffer()),
    convergenceFigure(answer.result),
  ];
}

/**
 * @param {Session} session
 * @param {import("./labelmap.js").LabelMap} map
 */
function thumbnail({ picture, work, coloring }, map) {
  const scale = 480 / Math.max(map.width, map.height);
  const canvas = make("canvas", { width: Math.ceil(map.width * scale), height: Math.ceil(map.height * scale) });
  const colors = assignColors(map, usedLabels(drawingOf(work).marks), coloring);
  drawOverlay(canvas, { map, colors }, { scale, x: 0, y: 0 }, { opacity: 0.45 });
  const context = context2d(canvas);
  context.globalCompositeOperation = "destination-over";
  if (picture) context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas;
}
