import { stat } from "../system/files.ts";
import { type Identity, UNBORN } from "../system/project.ts";
import type { Database } from "./database.ts";
import { projectScope, type Scope } from "./scopes.ts";

/** A project that the store knows. */
export interface Project extends Identity {
  scope: Scope;
}

interface Row extends Identity {
  n: number;
  /** 0 once another repository has taken its path. */
  present: number;
}

/** The project at a place: the one known there, else one that moved there, else a new one. */
export function projectAt(db: Database, place: Identity): Project {
  const { path, inode, lineage, remote } = place;
  const settled = (row: Row) => row.path === path && row.inode === inode && row.lineage === lineage;
  const known = () => db.all<Row>("SELECT * FROM projects WHERE path = ? AND present", path)[0];
  const usual = known();
  if (usual && settled(usual) && usual.remote === remote) return { ...place, scope: projectScope(usual.n) };
  return db.transaction(() => {
    const here = known();
    const row = here && !isAnother(here, place) ? here : movedTo(db, place);
    if (here && here !== row) db.run("UPDATE projects SET present = 0 WHERE n = ?", here.n);
    const n = db.run(
      "REPLACE INTO projects (n, path, inode, lineage, remote) VALUES (?, ?, ?, ?, ?)",
      ...[row?.n ?? null, path, inode, lineage, remote],
    );
    return { ...place, scope: projectScope(row?.n ?? n) };
  });
}

/** The project for an exported path that isn't on this machine. A clone of its remote will take it over. */
export function absentProject(db: Database, path: string, remote: string): Scope {
  const n = db.value<number>(
    "SELECT n FROM projects WHERE path = ?1 OR (remote = ?2 AND remote != '') ORDER BY path = ?1 DESC, present DESC",
    ...[path, remote],
  );
  return projectScope(n ?? db.run("INSERT INTO projects VALUES (NULL, ?, '', '', ?, 1)", path, remote));
}

/** Every project, by scope. */
export function allProjects(db: Database): Map<Scope, Project> {
  const rows = db.all<Row>("SELECT * FROM projects");
  return new Map(rows.map((row) => [projectScope(row.n), { ...row, scope: projectScope(row.n) }]));
}

/** What takes a repository's path must not inherit from it. A plain folder is known by its path alone. */
function isAnother(row: Identity, place: Identity): boolean {
  return row.lineage !== "" && row.inode !== "" && likeness(row, place) === 0;
}

/** A copy or a second clone is a project of its own, so anything less than the same folder needs the old one gone. */
function movedTo(db: Database, place: Identity): Row | undefined {
  return db.all<Row>("SELECT * FROM projects ORDER BY n DESC")
    .filter((row) => likeness(row, place) > 0)
    .filter((row) => likeness(row, place) === SAME_FOLDER || !row.present || !stat(row.path))
    .sort((a, b) => likeness(b, place) - likeness(a, place))[0];
}

const SAME_FOLDER = 3;

/** How sure it is that two identities are one project: the same folder, the same history, the same remote. */
function likeness(a: Identity, b: Identity): number {
  if (a.inode && a.inode === b.inode) return SAME_FOLDER;
  if (a.lineage && a.lineage !== UNBORN && a.lineage === b.lineage) return 2;
  return a.remote && a.remote === b.remote ? 1 : 0;
}
