// The viewer's buttons and keys.

import { $, h } from "dom.js";
import { clamp } from "ink.js";

const PANS = { w: [0, 120], a: [120, 0], s: [0, -120], d: [-120, 0] };
const actions = new Map();
let pointedAt = null; // The control that was last used with a pointer.

/** `keys` are as `KeyboardEvent.key` has them, and `shown` is for the help. */
export function bindKeys(keys, shown, meaning, action) {
  for (const key of keys) actions.set(key, action);
  $("key-list").append(h("dt", {}, shown), h("dd", {}, meaning));
}

export const press = (id) => () => $(id).click();

export function wireControls(viewer) {
  const { playhead, lens } = viewer;
  $("play").onclick = () => (playhead.isPlaying ? viewer.pause() : viewer.play());
  $("next").onclick = () => viewer.next();
  $("back").onclick = () => viewer.seek(playhead.nextStop(-1, viewer.eyes));
  $("scrubber").oninput = () => viewer.seek($("scrubber").valueAsNumber);
  $("speed").onchange = () => (playhead.speed = Number($("speed").value));
  $("eyes").onchange = () => viewer.refresh();
  $("zoom-in").onclick = () => lens.zoom(1.5);
  $("zoom-out").onclick = () => lens.zoom(1 / 1.5);
  $("fit").onclick = () => lens.fit();
  $("keys").onclick = () => $("help").showModal();
  $("close-help").onclick = () => $("help").close();

  const nudge = (key) => viewer.seek(playhead.index + (key === "." ? 1 : -1));
  const leap = (key) => viewer.seek(key === "End" ? playhead.last : 0);
  const zoom = (key) => $(key === "-" ? "zoom-out" : "zoom-in").click();
  bindKeys([" "], "Space", "Play or pause", press("play"));
  bindKeys(["ArrowRight"], "→", "Next activation; in a patrol, the next news", press("next"));
  bindKeys(["ArrowLeft"], "←", "Step back", press("back"));
  bindKeys([",", "."], ", .", "One frame back or on", nudge);
  bindKeys(["Home", "End"], "Home End", "To the start or the end", leap);
  bindKeys(["[", "]"], "[ ]", "Slower, faster", shiftSpeed);
  bindKeys(Object.keys(PANS), "W A S D", "Pan, or drag the map", (key) => lens.pan(PANS[key]));
  bindKeys(["+", "=", "-"], "+ −", "Zoom, or use the wheel", zoom);
  bindKeys(["f"], "F", "Show the whole map", press("fit"));
  bindKeys(["?"], "?", "This help", press("keys"));
  document.addEventListener("keydown", (event) => viewer.scene && takeKey(event));
  document.addEventListener("pointerdown", ({ target }) => {
    pointedAt = target.closest("label")?.control ?? target.closest("button, select, input");
  });
}

function shiftSpeed(key) {
  const list = $("speed");
  list.selectedIndex = clamp(list.selectedIndex + (key === "]" ? 1 : -1), 0, list.length - 1);
  list.onchange();
}

/** A control that was reached with Tab keeps its own keys. One that was clicked does not. */
function takeKey(event) {
  const { target, ctrlKey, metaKey, altKey } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key === "Tab") pointedAt = null;
  const wants = target.matches(key === " " || key === "Enter" ? "button, select, input" : "select");
  const isTaken = target.matches("[type=number]") || (wants && target !== pointedAt);
  if (!actions.has(key) || isTaken || ctrlKey || metaKey || altKey) return;
  if (document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (target === pointedAt) target.blur();
  actions.get(key)(key);
}
