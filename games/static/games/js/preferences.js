// The player's preferences: kept with their account, or in this browser for somebody without one.

const LOCAL = "nertz.preferences";

/** @param {Config} config @param {boolean} signedIn @returns {Preferences} */
export function loadPreferences(config, signedIn) {
  try {
    return { ...config.preferences, ...(signedIn ? {} : JSON.parse(localStorage.getItem(LOCAL) ?? "{}")) };
  } catch {
    return config.preferences;
  }
}

/** @param {Config} config @param {boolean} signedIn @param {Preferences} preferences @param {object} change */
export async function savePreferences(config, signedIn, preferences, change) {
  if (!signedIn) return localStorage.setItem(LOCAL, JSON.stringify(preferences));
  const headers = { "Content-Type": "application/json", "X-CSRFToken": config.csrf };
  const response = await fetch(config.preferences_url, { method: "POST", headers, body: JSON.stringify(change), keepalive: true });
  if (!response.ok) throw new Error(response.statusText);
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
