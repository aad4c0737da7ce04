// Two habits of the whole page: a double click acts once, and the focus never falls off it.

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
