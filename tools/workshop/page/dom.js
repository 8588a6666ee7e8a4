// Building the page. Text goes in as text nodes, and never as markup.

export const $ = (id) => document.getElementById(id);

export function h(tag, { style, ...properties } = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  Object.assign(element.style, style);
  element.append(...present(children));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));

const present = (children) => children.flat(2).filter((child) => child || child === 0);

export const button = (label, onclick, more = {}) =>
  h("button", { type: "button", onclick, ...more }, label);

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

export const spaced = (name) => name.replaceAll("_", " ");

export const sideOf = (callsign) => callsign?.[0]?.toLowerCase();

let hideToast;

export function toast(text, { error = false, seconds = error ? 9 : 4 } = {}) {
  clearTimeout(hideToast);
  Object.assign($("toast"), { hidden: !text, textContent: text, className: error ? "error" : "" });
  hideToast = setTimeout(() => ($("toast").hidden = true), seconds * 1000);
}
