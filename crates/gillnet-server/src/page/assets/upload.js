// Exports that are dropped on the page or chosen with the button. Several at once make one scan.

import { $, act, request, say } from "./server.js";

function scan(files, settings = {}) {
  return act("Not scanned", async () => {
    let onto;
    for (const file of files) {
      // The server would refuse it unread, which a browser reports only as a broken connection.
      const most = Number($("#files").dataset.mostBytes);
      if (file.size > most) throw new Error(`${file.name} is over ${most / 2 ** 20} MiB. Use gillnet scan for it.`);
      say(`Scanning ${file.name}…`, { stay: true });
      const query = new URLSearchParams({ name: file.name, ...settings, ...(onto && { onto }) });
      onto = (await (await request(`/v1/scans?${query}`, { method: "POST", body: file })).json()).id;
    }
    $("#toast").hidden = true;
    location.assign(`/scans/${onto}`);
  });
}

const chosenSettings = () => Object.fromEntries(new FormData($("#reading") ?? undefined));

$("#files").addEventListener("change", ({ target }) => {
  if (target.files.length) scan([...target.files], chosenSettings());
  target.value = "";
});
document.addEventListener("click", ({ target }) => target.closest("[data-choose-files]") && $("#files").click());

const withFiles = (handle) => (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  handle(event);
};
addEventListener("dragover", withFiles(() => ($("#drop").hidden = false)));
$("#drop").addEventListener("dragleave", () => ($("#drop").hidden = true));
addEventListener("drop", withFiles(({ dataTransfer }) => {
  $("#drop").hidden = true;
  scan([...dataTransfer.files], chosenSettings());
}));
