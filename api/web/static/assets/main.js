// Wires the page together: input edits the session's work, and render shows the session.

import { setApiKey } from "./api.js";
import { showComparison } from "./compare.js";
import { byId, onClick } from "./dom.js";
import { showDownloads } from "./downloads.js";
import { listenToFiles, listenToKeys, listenToPointers, zoomStep } from "./input.js";
import { LabelList } from "./labels.js";
import { chooseK, currentK, listenToPanel, showPanel } from "./panel.js";
import { showRecipe } from "./recipe.js";
import { Session } from "./session.js";
import { askForKey, showError, showSegment, showStatus } from "./status.js";
import { Sketcher, tools } from "./tools.js";
import { Viewer } from "./viewer.js";
import { drawingOf, keepPicture, newWork, record, restore, travel } from "./work.js";

/** @type {Session | undefined} */
let session;

/** @type {import("./panel.js").Edit} */
function edit(change) {
  if (!session) return;
  change(session);
  session.update();
}

const viewer = new Viewer(byId("canvas", HTMLCanvasElement), (scale) => {
  byId("zoom-fit", HTMLElement).textContent = `${Math.round(100 * scale)}%`;
});
const sketcher = new Sketcher(
  viewer,
  () => (session ? drawingOf(session.work).marks : []),
  (marks) => edit(({ work }) => record(work, { marks })),
);
const labelList = new LabelList(edit, paintWith);
const toolButtons = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("button[data-tool]"));

/** @type {import("./input.js").Commands} */
const commands = {
  chooseTool(tool) {
    sketcher.abandon();
    sketcher.tool = tool;
    render();
  },
  chooseLabel(index) {
    const label = session && drawingOf(session.work).labels[index];
    if (label) paintWith(label.id);
  },
  travel: (step) => edit(({ work }) => travel(work, step)),
  stepK: (step) => edit((current) => chooseK(current, currentK(current) + step)),
  cancel() {
    sketcher.abandon();
    session?.cancel();
  },
  hover(position) {
    viewer.show({ highlight: showSegment(session, viewer, position) });
  },
};

/** @param {number} label */
function paintWith(label) {
  sketcher.label = label;
  commands.chooseTool("paint");
}

function render() {
  if (!session) return;
  const { work, picture, coloring } = session;
  const { labels } = drawingOf(work);
  if (!labels.some(({ id }) => id === sketcher.label)) sketcher.label = labels[0].id;
  showStatus(session);
  showPanel(session);
  labelList.show(labels, sketcher.label);
  viewer.show({ picture, coloring, opacity: work.opacity / 100 });
  sketcher.show();

  byId("file-name", HTMLElement).textContent = session.source.file.name;
  byId("hint", HTMLElement).textContent = tools[sketcher.tool].hint;
  byId("undo", HTMLButtonElement).disabled = work.position === 0;
  byId("redo", HTMLButtonElement).disabled = work.position === work.history.length - 1;
  viewer.canvas.dataset.tool = sketcher.tool;
  for (const button of toolButtons) button.ariaPressed = String(button.dataset.tool === sketcher.tool);
}

/**
 * @param {File} file
 * @param {import("./work.js").Work} work
 */
function begin(file, work) {
  session?.cancel();
  session = new Session(file, work, render);
  sketcher.abandon();
  session.update();
  return session;
}

/**
 * The address names the work, so a reload finds it, and Back returns to the picture before.
 * @param {File} file
 */
function open(file) {
  const work = newWork();
  history.pushState(null, "", `#${work.id}`);
  begin(file, work).keep(keepPicture(work, file));
}

async function resume() {
  // A browser that stores nothing has nothing to restore; the panel says so once a picture is open.
  const kept = await restore(Number(location.hash.slice(1))).catch(() => undefined);
  if (kept) begin(kept.file, kept.work);
  else if (!session) document.body.dataset.state = "empty";
}

async function openSample() {
  const response = await fetch("sample.png");
  open(new File([await response.blob()], "sample.png", { type: "image/png" }));
}

listenToPointers(viewer, sketcher, commands);
listenToKeys(viewer, sketcher, commands);
listenToFiles(open);
listenToPanel(edit);

const picker = byId("file", HTMLInputElement);
picker.addEventListener("change", () => {
  if (picker.files?.[0]) open(picker.files[0]);
  picker.value = "";
});
onClick("open", () => picker.click());
onClick("choose", () => picker.click());
onClick("sample", () => openSample().catch(showError));

for (const button of toolButtons) {
  button.addEventListener("click", () =>
    commands.chooseTool(/** @type {import("./tools.js").Tool} */ (button.dataset.tool)),
  );
}
onClick("undo", () => commands.travel(-1));
onClick("redo", () => commands.travel(1));
onClick("clear", () => edit(({ work }) => record(work, { marks: [] })));
onClick("zoom-in", () => viewer.zoom(zoomStep));
onClick("zoom-out", () => viewer.zoom(1 / zoomStep));
onClick("zoom-fit", () => viewer.fit());
onClick("cancel", commands.cancel);
onClick("retry", () => (session ? session.ask() : location.reload()));

onClick("show-downloads", () => session?.answer && showDownloads(session, session.answer));
onClick("show-recipe", () => session?.answer && showRecipe(session.source.file, session.answer));
onClick("show-comparison", () => {
  if (!session) return;
  showComparison(session, (method, k) =>
    edit(({ work }) => {
      Object.assign(work.settings, { method, k: String(k) });
    }),
  );
});

onClick("enter-key", () => askForKey("Only a server that was started with keys needs one."));
byId("key-form", HTMLFormElement).addEventListener("submit", () => {
  setApiKey(byId("key", HTMLInputElement).value.trim());
  session?.ask();
});

addEventListener("popstate", () => location.reload());
await resume();
