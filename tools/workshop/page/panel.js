// The bar under the map: what the user is asked, or else what he can do with the match.

import { $, button, fill, h } from "dom.js";
import { HUMAN } from "picker.js";

export class Panel {
  #shown = "";
  #lastPressed = "";

  constructor(workshop) {
    this.workshop = workshop;
    $("answers").addEventListener("click", (event) => this.#guard(event), true);
  }

  /** The second half of a double click must not land on whatever button has come in its place. */
  #guard(event) {
    const words = event.target.closest("button")?.textContent;
    const isHurrying = words === "Auto" && this.#lastPressed === words;
    if (event.detail > 1 && !isHurrying) event.stopPropagation();
    else this.#lastPressed = words;
  }

  refresh() {
    const { hand, viewer, link } = this.workshop;
    const { side = "", question, answers = [] } = hand.panel() ?? this.#watching();
    const made = [h("span", {}, question), h("span", {}, answers)];
    // The same buttons are left in place, or one that is being pressed would vanish.
    const shown = `${made.map((part) => part.textContent)} ${viewer.standing.prompt && link.revision}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    $("prompt").className = side;
    fill($("question"), ...made[0].childNodes);
    fill($("answers"), ...made[1].childNodes);
  }

  #watching() {
    const { workshop } = this;
    const { viewer, feed } = workshop;
    const { playhead, standing } = viewer;
    const seats = [..."ab"].map((side) =>
      button(`Take over as ${side.toUpperCase()}`, () =>
        workshop.takeOver({ [side]: { name: HUMAN.name } }),
      ),
    );
    if (feed.isRunning)
      return { question: "Playing…", answers: standing.humans.length ? [] : seats };
    if (!playhead.isAtEnd) {
      const toEnd = button("To the end", () => viewer.seek(playhead.last));
      if (standing.flaw)
        return {
          question: "This match is shown from its events, so only its end can be played on.",
          answers: [toEnd],
        };
      const answers = [
        ...seats,
        button("Play on from here", () => workshop.takeOver({}, true)),
        toEnd,
      ];
      return {
        question: "Looking back. Taking over drops what came later; Undo brings it back.",
        answers,
      };
    }
    if (standing.finished)
      return { question: `${standing.verdict}. ${standing.flaw ? "" : "Step back to take over."}` };
    return { question: "Paused. Play lets the policies go on.", answers: seats };
  }
}
