// The player's preferences: kept with their account, or in this browser for somebody without one.

const LOCAL = "nertz.preferences";

/** @param {Config} config @param {boolean} signedIn @returns {Preferences} */
export function loadPreferences(config, signedIn) {
  try {
    const chosen = signedIn ? null : localStorage.getItem(LOCAL);
    if (chosen) offerToAccount(chosen);
    return { ...config.preferences, ...JSON.parse(chosen ?? "{}") };
  } catch {
    return config.preferences;
  }
}

/** @param {Config} config @param {boolean} signedIn @param {Preferences} preferences @param {object} change */
export async function savePreferences(config, signedIn, preferences, change) {
  if (!signedIn) {
    offerToAccount(JSON.stringify(preferences));
    return localStorage.setItem(LOCAL, JSON.stringify(preferences));
  }
  // A log-in in another tab changes the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? config.csrf;
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  const response = await fetch(config.preferences_url, { method: "POST", headers, body: JSON.stringify(change), keepalive: true });
  if (!response.ok) throw new Error(response.statusText);
}

/** The server reads this cookie when the visitor takes a seat or signs up. @param {string} json */
function offerToAccount(json) {
  document.cookie = `nertz_preferences=${encodeURIComponent(json)}; path=/; samesite=lax`;
}

/** Ties a form's named controls to the preferences. @param {HTMLElement} form @param {Preferences} preferences @param {(change: object) => void} changed */
export function bindPreferences(form, preferences, changed) {
  function apply() {
    document.documentElement.dataset.theme = preferences.theme;
    document.documentElement.classList.toggle("calm", preferences.reduced_motion);
  }
  for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
    const key = control.type === "checkbox" ? "checked" : "value";
    Object.assign(control, { [key]: preferences[/** @type {keyof Preferences} */ (control.name)] });
    control.onchange = () => {
      const change = { [control.name]: control[key] };
      Object.assign(preferences, change);
      apply();
      changed(change);
    };
  }
  apply();
}
