const KB = 1024;
const MB = 1024 * KB;

/** Every fixed limit. docs/privacy-and-limits.md states those that a user can meet, and a test keeps the two in step. */
export const LIMITS = {
  learningChars: 2_000,
  whenChars: 300,
  keywordsChars: 300,
  quoteChars: 500,
  blockChars: 9_500,
  unverifiedPerBlock: 3,
  instructionsPerMessage: 100,
  /** Rules and lifts. With many more, working out again what stands would take a hook past its deadline. */
  findingsPerMessage: 500,
  readAtOnceChars: 6_000,
  messageChars: 200_000,
  summaryChars: 60_000,
  handoffDays: 1,
  hookMs: 2_000,
  payloadBytes: 16 * MB,
  transcriptRowBytes: 8 * MB,
  memoryFileBytes: 256 * KB,
  modelPromptChars: 40_000,
  modelReplyBytes: 1 * MB,
  lessonsPerReply: 8,
  guardsPerRule: 6,
  rulesFileBytes: 256 * KB,
  rulesFileRules: 500,
  rulesFileGuards: 500,
  workerMinutes: 15,
  importBytes: 256 * MB,
  commandChars: 1_500_000,
  commandSteps: 4_000,
  followBytes: 128 * KB,
  followLines: 300,
  importFiles: 1_000,
  settingsBytes: 64 * MB,
  mcpMessageBytes: 32 * MB,
  queryChars: 1_000,
  selectedLearnings: 5_000,
  logBytes: 256 * KB,
  backups: 3,
  poolEntryBytes: 16 * KB,
  gitSeconds: 120,
} as const;

/** What a hook's deadline is spent on at worst, with a margin left for starting and working. */
export const HOOK_MS = {
  payload: LIMITS.hookMs * 0.35,
  transcript: LIMITS.hookMs * 0.2,
  lock: LIMITS.hookMs * 0.35,
  guards: LIMITS.hookMs * 0.3,
  rulesFile: LIMITS.hookMs * 0.4,
  toolLock: LIMITS.hookMs * 0.05,
};

/** Durations in milliseconds. */
export const MINUTE = 60_000, HOUR = 60 * MINUTE, DAY = 24 * HOUR;
