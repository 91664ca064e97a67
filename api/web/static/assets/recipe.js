// The curl command and the constraints that reproduce the answer on the screen.

import { apiKey, formPath } from "./api.js";
import { byId, onClick, saveFile } from "./dom.js";
import { defaults } from "./work.js";

const command = byId("recipe-curl", HTMLTextAreaElement);
const constraints = byId("recipe-json", HTMLTextAreaElement);

for (const [id, field] of Object.entries({ "copy-curl": command, "copy-json": constraints })) {
  onClick(id, () => {
    field.select();
    // navigator.clipboard is absent where the page is served over plain HTTP.
    if (document.execCommand("copy")) byId(id, HTMLButtonElement).textContent = "Copied";
  });
}
onClick("save-json", () => saveFile(new Blob([constraints.value], { type: "application/json" }), "constraints.json"));

/**
 * @param {File} file
 * @param {import("./source.js").Answer} answer
 */
export function showRecipe(file, { question, recut }) {
  const curl = apiKey() ? 'curl -fsS -H "Authorization: Bearer $SEGMENTD_API_KEY"' : "curl -fsS";
  const marked = Object.keys(question.constraints).length > 0;
  // curl reads ; and , in a file's name as its own syntax, unless the name is in double quotes.
  const image = `image=@"./${file.name.replace(/["\\]/g, "\\$&")}"`;
  const chosen = Object.entries(question.params).filter(([name, value]) => value !== defaults[name]);
  command.value = [
    `api=${quoted(new URL("v1", location.href).href)}`,
    `job=$(${curl} -F ${quoted(image)}${marked ? " -F constraints=@constraints.json" : ""} \\`,
    `  "$api/segment?${new URLSearchParams([...chosen, ["wait", "600"]])}" | jq -r .id)`,
    `${curl} -o labels.png "$api/${formPath("$job", "labels.png", { k: recut })}"`,
  ].join("\n");
  constraints.value = JSON.stringify(question.constraints);
  for (const id of ["copy-curl", "copy-json"]) byId(id, HTMLButtonElement).textContent = "Copy";
  byId("recipe", HTMLDialogElement).showModal();
}

/**
 * One word for a POSIX shell.
 * @param {string} text
 */
function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
