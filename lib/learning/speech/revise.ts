/** Whether a lift concerns an earlier instruction. */
export function lifts(later: string, earlier: string): boolean {
  const words = later.toLowerCase().match(/[a-z]{4,}/g) ?? [];
  return words.some((word) => earlier.toLowerCase().includes(word));
}

/** Whether the later rule plainly replaces the whole earlier one. */
export function supersedes(later: string, earlier: string): boolean {
  const dropped = /(?:, not|instead of) (\w+)/i.exec(later)?.[1];
  return dropped !== undefined && earlier.toLowerCase().replace(/\.$/, "") === `use ${dropped.toLowerCase()}`;
}
