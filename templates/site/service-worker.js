// Shows the offline page when a page cannot be fetched. Nothing else is ever stored, so no page is stale or outlives a logout.

const PAGE = "{% url 'offline' %}";
const FILES = [{% for file in files %}"{{ file|escapejs }}", {% endfor %}];
// A new release or another language changes this script, which makes browsers fetch the page again.
const CACHE = "offline-{{ release }}-{% get_current_language as language %}{{ language }}";

addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll([PAGE, ...FILES])).then(() => skipWaiting()));
});

addEventListener("activate", (event) => event.waitUntil(takeOver()));

addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  const { pathname } = new URL(url);
  if (method === "GET" && mode === "navigate") event.respondWith(fetchOr(event, PAGE));
  else if (FILES.includes(pathname)) event.respondWith(fetchOr(event, pathname));
});

async function takeOver() {
  // So that a page's request does not wait for this script to start.
  await registration.navigationPreload?.enable();
  for (const name of await caches.keys()) {
    if (name.startsWith("offline-") && name !== CACHE) await caches.delete(name);
  }
}

async function fetchOr(event, stored) {
  try {
    return (await event.preloadResponse) ?? (await fetch(event.request));
  } catch {
    return (await caches.match(stored, { cacheName: CACHE, ignoreVary: true })) ?? Response.error();
  }
}
