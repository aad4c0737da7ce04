import type { Database } from "../database.ts";
import { BOUNDARIES } from "./boundaries.ts";
import { CLONES } from "./clones.ts";
import { FIRST } from "./first.ts";
import { GUARDS } from "./guards.ts";
import { LEARNING_REACH } from "./learning_reach.ts";
import { oldShapes } from "./old_shapes.ts";
import { PARTING } from "./parting.ts";
import { POOLS } from "./pools.ts";
import { ROUTES } from "./routes.ts";
import { SOURCES } from "./sources.ts";
import { SESSION_TABLES } from "./session_tables.ts";
import { STOPS } from "./stops.ts";
import { verdicts } from "./verdicts.ts";
import { WRITING_ORDER } from "./writing_order.ts";

/**
 * The schema, as numbered steps: a database's `user_version` is how many it has had. Append, never edit a released
 * step, and add a fixture of each released version to tests/fixtures/stores. A change to `terms()` needs a step that
 * rebuilds the index.
 */
export const MIGRATIONS: (string | ((db: Database) => void))[] = [
  FIRST,
  LEARNING_REACH,
  GUARDS,
  SOURCES,
  CLONES,
  POOLS,
  SESSION_TABLES,
  WRITING_ORDER,
  STOPS,
  ROUTES,
  BOUNDARIES,
  PARTING,
  verdicts,
  oldShapes,
];
