// What a request of the page's works on, and the two kinds of request.
import * as z from "zod";
import { followHere } from "../cli/following.ts";
import { loadConfig } from "../config/load.ts";
import type { Config } from "../config/settings.ts";
import { here, recordHere } from "../rules/learnings/find.ts";
import { Session } from "../session/session.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { isOff } from "../store/pauses.ts";
import { placeOfClone } from "../store/places.ts";
import { allClones, type Project } from "../store/projects.ts";
import { stat } from "../system/files.ts";
import type { Environment } from "../system/paths.ts";
import type { Place } from "../system/project.ts";
import type { Undoing, Work } from "./undo.ts";

/** What lasts for as long as the server runs. */
export interface Server {
  home: string;
  env: Environment;
  undoing: Undoing;
  /** Runs some work once all that came before it has ended. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result>;
}

/** What a request works on. A view's database is read-only. */
export interface Serving extends Server {
  db: Database;
  config: Config;
  project: Project;
  place: Place;
  /** Whether holdfast is off in the project. */
  off: boolean;
}

/** A request. Every one takes `project`: the path of a known clone, or nothing for the working directory's. */
export interface Endpoint<Input = unknown, Output = unknown> {
  input: z.ZodType<Input>;
  run(server: Server, input: Input & { project?: string }): Promise<Output>;
}

/** What an action answers: a sentence for the user, and the token that undoes it, if it can be undone. */
export interface Done {
  said: string;
  undo?: string | undefined;
}

/** How many items of a list a view is asked for. */
export const LIMIT: z.ZodNumber = z.number().int().min(1).max(5_000);

type Handler<Shape extends z.ZodRawShape, Output> = (
  serving: Serving,
  input: z.infer<z.ZodObject<Shape>>,
) => Output | Promise<Output>;

/** Declares a request by the fields of its input. It gets the store with the access that it asks for. */
export function endpoint<Shape extends z.ZodRawShape, Output>(
  access: "read" | "write",
  shape: Shape,
  handle: Handler<Shape, Output>,
): Endpoint<z.infer<z.ZodObject<Shape>>, Output> {
  return {
    input: z.object(shape).extend({ project: z.string().optional() }) as never,
    run: (server, input) =>
      server.inTurn(async () => {
        const { home } = server, { config } = await loadConfig(home);
        for (const folder of foldersOf(home, input)) await followHere(home, folder);
        // Opened for each request, since a server outlives upgrades and recoveries.
        using db = openDatabase(home, access);
        if (access === "write") recordHere(db);
        const project = projectOf(db, input.project), place = placeOfClone(db, project.path);
        return await handle({ ...server, db, config, project, place, off: isOff(db, project.path) }, input);
      }),
  };
}

/** Declares a request that only reads, once the learnings are up to date with their files. */
export function view<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  read: Handler<Shape, Output>,
): Endpoint<z.infer<z.ZodObject<Shape>>, Output> {
  return endpoint("read", shape, read);
}

/** Declares a change. `prepare` does what takes time, and returns the work itself, which is all that Undo takes back. */
export function action<Shape extends z.ZodRawShape>(
  shape: Shape,
  prepare: Handler<Shape, Work>,
): Endpoint<z.infer<z.ZodObject<Shape>>, Done> {
  return endpoint(
    "write",
    shape,
    async (serving, input) => serving.undoing.perform(serving.db, await prepare(serving, input)),
  );
}

/** The working trees whose imported files a request goes by: its project's, and that of any session that it names. */
function foldersOf(home: string, { project, session }: { project?: string; session?: unknown }): string[] {
  using db = openDatabase(home, "read");
  const own = typeof session === "string" ? new Session(db, session).about.root : "";
  return [...new Set([placeOfClone(db, projectOf(db, project).path).root, own])].filter((root) => root && stat(root));
}

function projectOf(db: Database, path: string | undefined): Project {
  const current = here(db);
  const project = !path || path === current.path ? current : allClones(db).findLast((clone) => clone.path === path);
  if (!project) throw new Error(`no project is known at ${path}`);
  return project;
}
