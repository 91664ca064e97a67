// The mouse, touch and keys.

import { distance } from "./marks.js";
import { tools } from "./tools.js";

/**
 * @import { Point } from "./marks.js"
 * @import { Sketcher, Tool } from "./tools.js"
 * @import { Viewer } from "./viewer.js"
 *
 * @typedef {object} Commands
 * @property {(tool: Tool) => void} chooseTool
 * @property {(index: number) => void} chooseLabel
 * @property {(step: number) => void} travel
 * @property {(step: number) => void} stepK
 * @property {() => void} cancel
 * @property {(position?: Point) => void} hover
 */

export const zoomStep = 1.5;

let spaceHeld = false;

/**
 * One pointer uses the tool. Two fingers, the middle button or Space move the view.
 * @param {Viewer} viewer
 * @param {Sketcher} sketcher
 * @param {Commands} commands
 */
export function listenToPointers(viewer, sketcher, { hover }) {
  const { canvas } = viewer;
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let moving = false;

  /** @type {(event: MouseEvent) => Point} */
  const positionOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    canvas.setPointerCapture(event.pointerId);
    canvas.classList.remove("steered");
    pressed.set(event.pointerId, positionOf(event));
    moving = pressed.size > 1 || event.button === 1 || spaceHeld || sketcher.tool === "pan";
    hover(sketcher.tool === "pan" ? positionOf(event) : undefined);
    if (pressed.size > 1) sketcher.abandon();
    if (!moving) sketcher.press(positionOf(event));
  });

  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), positionOf(event)];
    if (!from) hover(to);
    if (!from || !moving) {
      sketcher.move(to);
    } else {
      const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
      // Scaling about the other finger, and then moving, keeps the picture under both.
      if (other)
        viewer.zoom(Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1), midpoint(from, other));
      viewer.pan((to[0] - from[0]) / pressed.size, (to[1] - from[1]) / pressed.size);
    }
    if (from) pressed.set(event.pointerId, to);
  });

  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId)) sketcher.release();
  });
  canvas.addEventListener("pointercancel", (event) => {
    pressed.delete(event.pointerId);
    sketcher.abandon();
  });
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") hover();
  });

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A trackpad's pinch comes as a wheel with Ctrl, in smaller steps.
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      viewer.zoom(Math.exp(-pixels / (event.ctrlKey ? 150 : 500)), positionOf(event));
    },
    { passive: false },
  );
}

/**
 * @param {Point} a
 * @param {Point} b
 * @returns {Point}
 */
function midpoint(a, b) {
  return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
}

/**
 * @param {Viewer} viewer
 * @param {Sketcher} sketcher
 * @param {Commands} commands
 */
export function listenToKeys(viewer, sketcher, commands) {
  /** @type {Record<string, (event: KeyboardEvent) => void>} */
  const anywhere = {
    "ctrl+z": () => commands.travel(-1),
    "ctrl+shift+z": () => commands.travel(1),
    "ctrl+y": () => commands.travel(1),
    "+": () => viewer.zoom(zoomStep),
    "=": () => viewer.zoom(zoomStep),
    "-": () => viewer.zoom(1 / zoomStep),
    0: () => viewer.fit(),
    "[": () => commands.stepK(-1),
    "]": () => commands.stepK(1),
    escape: commands.cancel,
  };
  for (const [tool, { key }] of Object.entries(tools))
    anywhere[key] = () => commands.chooseTool(/** @type {Tool} */ (tool));
  for (let digit = 1; digit <= 9; digit++) anywhere[digit] = () => commands.chooseLabel(digit - 1);

  /** @type {(dx: number, dy: number) => (event: KeyboardEvent) => void} */
  const steer = (dx, dy) => (event) => {
    const step = event.shiftKey ? 4 : 40;
    viewer.canvas.focus();
    viewer.canvas.classList.add("steered");
    viewer.pan(dx * step, dy * step);
    sketcher.move(viewer.centre);
    commands.hover(viewer.centre);
  };
  /** @type {Record<string, (event: KeyboardEvent) => void>} Keys that a focused control needs for itself. */
  const onPicture = {
    arrowleft: steer(1, 0),
    arrowright: steer(-1, 0),
    arrowup: steer(0, 1),
    arrowdown: steer(0, -1),
    enter: () => {
      sketcher.press(viewer.centre);
      sketcher.release();
    },
    " ": () => {
      spaceHeld = true;
    },
  };

  addEventListener("keydown", (event) => {
    const target = event.target instanceof Element ? event.target : document.body;
    if (!viewer.scene.picture || target.closest("dialog, select, input[type=text]")) return;
    const name = nameOf(event);
    const free = target === viewer.canvas || target === document.body;
    const action = anywhere[name] ?? (free ? onPicture[name] : undefined);
    if (!action) return;
    event.preventDefault();
    action(event);
  });
  // The ring stands in for a focus outline, when Tab leads to the picture.
  viewer.canvas.addEventListener("keyup", ({ key }) => key === "Tab" && viewer.canvas.classList.add("steered"));
  for (const type of ["keyup", "blur"]) {
    addEventListener(type, () => {
      spaceHeld = false;
    });
  }
}

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  const command = ctrlKey || metaKey;
  return `${altKey ? "alt+" : ""}${command ? "ctrl+" : ""}${command && shiftKey ? "shift+" : ""}${key.toLowerCase()}`;
}

/**
 * Calls open with each picture that is dropped or pasted.
 * @param {(file: File) => void} open
 */
export function listenToFiles(open) {
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const take = (event, data) => {
    document.body.classList.remove("dragging");
    if (!data?.files[0]) return;
    event.preventDefault();
    open(data.files[0]);
  };
  addEventListener("paste", (event) => take(event, event.clipboardData));
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dragging"));
}
