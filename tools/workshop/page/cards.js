// The cards beside the map, and what a skirmish's unit has on its own.

import { $, button, fill, h, spaced } from "dom.js";
import { drawFigure, drawWreck } from "figures.js";
import { canvasOf, healthInk } from "ink.js";

export const PART_NAMES = {
  core: "Core",
  legs: "Legs",
  left_arm: "L arm",
  right_arm: "R arm",
  troopers: "Troopers",
};

export class Cards {
  #made = new Map();

  constructor(select) {
    this.select = select;
    for (const side of "ab") fill($(`cards-${side}`));
  }

  show(cards, selected) {
    const stale = new Set(this.#made.keys());
    for (const { name, side, classes, facts, contents } of cards) {
      stale.delete(name);
      if (!this.#made.has(name)) {
        this.#made.set(
          name,
          $(`cards-${side}`).appendChild(
            button("", () => this.select(name), { id: `card-${name}` }),
          ),
        );
      }
      const card = this.#made.get(name);
      card.className = `card ${classes} ${name === selected ? "selected" : ""}`;
      if (card.facts !== facts) fill(card, contents());
      card.facts = facts;
    }
    for (const name of stale) {
      this.#made.get(name).remove();
      this.#made.delete(name);
    }
  }
}

export function unitCard(name, unit, weapons) {
  const portrait = canvasOf(84, 88);
  const pen = portrait.getContext("2d");
  pen.setTransform(42, 0, 0, 42, 38, unit.parts.troopers ? 60 : 78);
  unit.isLost ? drawWreck(pen, unit.side) : drawFigure(pen, unit, weapons);
  const status = unit.isLost
    ? "destroyed"
    : ["immobilised", "stranded"].find((state) => unit[state]);
  const parts = Object.entries(unit.parts).map(([part, [health, full]]) => {
    const left = unit.isLost && (part === "core" || part === "troopers") ? 0 : health;
    const bar = h("i", {
      style: { width: `${(100 * left) / full}%`, background: healthInk(left / full) },
    });
    return h(
      "span",
      { className: left ? "" : "gone" },
      `${PART_NAMES[part]} ${left}/${full}`,
      h("span", { className: "bar" }, bar),
    );
  });
  const remark = h("em", { className: status ? "warning" : "dim" }, status ?? arms(unit));
  return [
    portrait,
    h(
      "span",
      { className: "name", title: traits(unit) },
      h("b", {}, name),
      h("span", {}, spaced(unit.chassis)),
      remark,
    ),
    h("span", { className: "parts" }, parts),
  ];
}

const arms = (unit) => unit.weapons.filter(Boolean).map(spaced).join(", ");

export const traits = (unit) =>
  [
    `Move ${unit.move}`,
    `Boost ${unit.boost}`,
    unit.jump && "Jump",
    unit.armour && `armour ${unit.armour}`,
    arms(unit),
  ]
    .filter(Boolean)
    .join(", ");
