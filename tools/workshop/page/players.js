// Who plays each side, and who advises: the lists beside the map.

import { $, fill } from "dom.js";
import { HUMAN, PolicyPicker } from "picker.js";

const OWN = { name: "each side's own", summary: "For a human, the default.", parameters: {} };

export class Players {
  advisor = null; // The policy for Auto and for scores, if one has been chosen.
  #pickers = {};
  #shown = {};

  constructor(workshop, policies) {
    this.workshop = workshop;
    for (const side of "ab") {
      const seat = async (choice) => {
        await workshop.takeOver({ [side]: choice }, workshop.feed.isRunning);
        this.#shown[side] = null;
        workshop.viewer.refresh();
      };
      const label = `Policy of side ${side.toUpperCase()}`;
      this.#pickers[side] = new PolicyPicker(label, [HUMAN, ...policies], seat);
      fill($(`player-${side}`), this.#pickers[side].element);
    }
    const advise = (choice) => {
      const settings = Object.entries(choice.parameters).map((pair) => pair.join("="));
      sessionStorage.advisor = [choice.name, ...settings].join();
      this.advisor = choice.name === OWN.name ? null : choice;
      workshop.viewer.refresh();
    };
    const advice = new PolicyPicker("Policy for Auto and scores", [OWN, ...policies], advise);
    advise(advice.show(sessionStorage.advisor ?? OWN.name).choice);
    $("advice").append(advice.element);
  }

  refresh() {
    const { viewer, canTakeOver } = this.workshop;
    for (const [side, picker] of Object.entries(this.#pickers)) {
      const policy = viewer.policyOf(side);
      if (policy !== this.#shown[side]) picker.show((this.#shown[side] = policy));
      for (const control of picker.element.querySelectorAll("select, input"))
        control.disabled = !canTakeOver;
    }
  }
}
