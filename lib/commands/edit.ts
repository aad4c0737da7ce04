import type { Call, Command } from "../cli/command.ts";
import { KEEP_SECRETS, REACH, reachOf, redactionsIn } from "../cli/options.ts";
import { loadConfig } from "../config/load.ts";
import { messageOf, UsageError } from "../errors.ts";
import { recorder } from "../exchange/record.ts";
import { brief, named, namedOwn, recordHere } from "../rules/learnings/find.ts";
import { revise } from "../rules/learnings/remember.ts";
import { sharingAdvice } from "../pool/share.ts";
import { enforcement } from "../shell/check.ts";
import { openDatabase } from "../store/database.ts";
import { checksOfLearning } from "../store/guards.ts";
import { KINDS, type Learning } from "../store/learnings.ts";
import { placeHere } from "../store/places.ts";
import { GLOBAL } from "../store/scopes.ts";
import { remove } from "../system/files.ts";
import { decodeText } from "../text/strings.ts";
import { setPinned } from "../rules/learnings/states.ts";
import { settle as settlePair } from "../rules/learnings/conflicts.ts";

/** `holdfast edit` */
export const edit: Command = {
  usage: "ID",
  summary: "Change a learning",
  details: "With no option it opens the text in $VISUAL or $EDITOR.",
  options: {
    text: { about: "The new text", value: "TEXT" },
    when: { about: "When it applies; empty for always", value: "TEXT" },
    keywords: { about: "Words that a prompt might use for it", value: "TEXT" },
    kind: { about: "What it is", choices: KINDS },
    scope: { about: "Move it to this project or to all", choices: ["project", "global"] },
    ...REACH,
    ...KEEP_SECRETS,
  },
  async run(call) {
    const { args, options, env, home, report } = call;
    using db = openDatabase(home, "write");
    const { id, text } = namedOwn(db, args[0]!);
    const { json: _, "no-redact": _keep, path: _path, until: _until, scope, ...fields } = Object.fromEntries(options);
    const changes: Partial<Learning> = {
      ...fields,
      ...reachOf(options, placeHere(db).root),
      ...(scope && { scope: scope === "global" ? GLOBAL : recordHere(db).scope }),
    };
    const areOn = (await loadConfig(home)).config["guard.enabled"];
    const draft = Object.keys(changes).length === 0 ? openEditor(call, text) : undefined;
    try {
      if (draft) changes.text = decodeText(Deno.readFileSync(draft));
      const checkout = recordHere(db).path;
      // Read again: a hook may have changed it while the editor was open.
      const learning = db.transaction(() =>
        revise(db, namedOwn(db, id), { ...changes, checkout }, Date.now(), options.has("no-redact"))
      );
      if (draft) remove(draft);
      const force = learning.state === "active" ? enforcement(areOn ? checksOfLearning(db, id) : []) : learning.state;
      const { redacted, lines } = redactionsIn(options, changes.text, changes.when, changes.keywords);
      report(
        { ...recorder(db)(learning), redacted },
        `Saved ${brief(learning)} [${force}]`,
        ...lines,
        ...sharingAdvice(db, home, env, id),
      );
    } catch (error) {
      throw draft ? new Error(`${messageOf(error)}; nothing was changed, and your text is in ${draft}`) : error;
    }
  },
};

/** Lets the user edit a text, and returns the file that holds the result. */
function openEditor({ env }: Call, text: string): string {
  const chosen = env.get("VISUAL") ?? env.get("EDITOR");
  const windows = env.os === "windows";
  if (!chosen && !Deno.stdin.isTerminal()) throw new UsageError("set $EDITOR, or give the change as an option");
  const editor = chosen ?? (windows ? "notepad" : "vi");
  const file = Deno.makeTempFileSync({ prefix: "holdfast-", suffix: ".md" });
  Deno.writeTextFileSync(file, `${text}\n`);
  // Through a shell, as git does it: the variable may hold arguments, as in `code --wait`.
  const [shell, ...args] = windows ? ["cmd", "/c", editor, file] : ["/bin/sh", "-c", `${editor} "$1"`, "sh", file];
  const { code } = new Deno.Command(shell, { args, stdin: "inherit", stdout: "inherit", stderr: "inherit" })
    .outputSync();
  if (code === 0) return file;
  remove(file);
  throw new Error(`the editor (${editor}) exited with ${code}; nothing was changed`);
}

/** `holdfast pin` */
export const pin: Command = {
  usage: "ID...",
  summary: "Put a learning first in every block",
  details: "The curator never touches a pinned learning.",
  run: (call) => pinAll(call, true),
};

/** `holdfast unpin` */
export const unpin: Command = { usage: "ID...", summary: "Undo a pin", run: (call) => pinAll(call, false) };

function pinAll({ args, home, report }: Call, pinned: boolean): void {
  using db = openDatabase(home, "write");
  const learnings = setPinned(db, args, pinned);
  report(
    learnings.map(recorder(db)),
    ...learnings.map((one) => `${pinned ? "Pinned" : "Unpinned"} ${brief(one)}`),
  );
}

/** `holdfast settle` */
export const settle: Command = {
  usage: "ID OTHER",
  summary: "Settle two learnings that may conflict: the first holds",
  details: "`holdfast status` lists such pairs. `holdfast restore OTHER` undoes this.",
  options: { both: { about: "Both hold, whatever was settled before" } },
  run({ args, options, home, report }) {
    using db = openDatabase(home, "write");
    const [winner, other] = [named(db, args[0]!), named(db, args[1]!)];
    if (winner.id === other.id) throw new UsageError("give two different learnings");
    const both = options.has("both");
    settlePair(db, winner, other, both);
    report(
      { holds: both ? [winner.id, other.id] : [winner.id] },
      both ? "Both hold." : `${winner.id} takes the place of ${brief(other)}`,
    );
  },
};
