// Not a module, so that it runs before the first paint and the other theme never flashes.

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;

document.addEventListener("click", (event) => {
  if (!event.target.closest("#theme")) return;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = (document.documentElement.dataset.theme ?? system) === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = chosen;
  // Choosing the system's theme goes back to following it.
  if (chosen === system) delete localStorage.theme;
  else localStorage.theme = chosen;
});
