// Confirming, dismissing, notes and undoing.

import { current, refresh } from "./rows.js";
import { $, act, request, say } from "./server.js";

// The accounts that this tab has decided on, latest last.
const done = () => JSON.parse(sessionStorage.done ?? "[]");

// A note that is not yet saved outlives a refresh, a visit to another account, and signing in again.
const draft = (address) => `draft ${address}`;
document.addEventListener("input", ({ target }) => {
  if (target.id === "note") sessionStorage[draft(target.form.dataset.address)] = target.value;
});
function restoreDraft() {
  if ($("#note")) $("#note").value = sessionStorage[draft($("#decision").dataset.address)] ?? $("#note").value;
}
document.addEventListener("refreshed", restoreDraft);
restoreDraft();

function write(address, options, message) {
  return act("That may not be saved", async () => {
    await request(`/v1/decisions/${address}`, options);
    delete sessionStorage[draft(address)];
    sessionStorage.done = JSON.stringify([...done(), address]);
    say(`${message} ${address}`, { undo: true });
    await refresh();
  });
}

export function decide(decision, target = current()) {
  if (!target) return say("Choose an account first: j and k move through the list.");
  const saved = target.dataset.note ?? "";
  const note = sessionStorage[draft(target.dataset.address)] ?? saved;
  // It would add no step, so a later undo would take back one too many.
  if (target.dataset.decision === decision && note === saved) return say(`Already ${decision}.`);
  const options = { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ decision, note }) };
  const message = target.dataset.decision === decision ? "Saved the note on" : { confirmed: "Confirmed", dismissed: "Dismissed" }[decision];
  return write(target.dataset.address, options, message);
}

// Takes back this tab's latest decision. On an account's page it touches that account alone.
export function undo() {
  const address = $("#decision")?.dataset.address ?? done().at(-1);
  if (!address) return say("Nothing to undo.");
  return act("Not undone", async () => {
    await request(`/v1/decisions/${address}/undo`, { method: "POST" });
    const at = done().lastIndexOf(address);
    if (at >= 0) sessionStorage.done = JSON.stringify(done().toSpliced(at, 1));
    say(`Undid the last decision on ${address}`);
    await refresh(address);
  });
}

export function writeNote() {
  if ($("#note")) $("#note").focus();
  else if (current()) location.assign(`${current().querySelector("a").href}#note`);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const account = button?.closest("[data-address]");
  if (button?.matches("[data-decide]")) decide(button.dataset.decide, account);
  if (button?.matches("[data-undo]")) undo();
  if (button?.matches("[data-reopen]")) write(account.dataset.address, { method: "DELETE" }, "Reopened");
});

// A note is stored with a decision, so Enter saves it only where there is one.
document.addEventListener("submit", (event) => {
  if (event.target.id !== "decision") return;
  event.preventDefault();
  $("#note").blur();
  if (event.target.dataset.decision) decide(event.target.dataset.decision, event.target);
  else say("Confirm (c) or dismiss (d) to save the note.");
});
