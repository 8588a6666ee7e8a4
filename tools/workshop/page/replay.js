// The start of an exported replay: the film is in the page.

import { $, bytesOf } from "dom.js";
import { Viewer } from "viewer.js";

const viewer = (window.viewer = new Viewer());
const packed = new Blob([bytesOf($("film").textContent)]);
const film = await new Response(
  packed.stream().pipeThrough(new DecompressionStream("gzip")),
).json();
const namePlayers = () => {
  for (const side of "ab")
    $(`player-${side}`).textContent = $(`player-${side}`).title = viewer.policyOf(side);
};
viewer.layers.push({ refresh: namePlayers });
viewer.load(film);
