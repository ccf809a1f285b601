// Starts the page.

function startTheme(redraw) {
  const [root, button, system] = [document.documentElement, byId("theme"), matchMedia("(prefers-color-scheme: dark)")];
  const use = (theme) => {
    root.dataset.theme = theme;
    fill(button, theme === "dark" ? "Light theme" : "Dark theme");
  };
  const followSystem = () => use(system.matches ? "dark" : "light");
  button.onclick = () => (use(root.dataset.theme === "dark" ? "light" : "dark"), redraw());
  system.onchange = () => (followSystem(), redraw());
  followSystem();
}

const drawings = [];
const redraw = () => drawings.forEach((draw) => draw());
startTheme(redraw);
drawOverview();
startBoard();
drawings.push(startTreemap(), startScatter());
await new Promise((drawn) => {
  const resized = new ResizeObserver(() => (redraw(), drawn()));
  document.querySelectorAll("canvas").forEach((canvas) => resized.observe(canvas));
});
addEventListener("scroll", hideTip);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search") || byId("card").open) return;
  event.preventDefault();
  byId("leaderboard").scrollIntoView();
  byId("search").focus();
});
await startCard();
document.body.classList.add("ready");
