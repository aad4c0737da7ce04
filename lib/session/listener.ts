// Everything that reads the user's language. It is half of a hook's code, so a hook loads it only when the user spoke.
export { noteWords } from "../learning/instructions.ts";
export { hear } from "../learning/speech/hear.ts";
export { rankForPrompt } from "../recall/prompt.ts";
