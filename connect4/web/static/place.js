// Moving between views, so that Back returns to the same place.

/** What was noted of this entry of the browser's history. */
export const place = () => history.state ?? {};
export const notePlace = (more) => history.replaceState({ ...place(), ...more }, "");

export function go(address, replace = false) {
  notePlace({ scrollY, height: document.querySelector("main").offsetHeight });
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
