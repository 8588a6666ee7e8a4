// Commanding a patrol by hand: pick a squad, pick a point, look at the route, give the order.

import { $, button, h, sideOf } from "dom.js";
import { INK, label } from "ink.js";
import { Inquiry } from "link.js";
import { drawPlan, measures, minutesOf } from "patrol.js";

export class PatrolHand {
  #goal = null; // {squad, to}
  alerts = true;

  constructor(workshop) {
    this.workshop = workshop;
    this.viewer = workshop.viewer;
    this.preview = new Inquiry(workshop.link, () => this.viewer.refresh());
  }

  /** The selected squad, if it takes the user's orders. */
  get #squad() {
    const { selected, standing, frame } = this.viewer;
    const isOurs =
      standing.humans.includes(sideOf(selected)) &&
      frame.cast[selected] &&
      !frame.cast[selected].isLost;
    return isOurs && !standing.finished ? selected : null;
  }

  refresh() {
    if (this.#goal?.squad !== this.#squad) this.#goal = null;
    this.preview.want(
      this.#goal && this.workshop.isPresent ? { do: "route", ...this.#goal } : null,
    );
    $("map").classList.toggle("aiming", Boolean(this.#squad));
  }

  click({ at, unit }) {
    const isOurs = this.viewer.standing.humans.includes(sideOf(unit));
    if (isOurs || !at || !this.#squad) return false;
    if (this.viewer.playhead.isPlaying) this.viewer.pause();
    this.#goal = { squad: this.#squad, to: at };
    return true;
  }

  cancel() {
    if (!this.#goal) this.viewer.selected = null;
    this.#goal = null;
    this.viewer.refresh();
  }

  #order(order, to) {
    this.#goal = null;
    this.workshop.jump({ do: "order", squad: this.#squad, order, to });
  }

  /** The question and its buttons, or null if no human commands. */
  panel() {
    const { humans, finished } = this.viewer.standing;
    if (!humans.length || finished || !(this.workshop.isPresent || this.workshop.feed.isRunning))
      return null;
    const squad = this.#squad;
    const side = sideOf(squad) ?? humans[0];
    const box = h("input", {
      type: "checkbox",
      checked: this.alerts,
      onchange: () => (this.alerts = box.checked),
    });
    const alerts = h("label", { className: "dim" }, box, " Pause on contact or arrival");
    if (!squad)
      return {
        side,
        question: "Pick one of your squads, and then a point. Play runs the clock.",
        answers: [alerts],
      };
    const { answer } = this.preview;
    if (!answer) {
      const give = (order) => () => {
        this.viewer.pause();
        this.#order(order);
      };
      const answers = [button("Hold", give("hold")), button("Withdraw", give("withdraw")), alerts];
      return {
        side,
        question: [h("b", {}, squad), ": click a point to see the route there."],
        answers,
      };
    }
    const cancel = button("Cancel", () => this.cancel());
    if (!answer.route)
      return {
        side,
        question: [
          h("b", {}, squad),
          `: ${answer.error ?? `there is no route to (${answer.to})`}.`,
        ],
        answers: [cancel],
      };
    const march = button("March", () => this.#order("march", answer.to), {
      id: "march",
      className: "primary",
    });
    const observe = button("March and observe", () => this.#order("observe", answer.to));
    return {
      side,
      question: [h("b", {}, squad), ` to (${answer.to}): ${measures(answer.route)}.`],
      answers: [march, observe, cancel],
    };
  }

  drawOver(pen, scale) {
    const { to, route } = this.preview.answer ?? {};
    if (route) drawPlan(pen, route.points, INK.gold, scale, 2.5);
    if (to)
      label(pen, route ? minutesOf(route.time_s) : "No route", to, 12, "#0a1016", {
        plate: route ? INK.gold : INK.bad,
        rise: 17,
      });
  }
}
