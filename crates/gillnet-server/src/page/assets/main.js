// The keys, and the small behaviours that belong to no other module.

import { decide, undo, writeNote } from "./decisions.js";
import { backToList, refresh, step } from "./rows.js";
import { $, act, say, setBusy, swap } from "./server.js";
import "./live.js";
import "./upload.js";

const reload = () => act("Not refreshed", refresh);

const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  c: () => decide("confirmed"),
  d: () => decide("dismissed"),
  n: writeNote,
  u: undo,
  f: () => $("#onward")?.click(),
  r: reload,
  q: backToList,
  "/": () => $("#search").select(),
  "?": () => $("#keys").togglePopover(),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, select");
  if (event.key === "Escape") {
    $("#toast").hidden = true;
    if (typing) event.target.blur();
  }
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  // A key held down may move through the list, but never decides on it.
  if (!event.repeat || "jk".includes(event.key)) KEYS[event.key]();
});

document.addEventListener("change", ({ target }) => target.closest("#filters")?.requestSubmit());
// Filters at their defaults stay out of the link.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.id === "filters" || target.id === "reading") [...formData].forEach(([name, value]) => value || formData.delete(name));
});

function followMoney(link) {
  return act("Not followed", async () => {
    await swap("#flow", link.href);
    history.replaceState(null, "", $("#flow").dataset.link);
    $("#flow money-flow").draw();
    $("#flow .latest")?.scrollIntoView({ block: "center", inline: "center", behavior: "smooth" });
  });
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const inNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
  if (target.closest("#flow a.follow") && !inNewTab) {
    event.preventDefault();
    followMoney(target.closest("a"));
  }
  if (target.closest("[data-refresh]")) reload();
  if (target.closest("[data-close]")) $("#toast").hidden = true;
  const text = target.closest("[data-copy]")?.dataset.copy;
  if (text !== undefined) {
    navigator.clipboard.writeText(text || location.href).then(() => say("Copied."), () => say("Not copied.", { failed: true }));
  }
});

// Browsers offer the clipboard only on loopback and over HTTPS.
document.body.classList.toggle("no-clipboard", !navigator.clipboard);

// An explorer can take seconds to answer, so the next page's wait is shown.
window.navigation?.addEventListener("navigate", (event) => {
  if (event.destination.sameDocument || event.downloadRequest !== null) return;
  document.body.classList.add("leaving");
  event.signal.addEventListener("abort", () => document.body.classList.remove("leaving"));
});

addEventListener("pageshow", ({ persisted }) => {
  document.body.classList.remove("leaving");
  setBusy(false);
  if (persisted) reload();
});
