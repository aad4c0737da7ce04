/** One finding. `action` is a failure that only the user can mend, and so no fault of the install. */
export interface Diagnosis {
  name: string;
  status: "ok" | "warning" | "action" | "failed";
  detail: string;
  /** What to do about it. */
  fix?: string;
}

/** Whether holdfast works, going by these findings. */
export function healthy(checks: Diagnosis[]): boolean {
  return checks.every(({ status }) => status === "ok" || status === "warning");
}
