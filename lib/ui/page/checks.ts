// The findings of `holdfast doctor`, which every view has, since no rule holds where the hooks don't run.
import { useEffect, useState } from "preact/hooks";
import type { Diagnosis } from "../../installer/doctor/data.ts";
import { type Loaded, runChecks } from "./api.ts";
import { afterAim } from "./input.ts";

/** The latest findings, and whether newer ones are on their way. */
export interface Checks extends Loaded<Diagnosis[]> {
  isRunning: boolean;
  runAgain(): void;
}

/** Runs the checks once there is an `occasion`, and again whenever that changes. */
export function useChecks(occasion: string | undefined, usesPlugin: boolean): Checks {
  const [runs, setRuns] = useState(0), wanted = `${occasion} ${runs}`;
  const [found, setFound] = useState<Loaded<Diagnosis[]>>({}), isRunning = found.input !== wanted;
  useEffect(() => {
    if (!occasion) return;
    let isWanted = true;
    runChecks().then((data) => ({ data }), ({ message }) => ({ error: message }))
      .then((next) => afterAim().then(() => isWanted && setFound({ ...next, input: wanted })));
    return () => void (isWanted = false);
  }, [wanted]);
  // Whoever has the plugin needs no hooks in the settings.
  const data = found.data?.map((one): Diagnosis =>
    usesPlugin && one.name === "Hooks" ? { ...one, status: "warning" } : one
  );
  const runAgain = () => void (isRunning || setRuns(runs + 1));
  // A fault is mended in another window, and not always in a file that the occasion follows.
  useEffect(() => {
    if (!data?.some(isFault)) return;
    addEventListener("focus", runAgain);
    return () => removeEventListener("focus", runAgain);
  });
  return { ...found, ...(data && { data }), isRunning, runAgain };
}

/** Whether a finding keeps holdfast from working as it should. */
export function isFault({ status }: Diagnosis): boolean {
  return status === "failed" || status === "action";
}
