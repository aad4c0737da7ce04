/** This release. The plugin's manifest has it too, and a test keeps the two in step. */
export const VERSION = "0.3.0";
