// The findings of `holdfast doctor`, which every view has, since no rule holds where the hooks don't run.
import { useEffect, useState } from "preact/hooks";
import type { Diagnosis } from "../../installer/doctor/data.ts";
import { type Loaded, runChecks } from "./api.ts";

/** The latest findings, and whether newer ones are on their way. */
export interface Checks extends Loaded<Diagnosis[]> {
  isRunning: boolean;
  runAgain(): void;
}

/** Runs the checks once there is an `occasion`, and again whenever that changes. */
export function useChecks(occasion: string | undefined): Checks {
  const [runs, setRuns] = useState(0), wanted = `${occasion} ${runs}`;
  const [found, setFound] = useState<Loaded<Diagnosis[]>>({});
  useEffect(() => {
    if (!occasion) return;
    let isWanted = true;
    runChecks().then((data) => ({ data }), ({ message }) => ({ error: message }))
      .then((next) => isWanted && setFound({ ...next, input: wanted }));
    return () => void (isWanted = false);
  }, [wanted]);
  return { ...found, isRunning: found.input !== wanted, runAgain: () => setRuns((old) => old + 1) };
}

/** Whether a finding keeps holdfast from working as it should. */
export function isFault({ status }: Diagnosis): boolean {
  return status === "failed" || status === "action";
}
