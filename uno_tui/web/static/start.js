// Loads the page. It depends on no other file, so that it can say when one of them did not come.

const PATIENCE_MS = 10000;

document.documentElement.toggleAttribute("data-loading", true);
const patience = setTimeout(showFailure, PATIENCE_MS);

window.addEventListener("DOMContentLoaded", async () => {
  try {
    const sheets = [...document.querySelectorAll("link[rel=stylesheet]")];
    if (!sheets.every(({ sheet }) => sheet?.cssRules.length)) throw new Error("no style sheet");
    await import("./main.js");
    clearTimeout(patience);
  } catch (error) {
    showFailure();
    console.error(error);
  }
});

function showFailure() {
  document.documentElement.toggleAttribute("data-loading", false);
  const sentences = [...document.querySelectorAll(".unloaded p")];
  const own = [...navigator.languages, "en"]
    .map((tag) => sentences.find(({ lang }) => lang === tag.split("-")[0]))
    .find(Boolean);
  for (const each of sentences) each.hidden = each !== own;
  const retry = document.querySelector(".unloaded button");
  if (!retry) return;
  Object.assign(retry, { hidden: false, lang: own.lang, textContent: own.dataset.retry });
  retry.onclick = window.ononline = () => location.reload();
}
