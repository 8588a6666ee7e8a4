// Choosing a policy and its parameters.

import { fill, h, spaced } from "dom.js";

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
