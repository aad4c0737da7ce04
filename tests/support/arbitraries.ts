import * as fc from "fast-check";

/** Seeded and quick by default. `deno task fuzz` sets both variables for a long run with a new seed. */
const RUNS = { seed: Number(Deno.env.get("FUZZ_SEED") ?? 1), numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 200) };

/** Checks a property of values from the arbitraries. */
export function forAll(...arbitrariesAndCheck) {
  return fc.assert(
    fc.asyncProperty(...arbitrariesAndCheck.slice(0, -1), async (...values) => {
      await arbitrariesAndCheck.at(-1)(...values);
    }),
    RUNS,
  );
}

const PIECES = [
  ...[
    "<",
    ">",
    "</",
    "holdfast",
    "</holdfast>",
    "<holdfast-pool>",
    "＜",
    "\u200b",
    "\u202e",
    "\u{e0041}",
    "\ud83d",
    "🧪",
  ],
  ...[
    '"',
    "'",
    "\\",
    "*",
    "(",
    ")",
    "NEAR",
    "OR",
    ":",
    "-",
    "^",
    "%",
    "\0",
    "\n",
    "\r\n",
    "\t",
    " ",
    " ",
    "  ",
    "\ufeff",
  ],
  ...[
    "```",
    "---",
    "# ",
    "- ",
    "1. ",
    "| ",
    "<!--",
    "-->",
    "never ",
    "remember: ",
    "use npm",
    "é",
    "测试",
    "signature: ",
  ],
];

/** Text made of what breaks frames, queries and parsers, mixed with any characters. */
export const awkwardText = fc.array(
  fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...PIECES) }, fc.string({ unit: "binary", maxLength: 3 })),
  { maxLength: 40, size: "max" },
)
  .map((pieces) => pieces.join(""));

/** Copies of sample JSON values in which some parts are missing or of another type. */
export function mutated(samples) {
  const change = fc.tuple(
    fc.array(fc.nat(), { minLength: 1, maxLength: 5 }),
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), awkwardText, fc.constant(undefined)),
  );
  return fc.tuple(fc.constantFrom(...samples), fc.array(change, { maxLength: 4 })).map(([sample, changes]) => {
    const copy = structuredClone(sample);
    for (const [path, value] of changes) {
      let parent, key, at = copy;
      for (const step of path) {
        const keys = at && typeof at === "object" ? Object.keys(at) : [];
        if (keys.length > 0) at = (parent = at)[key = keys[step % keys.length]];
      }
      if (parent) parent[key] = structuredClone(value);
    }
    return JSON.parse(JSON.stringify(copy));
  });
}
