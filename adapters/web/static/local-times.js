// Shows each time on a page in the browser's own zone, with the date unless it is today.

for (const time of document.querySelectorAll("time[datetime]")) {
  const at = new Date(time.dateTime);
  const day = at.toDateString() === new Date().toDateString() ? {} : { dateStyle: "medium" };
  time.textContent = at.toLocaleString(document.documentElement.lang, { ...day, timeStyle: "short" });
}
