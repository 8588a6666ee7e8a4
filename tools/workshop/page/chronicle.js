// The event list, and the marks on the scrubber.

import { $, fill, h, sideOf } from "dom.js";

const WEIGHTS = new Map(
  Object.entries({ destroyed: "kill", kia: "kill", stall: "stall", stranded: "stall" }),
);
const MARK_SLOTS = 400;
const ROWS_AROUND = 400; // A long list holds only the events near the present.

export class Chronicle {
  #entries = []; // Each event with words, and the index of its frame.
  #rows = { first: 0, elements: [] };
  #past = null;

  constructor(scene, seek) {
    Object.assign(this, { scene, seek });
  }

  /** All frames but the first `kept` are new. */
  update(frames, kept) {
    const count = this.#entries.length;
    while (this.#entries.at(-1)?.index >= kept) this.#entries.pop();
    const isCut = this.#entries.length < count || !kept;
    frames.slice(kept).forEach(({ events }, offset) => {
      for (const event of events)
        if (event.text) this.#entries.push({ event, index: kept + offset });
    });
    if (isCut || this.#entries.length > count) this.#past = null;
    if (isCut) this.#begin(0);
    this.#mark(frames.length - 1);
  }

  /** Light the events up to a frame, and scroll to the last of them. */
  show(index) {
    const past = this.#entries.findLastIndex((entry) => entry.index <= index) + 1;
    if (past === this.#past) return;
    this.#past = past;
    const offset = past - this.#rows.first;
    if (offset > 1.8 * ROWS_AROUND || (offset < 0.2 * ROWS_AROUND && this.#rows.first))
      this.#begin(Math.max(past - ROWS_AROUND, 0));
    const { first, elements } = this.#rows;
    for (const entry of this.#entries.slice(first + elements.length, first + 2 * ROWS_AROUND)) {
      elements.push($("events").appendChild(this.#row(entry)));
    }
    elements.forEach((row, place) => row.classList.toggle("past", first + place < past));
    const latest = elements.slice(0, past - first).findLast((row) => row.offsetParent);
    $("events").scrollTop = latest
      ? latest.offsetTop + latest.offsetHeight - $("events").clientHeight * 0.8
      : 0;
  }

  #begin(first) {
    this.#rows = { first, elements: [] };
    fill($("events"));
  }

  #row({ event, index }) {
    const side = event.side ?? sideOf(event.unit);
    const className = [
      (side === "a" || side === "b") && side,
      WEIGHTS.get(event.kind),
      event.kind === "damage" && "damage",
      `for-${event.known_to}`,
    ]
      .filter(Boolean)
      .join(" ");
    return h(
      "li",
      { className, onclick: () => this.seek(index) },
      h("time", {}, this.scene.stamp(event)),
      event.text,
    );
  }

  #mark(last) {
    const marks = new Map();
    for (const { event, index } of this.#entries) {
      const weight = WEIGHTS.get(event.kind);
      const className = `${weight} for-${event.known_to}`;
      const key = `${className} ${Math.round((index / last) * MARK_SLOTS)}`;
      if (!weight || marks.has(key)) continue;
      const style = { left: `${(100 * index) / last}%` };
      marks.set(
        key,
        h("i", { className, title: event.text, style, onclick: () => this.seek(index) }),
      );
    }
    fill($("marks"), [...marks.values()]);
  }
}
