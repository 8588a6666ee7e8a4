// Playing a skirmish by hand: the server's options, on the map and as buttons.

import { $, button, h, spaced } from "dom.js";
import { isSame } from "hexes.js";
import { INK, clamp, disc, label, line, stroke } from "ink.js";
import { Inquiry } from "link.js";

const REACH = "#c9f1ff";
const VERBS = {
  fire: "Fire at",
  melee: "Attack",
  counter: "Counter",
  free_strike: "Strike",
  parry: "Parry",
};

const MOST_UNIT_BUTTONS = 8;

function inWords(odds) {
  const dice = `${odds.rolls} × ${odds.percent}%`;
  return odds.damage
    ? `${dice} for ${odds.damage}, mean ${odds.mean.toFixed(1)}`
    : `${dice} to turn a hit`;
}

export class SkirmishHand {
  #switchable = []; // The units that could have been picked in place of the one that was.

  constructor(workshop) {
    this.workshop = workshop;
    this.viewer = workshop.viewer;
    this.preview = new Inquiry(workshop.link, () => this.viewer.refresh());
  }

  get #prompt() {
    return this.workshop.isPresent ? this.viewer.standing.prompt : null;
  }

  get #places() {
    return this.#prompt?.options.filter(({ at }) => at) ?? [];
  }

  /** The options that a spot stands for, the best first. */
  #optionsAt({ at, unit } = {}) {
    const { kind, options = [] } = this.#prompt ?? {};
    if (kind === "unit") return options.filter((option) => option.unit === unit);
    // Staying put has only its button, or a double click on a unit would waste its move.
    if (kind !== "action") return this.#places.filter((each) => each.cost && isSame(each.at, at));
    return options
      .filter((option) => option.odds && option.unit === unit)
      .sort((one, other) => other.odds.mean - one.odds.mean);
  }

  refresh() {
    const [option] = this.#optionsAt(this.viewer.hover ?? {});
    this.preview.want(option?.at ? { do: "path", index: option.index } : null);
    $("map").classList.toggle("aiming", Boolean(option));
  }

  click(spot, isAgain) {
    const [option] = this.#optionsAt(spot);
    const { revision, options = [] } = this.#switchable;
    const other =
      revision === this.workshop.link.revision &&
      this.#prompt &&
      options.find(({ unit }) => unit === spot.unit);
    if (option && (isAgain || option.act === "activate")) this.#pick(option);
    else if (!option && other) this.#switchTo(other);
    return Boolean(option || other);
  }

  async #pick({ index, act, unit }) {
    const { options } = this.#prompt;
    this.viewer.selected = null;
    const { error, revision, prompt } = await this.workshop.play({ do: "pick", index });
    if (!error && act === "activate" && prompt?.kind === "move") {
      this.#switchable = { revision, options: options.filter((option) => option.unit !== unit) };
    }
  }

  async #switchTo(option) {
    if (!(await this.workshop.jump({ do: "undo" })).error) this.#pick(option);
  }

  /** The question and its buttons, or null if no human is asked. */
  panel() {
    const prompt = this.#prompt;
    if (!prompt) return null;
    const { kind, side, unit, options, incoming } = prompt;
    const other = options[0].unit;
    const answer = (text, option) =>
      button([text, option.odds && h("small", {}, inWords(option.odds))], () => this.#pick(option));
    const named = (option) => {
      if (option.act === "activate") return option.unit;
      if (option.act === "hold") return kind === "action" ? "End activation" : "Let it go";
      if (option.act === "boost" || option.act === "parry") return VERBS[option.act] ?? "Boost";
      return `${VERBS[option.act]} ${option.unit}: ${spaced(option.weapon ?? "no weapon")}`;
    };
    const question = {
      unit: [h("b", {}, `Side ${side.toUpperCase()}`), ": pick a unit."],
      move: [h("b", {}, unit), ": click where to move."],
      boost: [h("b", {}, unit), ": click where to Boost."],
      action: [
        h("b", {}, unit),
        options.some(({ odds }) => odds) ? ": click a target, or choose." : " has no target.",
      ],
      free_strike: [h("b", {}, unit), ` may strike ${other} as it leaves.`],
      defence: [h("b", {}, unit), ` is attacked by ${other}`, `: ${inWords(incoming)}.`],
    }[kind];
    const auto = button(
      "Auto",
      () => this.workshop.play({ do: "auto", policy: this.workshop.players.advisor }),
      {
        id: "auto",
        title: "Let a policy finish the activation (Enter)",
      },
    );
    const offered = options.slice(0, kind === "unit" ? MOST_UNIT_BUTTONS : Infinity);
    if (!this.#places.length)
      return {
        side,
        question,
        answers: [auto, ...offered.map((option) => answer(named(option), option))],
      };
    const listed = options
      .slice(1)
      .map((option) => h("option", { value: option.index }, option.text, option.trap && " (trap)"));
    const go = button("Go", () => this.#pick(options[list.value]), { hidden: true });
    const onchange = () => (go.hidden = false);
    const list = h(
      "select",
      { ariaLabel: "Destinations", onchange },
      h("option", { disabled: true, selected: true }, "Or choose…"),
      listed,
    );
    return { side, question, answers: [auto, answer("Stay here", options[0]), list, go] };
  }

  describe(spot) {
    const strikers = this.preview.answer?.strikers ?? [];
    return this.#optionsAt(spot).map((option, rank) => {
      if (option.odds)
        return h(
          "div",
          { className: rank ? "dim" : "warning" },
          `${spaced(option.weapon)}: ${inWords(option.odds)}`,
        );
      return (
        option.at &&
        h(
          "div",
          {},
          `Move here at cost ${option.cost}`,
          option.act === "fall" &&
            h("div", { className: "danger" }, `A fall: ${option.fall_damage} damage`),
          option.trap &&
            h("div", { className: "trap" }, "A trap: no safe route from here to a zone"),
          strikers.length > 0 &&
            h("div", { className: "warning" }, `${strikers.join(" and ")} may strike as it leaves`),
        )
      );
    });
  }

  legend() {
    return this.#places.length
      ? [
          ["", REACH, "in reach"],
          ["", INK.bad, "▼ fall"],
          ["", INK.trap, "! trap"],
        ]
      : [];
  }

  drawGround(pen, scale) {
    const { hexes } = this.viewer.scene;
    const isScored = this.workshop.overlays.isScoring;
    for (const { at, act, trap } of this.#places) {
      const colour = act === "fall" ? INK.bad : trap ? INK.trap : REACH;
      hexes.path(pen, [at], 0.86);
      pen.fillStyle = `${colour}${isScored ? "00" : "58"}`;
      pen.fill();
      stroke(pen, colour, Math.max(0.05, 1 / scale));
      const sign = `${act === "fall" ? "▼" : ""}${trap ? "!" : ""}`;
      if (sign && scale > 5 && !isScored)
        label(pen, sign, hexes.point(at), clamp(scale * 0.7, 8, 20), "#fff");
    }
    const path = (this.preview.answer?.path ?? []).map((at) => hexes.point(at));
    if (path.length) {
      line(pen, path, "#0d1218b0", 0.3);
      line(pen, path, "#fff", 0.15);
      disc(pen, path.at(-1), 0.28, "#fff", 0.8);
    }
    const { kind, options } = this.#prompt ?? {};
    for (const { unit } of kind === "unit" ? options : []) {
      hexes.path(pen, [this.viewer.frame.cast[unit].at], 1.05);
      pen.fillStyle = "#ffffff50";
      pen.fill();
      stroke(pen, "#fff", Math.max(0.1, 1.5 / scale));
    }
  }

  drawOver(pen, scale) {
    const { scene, frame } = this.viewer;
    const targets = new Set(
      this.#prompt?.options.filter(({ odds }) => odds).map(({ unit }) => unit),
    );
    for (const unit of targets) {
      const [x, y] = scene.point(frame.cast[unit].at);
      disc(pen, [x, y - 0.55], 1.05, "#ff626218");
      stroke(pen, INK.bad, Math.max(0.09, 1.5 / scale), [0.5, 0.32]);
      const [best] = this.#optionsAt({ unit });
      if (best && scale > 11)
        label(pen, `${best.odds.percent}%`, [x, y - 1.45], clamp(scale * 0.55, 9, 14), "#fff", {
          plate: "#b3262b",
        });
    }
  }
}
