// The form for a new match.

import { $, button, fill, h } from "dom.js";
import { sentence } from "link.js";
import { HUMAN, PolicyPicker } from "picker.js";

const AS_WRITTEN = "as in the scenario";

/** Fill the dialog. `start(match)` resolves to the server's news. */
export function buildLobby({ scenarios, policies }, start) {
  const seats = [..."ab"].map((side) => ({
    side,
    picker: new PolicyPicker(`Player of side ${side.toUpperCase()}`, []),
    rosters: h("select", { ariaLabel: `Roster of side ${side.toUpperCase()}` }),
  }));
  const seed = h("input", { inputMode: "numeric", required: true });
  let chosen;
  // The seed and the players stay as the user has them, but where a scenario names its own.
  const choose = (scenario) => {
    if (scenario.seed !== chosen?.seed) seed.value = scenario.seed;
    chosen = scenario;
    for (const { side, picker, rosters } of seats) {
      const summary = scenario.players[side];
      const own = summary ? [{ name: AS_WRITTEN, summary, parameters: {} }] : [];
      const mustShow = summary || [AS_WRITTEN, ""].includes(picker.choice.name);
      picker.policies = [...own, HUMAN, ...policies];
      if (mustShow) picker.show(summary ? AS_WRITTEN : side === "a" ? HUMAN.name : "safeapproach");
      const names = scenario.rosters.map((name) => h("option", {}, name));
      fill(rosters, h("option", { value: "" }, "the scenario's roster"), names);
    }
  };
  choose(scenarios[0]);
  const problem = h("p", { className: "danger", hidden: true });
  const go = h("button", { className: "primary" }, "Start match");
  const onsubmit = async (event) => {
    event.preventDefault();
    const match = { scenario: chosen.name, seed: seed.value };
    for (const { side, picker, rosters } of seats) {
      match[side] = picker.choice.name === AS_WRITTEN ? null : picker.choice;
      match[`roster_${side}`] = rosters.value || null;
    }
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
