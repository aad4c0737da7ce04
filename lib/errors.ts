/** The command line was wrong: exit code 2, where every other error gives 1. */
export class UsageError extends Error {}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
