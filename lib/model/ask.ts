import * as z from "zod";
import type { Config } from "../config/settings.ts";
import { messageOf } from "../errors.ts";
import { programOf } from "../hosts/find.ts";
import type { Host } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import type { Database } from "../store/database.ts";
import { makePrivateFolder, remove, writeAtomically } from "../system/files.ts";
import type { Environment } from "../system/paths.ts";
import { run } from "../system/process.ts";
import { NESTED } from "../system/self.ts";
import { redact } from "../text/redact.ts";
import { clip, oneLine } from "../text/strings.ts";
import { charge, overBudget, recordOutcome } from "./budget.ts";

/** Asks a model once and returns its validated answer, or throws. */
export type Model = <Answer>(rules: string, input: string, shape: z.ZodType<Answer>) => Promise<Answer>;

/** A call that was not made, because calls are off or today's are used up. */
export class OverBudget extends Error {}

/** A rough count, on the high side for English, of a call's tokens with its answer. */
export function estimateTokens(promptChars: number): number {
  return Math.ceil(promptChars / 3) + 1_000;
}

/** The model behind a host's own CLI and the user's login there. Use it under the worker's lock only. */
export function modelOf(host: Host, db: Database, config: Config, env: Environment, home: string): Model {
  return async (rules, input, shape) => {
    const chars = rules.length + input.length;
    if (chars > LIMITS.modelPromptChars) throw new Error(`a prompt of ${chars} characters is over the limit`);
    const estimate = estimateTokens(chars);
    const refusal = overBudget(db, config, estimate, Date.now());
    if (refusal) throw new OverBudget(refusal);
    const { $schema: _, ...schema } = z.toJSONSchema(shape);
    const call = host.modelCall({ rules, input, schema, model: config[`model.name.${host.name}`] ?? "" });
    // Always the same folder, because hosts keep a record for each one that they run in.
    const cwd = `${home}/holdfast-scratch`;
    const options = { cwd, env: { ...call.env, [NESTED]: "1" }, timeoutMs: config["model.timeoutSeconds"] * 1_000 };
    const program = programOf(host, env);
    try {
      if (!program) throw new Error(`\`${host.name}\` is not on PATH`);
      remove(cwd);
      makePrivateFolder(cwd);
      for (const [name, text] of Object.entries(call.files ?? {})) writeAtomically(`${cwd}/${name}`, text);
      // Charged first, so that a call that hangs or is killed still counts.
      charge(db, 1, estimate, Date.now());
      const ran = await run(program, call.args, { ...options, input: call.input });
      const { answer, complaint, tokens } = call.read(ran.text);
      if (tokens > 0) charge(db, 0, tokens - estimate, Date.now());
      if (ran.code !== 0 || answer === undefined) {
        throw new Error(`${host.name} gave no answer (exit ${ran.code}): ${complaint || ran.stderr || ran.text}`);
      }
      const checked = shape.safeParse(answer);
      if (!checked.success) {
        throw new Error(`${host.name}'s answer has the wrong shape: ${z.prettifyError(checked.error)}`);
      }
      recordOutcome(db, host.name, undefined, Date.now());
      return checked.data;
    } catch (error) {
      const message = clip(oneLine(redact(messageOf(error))), 300);
      recordOutcome(db, host.name, message, Date.now());
      throw new Error(message);
    } finally {
      if (program && call.tidy) await run(program, call.tidy, { ...options, timeoutMs: 20_000 }).catch(() => {});
      remove(cwd);
    }
  };
}
