import { context2d, make } from "./dom.js";
import { drawOverlay } from "./overlay.js";
import { drawMarks } from "./pen.js";

/**
 * @import { Mark, Point } from "./marks.js"
 * @typedef {object} Scene
 * @property {ImageBitmap} [picture]
 * @property {import("./overlay.js").Coloring} [coloring]
 * @property {number} opacity
 * @property {number} [highlight]
 */

const maxScale = 64;
/** How long a zoom or pan must rest before the overlay is sampled anew, in milliseconds. */
const rest = 90;

/**
 * Shows the picture, its segments and the marks, at a zoom. Positions on the screen are in CSS pixels
 * from the canvas's corner; the screen's density appears only in the drawing.
 */
export class Viewer {
  /** @type {Scene} */
  scene = { opacity: 0 };
  placement = { scale: 1, x: 0, y: 0 };
  /** @type {Mark[]} */
  #marks = [];
  #fitted = true;
  #overlay = make("canvas");
  /** @type {import("./overlay.js").Placement | undefined} Where the overlay was sampled, unless it is stale. */
  #sampledAt;
  #frame = 0;
  #timer = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(scale: number) => void} onZoom
   */
  constructor(canvas, onZoom) {
    this.canvas = canvas;
    this.onZoom = onZoom;
    new ResizeObserver(() => (this.#fitted ? this.fit() : this.#resample())).observe(canvas);
  }

  /** @param {Partial<Scene>} change */
  show(change) {
    const before = this.scene;
    this.scene = { ...before, ...change };
    const { picture, coloring, opacity, highlight } = this.scene;
    if (picture?.width !== before.picture?.width || picture?.height !== before.picture?.height) this.fit();
    if (coloring !== before.coloring || opacity !== before.opacity || highlight !== before.highlight) this.#resample();
    else if (picture !== before.picture) this.#redraw();
  }

  /** @param {Mark[]} marks */
  showMarks(marks) {
    this.#marks = marks;
    this.#redraw();
  }

  /** @returns {Point} */
  get centre() {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  fit() {
    const { clientWidth, clientHeight } = this.canvas;
    const { picture } = this.scene;
    if (!picture || clientWidth === 0) return;
    // The margins clear the toolbar, which is at the top of a narrow screen and else at the left.
    const [side, top] = innerWidth <= 760 ? [8, 62] : [72, 60];
    const room = [Math.max(clientWidth - 2 * side, 50), Math.max(clientHeight - 2 * top, 50)];
    const scale = Math.min(room[0] / picture.width, room[1] / picture.height, maxScale);
    this.#place(scale, (clientWidth - picture.width * scale) / 2, (clientHeight - picture.height * scale) / 2);
    this.#fitted = true;
  }

  /**
   * @param {number} factor
   * @param {Point} fixed The position that stays still.
   */
  zoom(factor, fixed = this.centre) {
    const { scale, x, y } = this.placement;
    const least = 64 / Math.max(this.scene.picture?.width ?? 1, this.scene.picture?.height ?? 1);
    const next = Math.min(Math.max(scale * factor, least), maxScale);
    this.#place(next, fixed[0] - ((fixed[0] - x) * next) / scale, fixed[1] - ((fixed[1] - y) * next) / scale);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.#place(this.placement.scale, this.placement.x + dx, this.placement.y + dy);
  }

  /**
   * The pixel at a position, which may lie outside the picture.
   * @param {Point} position
   * @returns {Point}
   */
  pixelAt([left, top]) {
    const { scale, x, y } = this.placement;
    return [Math.floor((left - x) / scale), Math.floor((top - y) / scale)];
  }

  /**
   * The picture's pixel nearest to a pixel.
   * @param {Point} pixel
   * @returns {Point}
   */
  clamp([x, y]) {
    const { width, height } = this.scene.picture ?? { width: 1, height: 1 };
    return [Math.min(Math.max(x, 0), width - 1), Math.min(Math.max(y, 0), height - 1)];
  }

  /** @param {Point} pixel */
  contains([x, y]) {
    const { picture } = this.scene;
    return picture !== undefined && x >= 0 && y >= 0 && x < picture.width && y < picture.height;
  }

  /**
   * @param {number} scale
   * @param {number} x
   * @param {number} y
   */
  #place(scale, x, y) {
    this.placement = { scale, x, y };
    this.#fitted = false;
    this.onZoom(scale);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#resample(), rest);
    this.#redraw();
  }

  #resample() {
    this.#sampledAt = undefined;
    this.#redraw();
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw();
    });
  }

  #draw() {
    const { canvas, placement } = this;
    const { picture } = this.scene;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (!picture || canvas.width === 0 || canvas.height === 0) return;
    const context = context2d(canvas);
    context.scale(canvas.width / canvas.clientWidth, canvas.height / canvas.clientHeight);
    context.imageSmoothingEnabled = placement.scale < 4;
    context.imageSmoothingQuality = "high";
    context.drawImage(
      picture,
      placement.x,
      placement.y,
      picture.width * placement.scale,
      picture.height * placement.scale,
    );
    context.imageSmoothingEnabled = false;
    this.#drawOverlay(context);
    drawMarks(context, this.#marks, placement);
  }

  /**
   * While the view moves, the last sampling is stretched to follow it.
   * @param {CanvasRenderingContext2D} context
   */
  #drawOverlay(context) {
    const { coloring } = this.scene;
    if (!coloring) return;
    const { scale, x, y } = this.placement;
    const density = Math.min(devicePixelRatio, 2);
    if (!this.#sampledAt) {
      this.#overlay.width = Math.ceil(this.canvas.clientWidth * density);
      this.#overlay.height = Math.ceil(this.canvas.clientHeight * density);
      this.#sampledAt = { scale: scale * density, x: x * density, y: y * density };
      drawOverlay(this.#overlay, coloring, this.#sampledAt, this.scene);
    }
    const stretch = scale / this.#sampledAt.scale;
    const [left, top] = [x - this.#sampledAt.x * stretch, y - this.#sampledAt.y * stretch];
    context.drawImage(this.#overlay, left, top, this.#overlay.width * stretch, this.#overlay.height * stretch);
  }
}
