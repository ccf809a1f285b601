// Starts the page.

const THEME_KEY = "brownfield-theme";

// A browser may deny a page its storage, and then the theme lasts only until a reload.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

// The theme follows the system's, unless the reader has chosen the other one.
function startTheme(redraw) {
  const [root, button, system] = [document.documentElement, byId("theme"), matchMedia("(prefers-color-scheme: dark)")];
  const systemTheme = () => (system.matches ? "dark" : "light");
  const storedTheme = () => withStorage((storage) => storage.getItem(THEME_KEY)) ?? systemTheme();
  const use = (theme) => {
    root.dataset.theme = theme;
    fill(button, theme === "dark" ? "Light theme" : "Dark theme");
  };
  button.onclick = () => {
    const theme = root.dataset.theme === "dark" ? "light" : "dark";
    withStorage((storage) => (theme === systemTheme() ? storage.removeItem(THEME_KEY) : storage.setItem(THEME_KEY, theme)));
    use(theme);
    redraw();
  };
  system.onchange = () => (use(storedTheme()), redraw());
  use(storedTheme());
}

startTheme(() => (drawTreemap(), drawScatter()));
drawOverview();
drawStructure();
const [drawScatter, drawTreemap, drawModules] = [startScatter(), startTreemap(), startModules()];
startBoard();
startCard();
const addressFollowed = startAddress();
drawScatter();
redrawOnResize(byId("treemap"), drawTreemap);
if (byId("scatter")) redrawOnResize(byId("scatter"), drawScatter);
if (byId("module-graph")) redrawOnResize(byId("module-graph"), drawModules);
addEventListener("scroll", hideTip);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input") || byId("card").open) return;
  event.preventDefault();
  byId("leaderboard").scrollIntoView();
  byId("search").focus();
});
await addressFollowed;
document.body.classList.add("ready");
