import type { Command } from "../cli/command.ts";

/** `holdfast mcp` */
export const mcp: Command = {
  usage: "",
  summary: "Serve remember, search, forget and session search over MCP",
  details: "A stdio server for the project of the working directory. `holdfast --install --mcp` registers it.",
  raw: true,
  // Loaded only now: the SDK is most of the program's code.
  run: async ({ home }) => (await import("../mcp/server.ts")).serve(home),
};
