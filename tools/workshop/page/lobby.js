// Choosing a policy, and the form for a new match.

import { $, button, fill, h, spaced } from "dom.js";
import { sentence } from "link.js";

export const HUMAN = { name: "human", summary: "You, in this page.", parameters: {} };

/** A list of policies, with a box for each parameter of the one chosen. */
export class PolicyPicker {
  constructor(label, policies, onchange = () => {}) {
    this.policies = policies;
    const changed = () =>
      this.element.querySelector(":invalid")?.reportValidity() ?? onchange(this.choice);
    this.list = h("select", { ariaLabel: label, onchange: () => this.show(this.list.value) });
    this.element = h("span", { className: "picker", onchange: changed });
  }

  get choice() {
    const valueOf = (box) => (box.type === "checkbox" ? box.checked : box.valueAsNumber);
    const boxes = [...this.element.querySelectorAll("input")];
    return {
      name: this.list.value,
      parameters: Object.fromEntries(boxes.map((box) => [box.name, valueOf(box)])),
    };
  }

  /** `text` is as on the command line: "safeapproach,aggression=0.5". */
  show(text) {
    const [name, ...pairs] = text.split(",");
    const given = new Map(pairs.map((pair) => pair.split("=")));
    const known = this.policies.find((policy) => policy.name === name);
    const option = (policy) =>
      h("option", { value: policy.name, title: policy.summary }, policy.name);
    fill(
      this.list,
      this.policies.map(option),
      !known && h("option", { value: name, disabled: true }, name),
    );
    this.list.value = name;
    const boxes = Object.entries(known?.parameters ?? {}).map(([key, usual]) => {
      const value = given.get(key) ?? String(usual);
      const state =
        typeof usual === "boolean"
          ? { type: "checkbox", checked: /^true$/i.test(value) }
          : { type: "number", step: "any", required: true, value };
      return h(
        "label",
        {},
        h("span", { className: "dim" }, spaced(key)),
        h("input", { name: key, title: key, ariaLabel: key, ...state }),
      );
    });
    for (const label of this.element.querySelectorAll("label")) label.remove();
    if (!this.list.parentNode) this.element.append(this.list);
    this.element.append(...boxes);
    return this;
  }
}

/** Fill the dialog. `start(match)` resolves to the server's news. */
export function buildLobby({ scenarios, policies }, start) {
  const seats = [..."ab"].map((side) => ({
    side,
    picker: new PolicyPicker(`Player of side ${side.toUpperCase()}`, [HUMAN, ...policies]).show(
      side === "a" ? "human" : "safeapproach",
    ),
    rosters: h("select", { ariaLabel: `Roster of side ${side.toUpperCase()}` }),
  }));
  let chosen;
  const choose = (scenario) => {
    chosen = scenario;
    for (const { rosters } of seats) {
      fill(
        rosters,
        h("option", { value: "" }, "the scenario's roster"),
        scenario.rosters.map((name) => h("option", {}, name)),
      );
    }
  };
  choose(scenarios[0]);
  const seed = h("input", { value: "0", inputMode: "numeric", required: true });
  const problem = h("p", { className: "danger", hidden: true });
  const go = h("button", { className: "primary" }, "Start match");
  const onsubmit = async (event) => {
    event.preventDefault();
    const match = { scenario: chosen.name, seed: seed.value };
    for (const { side, picker, rosters } of seats)
      Object.assign(match, { [side]: picker.choice, [`roster_${side}`]: rosters.value || null });
    Object.assign(go, { disabled: true, textContent: "Starting…" });
    const { error } = await start(match);
    Object.assign(go, { disabled: false, textContent: "Start match" });
    Object.assign(problem, { hidden: !error, textContent: error ? sentence(error) : "" });
    if (!error) $("lobby").close();
  };
  const tile = (scenario) => {
    const radio = h("input", {
      type: "radio",
      name: "scenario",
      value: scenario.name,
      checked: scenario === chosen,
      onchange: () => choose(scenario),
    });
    return h(
      "label",
      {},
      radio,
      h("em", {}, scenario.ruleset),
      h("b", {}, scenario.name),
      h("small", {}, scenario.summary),
    );
  };
  const seat = ({ side, picker, rosters }) =>
    h(
      "fieldset",
      { className: side },
      h("legend", {}, `Side ${side.toUpperCase()}`),
      rosters,
      picker.element,
    );
  const actions = [
    h("label", {}, "Seed ", seed),
    button("Open a save…", () => $("file").click()),
    button("Cancel", () => $("lobby").close()),
    go,
  ];
  fill(
    $("lobby"),
    h(
      "form",
      { onsubmit },
      h("h2", {}, "New match"),
      h("div", { className: "scenarios" }, scenarios.map(tile)),
      h("div", { className: "seats" }, seats.map(seat)),
      problem,
      h("div", { className: "actions" }, actions),
    ),
  );
}
