// Questions that the server answers on the map: a policy's scores, sight, and the linter's findings.

import { bindKeys } from "controls.js";
import { $, fill, h, sideOf, spaced } from "dom.js";
import { isSame } from "hexes.js";
import { INK, clamp, disc, label, line, ramp, rgb, stroke } from "ink.js";
import { apart } from "lens.js";
import { Inquiry, sentence } from "link.js";
import { veilOf } from "relief.js";

const HEAT = [
  [68, 30, 110],
  [52, 110, 160],
  [50, 184, 130],
  [250, 232, 60],
];
const SIGHT = "#fff3a0";
const points = (value) => value.toFixed(2).replace("-0.00", "0.00");

export class Overlays {
  #notes = "";

  constructor(workshop) {
    this.workshop = workshop;
    this.viewer = workshop.viewer;
    ["scores", "sight", "lint"].forEach((name, index) => {
      const toggle = $(`show-${name}`);
      this[name] = new Inquiry(workshop.link, () => this.viewer.refresh());
      toggle.onclick = () => {
        toggle.ariaPressed = !isOn(name);
        this.viewer.refresh();
      };
      bindKeys([`${index + 1}`], index + 1, `Show or hide ${name}`, toggle.onclick);
    });
  }

  get #ranked() {
    return this.scores.answer?.options?.filter(({ score }) => score !== null) ?? [];
  }

  get isScoring() {
    return this.#ranked.length > 0;
  }

  refresh() {
    const { playhead, frame, scene, hover, selected, eyes } = this.viewer;
    const {
      match,
      players: { advisor },
    } = this.workshop;
    // Between activations, the move that comes next is the one to ask about.
    const index = playhead.index + Number(frame.active === null && !playhead.isAtEnd);
    const squad = scene.hexes ? null : selected;
    const canScore =
      isOn("scores") &&
      !playhead.isMoving &&
      (scene.hexes || (squad && sideOf(squad).includes(eyes)));
    this.scores.want(canScore && { do: "scores", frame: index, squad, policy: advisor });
    const at = hover?.at ?? scene.placeOf(selected ?? frame.active, frame, eyes)?.map(Math.round);
    this.sight.want(isOn("sight") && at && { do: "sight", at }, match);
    this.lint.want(isOn("lint") && { do: "lint" }, match);
    this.#showNotes();
  }

  #showNotes() {
    const blocks = [
      isOn("scores") && this.#scoreLines(),
      this.lint.answer && (this.lint.answer.lines ?? [this.lint.answer.error]),
    ];
    const text = JSON.stringify(blocks);
    if (text === this.#notes) return;
    this.#notes = text;
    fill(
      $("notes"),
      blocks.filter(Boolean).map(([heading, ...lines]) =>
        h(
          "div",
          {},
          h("b", {}, heading),
          lines.map((words) => `\n${words}`),
        ),
      ),
    );
    $("notes").hidden = !$("notes").hasChildNodes();
  }

  #scoreLines() {
    const { error, unit, policy, reasons } = this.scores.answer ?? {};
    if (error) return ["Scores", sentence(error)];
    if (unit) return [`${unit}'s places, as ${policy} ranks them`, ...reasons];
    return [
      "Scores",
      this.viewer.scene.hexes
        ? "They show while a unit is about to move."
        : "Pause, and pick a squad that is not an enemy's.",
    ];
  }

  legend() {
    return [
      this.isScoring && [
        ["", rgb(HEAT[0]), "worst score"],
        ["", rgb(HEAT.at(-1)), "best"],
      ],
      isOn("sight") && [["", SIGHT, "in sight"]],
      isOn("lint") && [
        ["", INK.trap, this.viewer.scene.hexes ? "trap, with its ways in" : "cut off"],
      ],
    ]
      .filter(Boolean)
      .flat();
  }

  describe({ at, point }) {
    const { scene, lens } = this.viewer;
    const near = (option) => apart(option.at, point) * lens.scale;
    const options = this.scores.answer?.options ?? [];
    const [option] = scene.hexes
      ? options.filter((each) => isSame(each.at, at))
      : options.filter((each) => near(each) < 12).sort((one, other) => near(one) - near(other));
    const areas =
      this.lint.answer?.areas?.filter(({ cells }) => cells.some((cell) => isSame(cell, at))) ?? [];
    return [
      option && termsOf(option, this.#ranked.length, !scene.hexes),
      ...areas.map(({ text }) => h("div", { className: "trap" }, text)),
    ];
  }

  drawGround(pen, scale) {
    this.#drawSight(pen, scale, this.sight.latest ?? {});
    this.#drawAreas(pen, scale, this.lint.answer ?? {});
    const { hexes } = this.viewer.scene;
    const ranked = this.#ranked;
    const [best, worst] = [ranked[0]?.score, ranked.at(-1)?.score];
    for (const { at, score, rank } of ranked.toReversed()) {
      const colour = rgb(ramp(HEAT, best === worst ? 1 : (score - worst) / (best - worst)));
      if (hexes) {
        hexes.path(pen, [at], 0.9);
        Object.assign(pen, { fillStyle: colour, globalAlpha: 0.82 }).fill();
        pen.globalAlpha = 1;
      } else {
        disc(pen, at, (rank === 1 ? 9 : 6) / scale, colour);
      }
      if (rank === 1 || !hexes)
        stroke(pen, rank === 1 ? "#fff" : "#0a0e14", (rank === 1 ? 2.5 : 1.2) / scale);
      if (hexes && scale > 13)
        label(
          pen,
          score.toFixed(Number(scale > 22 || Math.abs(score) < 10)),
          hexes.point(at),
          clamp(scale * 0.5, 8, 15),
          "#fff",
        );
    }
  }

  #drawSight(pen, scale, answer) {
    const { hexes, bounds } = this.viewer.scene;
    pen.fillStyle = `${INK.night}78`;
    if (answer.from)
      pen.fillRect(bounds.left, bounds.top, bounds.right - bounds.left, bounds.bottom - bounds.top);
    if (answer.cells && hexes) {
      hexes.path(pen, answer.cells);
      pen.fillStyle = `${SIGHT}40`;
      pen.fill();
      hexes.border(pen, answer.cells);
      stroke(pen, SIGHT, 1.2 / scale);
    } else if (answer.veil && !hexes) {
      (answer.draw ??= veilOf(answer.veil, SIGHT, 0.6))(pen);
      disc(pen, answer.from, answer.reach, "#0000");
      stroke(pen, `${SIGHT}90`, 1 / scale, [4 / scale, 4 / scale]);
    }
  }

  #drawAreas(pen, scale, answer) {
    const { hexes } = this.viewer.scene;
    if (answer.veil) (answer.draw ??= veilOf(answer.veil, INK.trap, 0.7))(pen);
    for (const { cells, ways_in } of answer.areas ?? []) {
      hexes.path(pen, cells);
      pen.fillStyle = `${INK.trap}60`;
      pen.fill();
      hexes.border(pen, cells);
      stroke(pen, INK.trap, 2 / scale);
      for (const way of ways_in.slice(0, 3)) {
        const ends = way.map((at) => hexes.point(at));
        line(pen, ends, "#fff", 0.1);
        disc(pen, ends[1], 0.2, "#fff");
      }
    }
  }

  drawOver(pen) {
    for (const { at, text } of this.lint.answer?.marks ?? []) {
      label(pen, text, this.viewer.scene.point(at), 11, "#0a1016", { plate: INK.trap, rise: 16 });
    }
  }
}

const isOn = (name) => $(`show-${name}`).ariaPressed === "true";

function termsOf({ option, score, rank, terms = {}, routes = {}, excluded }, count, isNamed) {
  const row = (name, value) => h("tr", {}, h("td", {}, name), h("td", {}, value));
  return h(
    "div",
    {},
    isNamed && h("div", {}, option),
    h(
      "b",
      {},
      score === null
        ? `This policy never takes it (${excluded ?? "no score"})`
        : `Score ${points(score)}, ${rank} of ${count}`,
    ),
    h(
      "table",
      {},
      Object.entries(terms).map(([name, value]) => row(spaced(name), points(value))),
      Object.entries(routes).map(([goal, cost]) => row(`route to ${goal}`, cost)),
    ),
  );
}
