import * as z from "zod";
import { here } from "../rules/learnings/find.ts";
import type { Database } from "../store/database.ts";
import { allClones, type Project } from "../store/projects.ts";
import type { Environment } from "../system/paths.ts";

/** What a request works on. A view's database is read-only. */
export interface Serving {
  db: Database;
  home: string;
  env: Environment;
}

/** A request's `Serving`, with the project that it is about. */
export type InProject = Serving & { project: Project };

/** A view or an action. Every one takes `project`: the path of a known clone, or nothing for the working directory's. */
export interface Endpoint<Input = unknown, Output = unknown> {
  input: z.ZodType<Input>;
  run(serving: Serving, input: Input): Output;
}

/** Declares an endpoint by the fields of its input. */
export function endpoint<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: (serving: InProject, input: z.infer<z.ZodObject<Shape>>) => Output,
): Endpoint<z.infer<z.ZodObject<Shape>>, Output> {
  return {
    input: z.object(shape).extend({ project: z.string().optional() }) as never,
    run: (serving, input) =>
      run({ ...serving, project: projectOf(serving.db, (input as { project?: string }).project) }, input),
  };
}

function projectOf(db: Database, path: string | undefined): Project {
  const current = here(db);
  const project = !path || path === current.path ? current : allClones(db).findLast((clone) => clone.path === path);
  if (!project) throw new Error(`no project is known at ${path}`);
  return project;
}
