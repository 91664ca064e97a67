// A job's figures, in words.

import { byId, make } from "./dom.js";

/** @import { Answer } from "./source.js" */

/** The methods that the settings offer. */
export const methodNames = Object.fromEntries(
  [...byId("method", HTMLSelectElement).options]
    .filter(({ value }) => value !== "auto")
    .map(({ value, text }) => [value, text]),
);

export const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/**
 * The terms and values of a description list.
 * @param {Answer} answer
 */
export function factsOf({ job, result, recut }, { withMethod = true } = {}) {
  const seconds = Object.values(result.seconds).reduce((sum, stage) => sum + stage, 0);
  const costsAt = recut && recut !== result.k ? ` at k = ${result.k}` : "";
  return [
    ...(withMethod ? [["Solved by", methodNames[job.params.method] ?? job.params.method]] : []),
    ["Time", seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${figure.format(seconds)} s`],
    ["Iterations", `${result.iterations}${result.converged ? "" : ", not converged"}`],
    [`Cut${costsAt}`, figure.format(result.cut)],
    [`NCut${costsAt}`, figure.format(result.ncut)],
    [`CCNCut${costsAt}`, figure.format(result.ccncut)],
  ].flatMap(([term, value]) => [make("dt", {}, term), make("dd", {}, value)]);
}

/**
 * What a person should know before trusting the answer.
 * @param {Answer} answer
 */
export function notesOf({ result }) {
  const broken = result.violations.length;
  return [...(result.notes ?? []), ...(broken > 0 ? [`${broken} of the constraints could not be kept.`] : [])];
}
