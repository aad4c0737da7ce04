import * as z from "zod";
import { messageOf } from "../../errors.ts";
import { cliOf } from "../../hosts/find.ts";
import type { Host } from "../../hosts/host.ts";
import { type ModelCall, NoRoute } from "../../hosts/model_command.ts";
import { LIMITS } from "../../limits.ts";
import { parent } from "../../system/paths.ts";
import { run } from "../../system/process.ts";
import { NESTED } from "../../system/self.ts";
import type { Json } from "../../text/json.ts";
import { redact } from "../../text/redact.ts";
import { clip, oneLine } from "../../text/strings.ts";
import type { JobContext } from "../jobs.ts";
import { charge, overBudget, type Purpose, recordOutcome } from "./budget.ts";
import type { Destination } from "./connect.ts";
import { makePrivateFolder, remove, writeAtomically } from "../../system/files.ts";

/** Asks a model once and returns its validated answer, or throws. */
export type Model = <Answer>(
  purpose: Purpose,
  rules: string,
  input: string,
  shape: z.ZodType<Answer>,
) => Promise<Answer>;

/** A call that was not made, because calls are off or today's are used up. */
export class OverBudget extends Error {
  /** `isReserve`: what is left is kept for messages that may hold a rule. */
  constructor(message: string, readonly isReserve: boolean) {
    super(message);
  }
}

const CHARS_PER_TOKEN = 3.5;

/** A rough count of the tokens that a host sends for a prompt of this size, with the answer's schema. */
export function estimateTokens(host: Host, promptChars: number, shape: z.ZodType): number {
  const chars = promptChars + JSON.stringify(schemaOf(shape)).length + (host.model?.overheadChars ?? 0);
  return Math.ceil(chars / CHARS_PER_TOKEN);
}

/** The model at a destination, which is looked for only when there is a question. Use it under the worker's lock. */
export function modelOf({ host, db, config, env, home }: JobContext, destination: () => Destination): Model {
  return async (purpose, rules, input, shape) => {
    const chars = rules.length + input.length;
    if (chars > LIMITS.modelPromptChars) throw new Error(`a prompt of ${chars} characters is over the limit`);
    const schema = schemaOf(shape);
    const estimate = estimateTokens(host, chars, shape);
    const refusal = overBudget(db, config, purpose, estimate, Date.now());
    if (refusal) throw new OverBudget(refusal, !overBudget(db, config, "message", estimate, Date.now()));
    // Always the same folder, because hosts keep a record for each one that they run in.
    const scratch = `${home}/holdfast-scratch`;
    const call = destination().call({ rules, input, schema, model: config[`model.name.${host.name}`] ?? "", scratch });
    const program = cliOf(host, env);
    try {
      if (!program) throw new Error(`\`${host.name}\` is not on PATH`);
      using _scratch = furnish(scratch, call);
      // Charged first, so that a call that hangs or is killed still counts.
      charge(db, 1, estimate, Date.now());
      const ran = await run(program, call.args, {
        cwd: scratch,
        env: { ...call.env, PWD: scratch, [NESTED]: "1" },
        input: call.input,
        timeoutMs: config["model.timeoutSeconds"] * 1_000,
      });
      const { answer, complaint, tokens } = call.read(ran.text);
      const answered = Math.ceil(JSON.stringify(answer ?? "").length / CHARS_PER_TOKEN);
      charge(db, 0, tokens > 0 ? tokens - estimate : answered, Date.now());
      if (ran.code !== 0 || answer === undefined) {
        throw new Error(`${host.name} gave no answer (exit ${ran.code}): ${complaint || ran.stderr || ran.text}`);
      }
      // A key that is null is one that the model had no use for.
      const checked = shape.safeParse(JSON.parse(JSON.stringify(answer, (_, value) => value ?? undefined)));
      if (!checked.success) {
        throw new Error(`${host.name}'s answer has the wrong shape: ${z.prettifyError(checked.error)}`);
      }
      recordOutcome(db, host.name, undefined, Date.now());
      return checked.data;
    } catch (error) {
      if (error instanceof NoRoute) throw error;
      const message = clip(oneLine(redact(messageOf(error))), 300);
      recordOutcome(db, host.name, message, Date.now());
      throw new Error(message);
    }
  };
}

/** The schema that a model is given. A key that has a default may be left out. */
function schemaOf(shape: z.ZodType): Json {
  const { $schema: _, ...schema } = z.toJSONSchema(shape, {
    io: "input",
    override: ({ jsonSchema }) => delete jsonSchema.default,
  });
  return schema;
}

/** Lays out a call's folder, and removes it afterwards. A login is linked and never copied. */
function furnish(folder: string, { files = {}, links = {} }: ModelCall): Disposable {
  remove(folder);
  makePrivateFolder(folder);
  for (const [name, text] of Object.entries(files)) writeAtomically(`${folder}/${name}`, text);
  const made = Object.entries(links).map(([name, target]) => {
    const link = `${folder}/${name}`;
    makePrivateFolder(parent(link));
    // Symbolic links take a privilege on Windows.
    (Deno.build.os === "windows" ? Deno.linkSync : Deno.symlinkSync)(target, link);
    return { link, target };
  });
  return {
    [Symbol.dispose]() {
      for (const { link, target } of made) keepRefreshed(link, target);
      remove(folder);
    },
  };
}

/** A host that renews a token by replacing the file has spent the old one: without this the user is logged out. */
function keepRefreshed(link: string, target: string): void {
  try {
    const { isSymlink, mtime } = Deno.lstatSync(link);
    if (!isSymlink && mtime! > Deno.statSync(target).mtime!) writeAtomically(target, Deno.readTextFileSync(link));
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}
