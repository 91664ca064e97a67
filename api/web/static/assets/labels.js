import { labelCss } from "./colors.js";
import { byId, make, onClick } from "./dom.js";
import { drawingOf, record } from "./work.js";

/** @import { Drawing } from "./work.js" */

/** The list of named labels, of which one is the brush's. */
export class LabelList {
  /** @type {Drawing["labels"]} */
  #shown = [];
  #list = byId("labels", HTMLElement);

  /**
   * @param {import("./panel.js").Edit} edit
   * @param {(label: number) => void} onChoose
   */
  constructor(edit, onChoose) {
    this.edit = edit;
    this.onChoose = onChoose;
    onClick("add-label", () =>
      edit(({ work }) => {
        const { labels } = drawingOf(work);
        const id = Math.max(...labels.map((label) => label.id)) + 1;
        record(work, { labels: [...labels, { id, name: `Label ${id}` }] });
        onChoose(id);
      }),
    );
  }

  /**
   * @param {Drawing["labels"]} labels
   * @param {number} chosen
   */
  show(labels, chosen) {
    // Rows are made anew only when labels come or go: an answer must not interrupt the typing of a name.
    if (labels.map(({ id }) => id).join() !== this.#shown.map(({ id }) => id).join()) {
      this.#list.replaceChildren(...labels.map(({ id }) => this.#row(id)));
    }
    for (const [i, { id, name }] of labels.entries()) {
      const [swatch, field] = this.#list.children[i].querySelectorAll("input");
      swatch.checked = id === chosen;
      if (labels !== this.#shown) field.value = name;
    }
    this.#shown = labels;
  }

  /** @param {number} id */
  #row(id) {
    const swatch = make("input", { type: "radio", name: "label", ariaLabel: `Paint with label ${id}` });
    const field = make("input", { type: "text", maxLength: 80, ariaLabel: `Name of label ${id}` });
    // A box gives labels 1 and 2, so those stay.
    const remove = make(
      "button",
      { type: "button", className: "quiet", title: "Remove this label and its strokes" },
      "×",
    );
    remove.style.visibility = id > 2 ? "" : "hidden";
    swatch.style.background = labelCss(id);
    swatch.addEventListener("click", () => this.onChoose(id));
    field.addEventListener("focus", () => this.onChoose(id));
    field.addEventListener("change", () =>
      this.#change(({ labels }) => ({
        labels: labels.map((label) => (label.id === id ? { id, name: field.value } : label)),
      })),
    );
    remove.addEventListener("click", () =>
      this.#change(({ labels, marks }) => ({
        labels: labels.filter((label) => label.id !== id),
        marks: marks.filter((mark) => mark.kind !== "stroke" || mark.label !== id),
      })),
    );
    return make("li", {}, swatch, field, make("small", {}, String(id)), remove);
  }

  /** @param {(drawing: Drawing) => Partial<Drawing>} change */
  #change(change) {
    this.edit(({ work }) => record(work, change(drawingOf(work))));
  }
}
