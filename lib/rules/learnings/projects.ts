// What a user means by a project that they name.
import type { Database } from "../../store/database.ts";
import { placeAt } from "../../store/places.ts";
import { absentProject, allClones, joinScopes, type Project, projectAt, recordProject } from "../../store/projects.ts";
import type { Scope } from "../../store/scopes.ts";
import { realPath, stat } from "../../system/files.ts";
import { normalise, parent, resolve, slashed } from "../../system/paths.ts";
import { normaliseRemote, usualSpelling } from "../../system/remotes.ts";
import { recordHere } from "./find.ts";

/** The project of a folder, which may be gone, or of a remote. Throws if there is none. A change passes `recordProject`. */
export function projectNamed(db: Database, name: string, atFolder = projectAt): Project {
  const project = stat(name)?.isDirectory ? atFolder(db, placeAt(db, name)) : knownAs(db, name);
  if (!project) throw new Error(`no project is known at ${name}; \`holdfast project list\` shows them`);
  return project;
}

/** Makes the project of the working directory one with another. A remote need have no clone on this machine. */
export function linkProject(db: Database, name: string): Scope {
  return db.transaction(() => {
    const { scope } = recordHere(db);
    const isRemote = !stat(name)?.isDirectory && !knownAs(db, name) && /^[\w@.+-]{2,}[:/]./.test(name) &&
      !name.startsWith(".");
    return joinScopes(db, [
      scope,
      isRemote ? absentProject(db, "", remoteOf(name)) : projectNamed(db, name, recordProject).scope,
    ])!;
  });
}

function knownAs(db: Database, name: string): Project | undefined {
  const given = normalise(resolve(realPath("."), slashed(name)));
  const path = realPath(parent(given)) + given.slice(parent(given).length), clones = allClones(db).reverse();
  return clones.find((clone) => name && clone.path === path) ??
    clones.find(({ remotes }) => remotes.includes(remoteOf(name)) || remotes.includes(usualSpelling(remoteOf(name))));
}

function remoteOf(name: string): string {
  return name.includes(":") ? normaliseRemote(name) : name.toLowerCase();
}
