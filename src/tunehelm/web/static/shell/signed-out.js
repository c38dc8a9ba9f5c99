import { el } from "../lib/dom.js";
import { command } from "../parts/layout.js";
import { signIn } from "../server/account.js";
import { brand } from "./frame.js";

export const LINK_REFUSED = "That link is not valid, or it has been revoked.";

export function signedOut(problem = "") {
  const input = el("input.field", { type: "password", required: true, autocomplete: "off" });
  const error = el("p.problem", { role: "alert" }, problem);

  function onsubmit(event) {
    event.preventDefault();
    signIn(input.value).then(
      () => location.reload(),
      ({ status, message }) => (error.textContent = status === 401 ? LINK_REFUSED : message),
    );
  }

  return el(
    "main.gate",
    {},
    brand(),
    el("h1", {}, "Sign in with your link"),
    el("p.prose", {}, "The owner's link is printed when the server starts:"),
    command("tunehelm serve"),
    el("p.prose", {}, "Anyone else can ask the owner to make them one:"),
    command("tunehelm token NAME"),
    el(
      "form.question",
      { onsubmit },
      el("label", {}, "Link or token", input),
      el("button.button.primary", {}, "Sign in"),
    ),
    error,
  );
}
