import { el } from "../lib/dom.js";

export function pageHeader(title, subtitle, ...actions) {
  return el(
    "header.page-header",
    {},
    el("div", {}, el("h1", {}, title), subtitle && el("p", {}, subtitle)),
    actions.length > 0 && el("div.toolbar", {}, ...actions),
  );
}

export function section(title, ...content) {
  return el("section.section", { "aria-label": title }, el("h2", {}, title), ...content);
}

/** A picture over two lines of text, as a link. */
export function card(href, picture, title, detail) {
  const words = [el("span.title", {}, title), el("span.artists", {}, detail)];
  return el("a.card", { href }, picture, el("span.words", {}, words));
}

export const command = (line) => el("pre", {}, el("code", {}, line));
