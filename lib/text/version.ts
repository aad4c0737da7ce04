/** Whether a dotted version is the minimum or later. An unreadable one is not. */
export function atLeast(version: string, minimum: string): boolean {
  const have = version.split(".").map((part) => parseInt(part));
  const differences = minimum.split(".").map((part, i) => (have[i] ?? 0) - Number(part));
  return (differences.find((difference) => difference !== 0) ?? 0) >= 0;
}
