// Follows a run until it is over. The server holds each answer back a little, so this loop needs no timer.

import { ask, byId } from "./page.js";

const bar = byId("bar");
while (true) {
  const response = await ask(bar.dataset.source);
  if (!response) break;
  const news = response.ok ? await response.json() : { over: true };
  if (news.over) {
    location.reload();
    break;
  }
  if (byId("stage").textContent !== news.stage) byId("stage").textContent = news.stage;
  byId("detail").textContent = news.detail;
  if (news.done) Object.assign(bar, { max: news.planned, value: news.done });
  else bar.removeAttribute("value");
}
