// Carries `?lang=` on through links that the host wrote for every reader alike, as in a message.

const chosen = new URLSearchParams(location.search).get("lang");

function keepLanguage({ target }) {
  const link = target.closest?.("a[href]:not([download], [href^='#'])");
  if (link?.origin !== location.origin) return;
  const url = new URL(link.href);
  if (!url.searchParams.has("lang")) url.searchParams.set("lang", chosen);
  link.href = url;
}

for (const name of ["pointerdown", "focusin", "click"]) addEventListener(name, keepLanguage, true);
