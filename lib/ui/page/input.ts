// Habits of the whole page: no row moves while it is aimed at, a double click acts once, and the focus never falls off.

/** A pointer that rests for longer than this is no longer about to click. */
const AIM_MS = 15_000;

let aimedAt = -Infinity;

/** Whether the pointer has come to a row's button and has yet to click it. */
export function isAiming(): boolean {
  return performance.now() - aimedAt < AIM_MS;
}

/** Waits until the page may be rearranged. */
export async function afterAim(): Promise<void> {
  while (isAiming()) await new Promise((resolve) => setTimeout(resolve, 200));
}

/** Keeps `isAiming` up to date. */
export function watchAim(): void {
  addEventListener("pointermove", ({ target }) => {
    aimedAt = (target as Element).closest("li button, li [type=checkbox]") ? performance.now() : -Infinity;
  });
  for (const type of ["click", "keydown", "blur"]) addEventListener(type, () => aimedAt = -Infinity);
}

/** The second click of a double click would land on whatever has moved under the pointer. */
export function ignoreSecondClicks(): void {
  addEventListener("click", (event) => {
    if (event.detail < 2 || !(event.target as Element).closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}

/** When the focused element is removed, the focus goes to the row or the part of the page that has taken its place. */
export function keepFocus(): void {
  /** The focused element and each one around it, with its place among its siblings. */
  let trail: [Element, number][] = [];
  const note = () => {
    trail = [];
    for (let one = document.activeElement; one?.parentElement; one = one.parentElement) {
      trail.push([one, [...one.parentElement.children].indexOf(one)]);
    }
  };
  addEventListener("focusin", note);
  new MutationObserver(() => {
    const left = trail.findIndex(([one]) => one.isConnected);
    if (document.activeElement === document.body && left > 0) {
      const [[gone, place], [around]] = [trail[left - 1]!, trail[left]!];
      const row = gone.matches("li") && (around.children[place] ?? around.lastElementChild);
      const heir = (row || around.closest("li, section")) as HTMLElement | null ?? document.querySelector("h1");
      heir?.setAttribute("tabindex", "-1");
      heir?.focus({ preventScroll: true });
    }
    note();
  }).observe(document.body, { childList: true, subtree: true });
}
