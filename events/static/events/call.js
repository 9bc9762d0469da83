// While a table calls the player, the tab's title says so too, for somebody who is looking at another tab.

const usualTitle = document.title;

document.addEventListener("htmx:load", showInTitle);
showInTitle();

function showInTitle() {
  const call = document.querySelector(".event-call b")?.textContent;
  document.title = call ? `▶ ${call}` : usualTitle;
}
