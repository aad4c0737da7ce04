// Everyday names for commands and files.
import type { Phrases } from "./scanner.ts";

/** Something that is done with commands. */
export interface NamedAction {
  name: string;
  verb?: Phrases;
  /** What it is called after "run" or "no". */
  noun?: Phrases;
  /** Patterns, with commas between them. Without any, the name is the command. */
  commands?: string;
  /** How it is done by an edit: the files, and a regular expression for the line that is added. */
  lines?: [glob: string, adds: string][];
  /** The names of other actions that asking for this one asks for too. */
  needs?: string[];
  /** It is a part of everyday work, so asking for it is no consent to a command that the user has ruled out. */
  isRoutine?: boolean;
}

const JS = "npm|pnpm|yarn|bun";
/** The programs that run a project's scripts and tasks. */
export const RUNNERS = `${JS}|make|just|task|rake|turbo|nx`;
const PACKAGES = "npm|python? package~|dependency|dependencies|deps|libraries";
const ADD = `${JS}|pip|pipenv install *, uv|poetry|cargo|bundle add, uv pip install *, go get, composer require`;
/** A dependency as Python's lists, Poetry and Cargo, Go and Bundler write it. The group is its name. */
const MANIFEST_LINES = [
  /"(?<python>[\w.-]+)(?:\[[\w,]+\])? ?[<>=~]=/,
  // A key that ends like "version", "edition" or "resolver" is a setting.
  /^(?<toml>[\w-]*(?:[^\Wnr]|[^o]n|[^i]on|[^e]r|[^v]er)) *= *(?:"[~^]?\d[\d.]*"|"\*"|\{.*\b(?:version|git) *=)/,
  /(?<go>[\w.-]+\.[a-z]+\/\S+) v\d/,
  /^\s*gem ["'](?<ruby>[\w-]+)/,
];
/** Any name with a version, but for "version", "node" and "npm". RE2 has no shorter way to leave those out. */
const PACKAGE_LINE =
  /"(?<name>(?:[^"nv]|n[^op]|no[^d]|np[^m]|(?:node|npm)[^"]|v[^e]|ve[^r]|ver[^s])[^"]*)": *"(?:[~^]\d|\d+\.\d|latest"|\*")/;
const FORCE = "force-push~, force|forced push~";
const FORCE_PUSH = "git push --force|--force-with-lease|--force-if-includes|--mirror";

/** Where one name starts another, the longer comes first. */
export const NAMED_ACTIONS: NamedAction[] = [
  { name: "force-push", verb: FORCE, noun: FORCE, commands: FORCE_PUSH },
  { name: "git push", verb: "push~", noun: "push~", needs: ["git commit"] },
  { name: "git commit --amend", verb: "amend~", noun: "amend~", needs: ["git commit"] },
  { name: "git commit", verb: "commit~, auto-commit~", noun: "new|git? commit~", needs: ["git add"] },
  { name: "git add", verb: "stage~" },
  { name: "git rebase", verb: "rebase~", noun: "rebase~", commands: "git rebase, git pull --rebase" },
  { name: "merge", verb: "merge~", noun: "merge~", commands: "git merge, gh pr merge, glab mr merge" },
  { name: "git stash", verb: "stash~", noun: "stash~" },
  { name: "git reset --hard", verb: "hard-reset~, hard reset~", noun: "hard reset~" },
  {
    name: "rewriting history",
    verb: "rewrite~ the? git? history",
    commands: `git rebase|filter-branch|filter-repo, git commit --amend, ${FORCE_PUSH}`,
  },
  { name: "skipping git hooks", verb: "skip~|bypass~ the? git|pre-commit|commit? hook~", commands: "git --no-verify" },
  {
    name: "switching branch",
    verb: "switch~|change~ the? branch~",
    commands: "git switch, git checkout -b|-B, git checkout main|master|develop",
  },
  {
    name: "new branch",
    verb: "create~|make~ a|any? new? branch~",
    noun: "new branch~",
    commands: "git checkout -b|-B, git switch -c|--create, git branch *",
  },
  {
    name: "pull request",
    verb: "open~|create~|raise~|submit~ a|the|any? draft? pr~, open~|create~|raise~|submit~ a|the|any? pull request~",
    noun: "pr~, pull request~",
    commands: "gh pr create, glab mr create",
    needs: ["git push", "git commit", "git add"],
  },
  { name: "holdfast off", verb: "turn|switch holdfast off, turn|switch off holdfast, disable holdfast" },
  { name: "git pull", verb: "pull~" },
  {
    name: "publishing",
    verb: "publish~, publish~ the|this? package|crate|release? to npm|pypi|crates.io",
    commands: `${JS}|cargo|poetry|uv|deno|lerna publish, twine upload, gem push, gh release create`,
  },
  {
    name: "deploying",
    verb: "deploy~",
    noun: "deploy~, deployment~",
    commands: `${RUNNERS} deploy|deploy:*|deploy-*, deploy|deploy.*, vercel --prod, gcloud app|run deploy, ` +
      "vercel|netlify|fly|flyctl|wrangler|firebase|cdk|sam|serverless|sls|kamal deploy",
  },
  {
    name: "new dependencies",
    isRoutine: true,
    verb: `add~|introduce~ any|a? new|more? ${PACKAGES}, install~ any|a? new ${PACKAGES}, install~ anything new`,
    noun: `new|extra|additional ${PACKAGES}`,
    commands: ADD,
    lines: [
      ["package.json", PACKAGE_LINE.source],
      ["requirements*.txt", /^(?<name>[A-Za-z][\w.-]*)/.source],
      ["{pyproject.toml,Cargo.toml,go.mod,Gemfile}", MANIFEST_LINES.map(({ source }) => source).join("|")],
    ],
  },
  {
    name: "installing packages",
    isRoutine: true,
    verb: `install~, install~ any|the|a? ${PACKAGES}`,
    commands:
      `${JS}|pip|pipx|pipenv|poetry|bundle|gem|cargo|brew|apt|apt-get|conda install, ${JS} ci, uv pip install, ${ADD}`,
  },
  {
    name: "end-to-end tests",
    isRoutine: true,
    noun: "e2e|end-to-end test~|suite?",
    commands: `${RUNNERS} *e2e*, playwright test, cypress run`,
  },
  {
    name: "the tests",
    isRoutine: true,
    noun: "unit? test~ suite?",
    commands: `${RUNNERS} test|tests|test:*|test-*, cargo|go|deno|dotnet|mvn|gradle|mix|swift|flutter|rails test, ` +
      "pytest|jest|vitest|mocha|rspec|phpunit|tox|ctest|unittest|test.sh, cargo nextest, node --test, manage.py test",
  },
  {
    name: "the linter",
    isRoutine: true,
    noun: "lint~, linter~",
    commands: `${RUNNERS}|deno lint|lint:*|lint-*, eslint|flake8|pylint|rubocop|golangci-lint|shellcheck, ` +
      "ruff|biome check|lint, cargo clippy, go vet",
  },
  {
    name: "the type check",
    isRoutine: true,
    noun: "typecheck~|type-check~|typechecker, type check~|checker",
    commands: `${RUNNERS} typecheck|type-check|check-types, tsc|mypy|pyright, deno|cargo check`,
  },
  {
    name: "the build",
    isRoutine: true,
    verb: "build~",
    noun: "build~",
    commands: `${RUNNERS} build|build:*, cargo|go|dotnet|gradle|next|vite|swift build, mvn package`,
  },
  {
    name: "the dev server",
    isRoutine: true,
    noun: "dev|development? server~",
    commands: `${RUNNERS} dev|start|serve, next|vite dev, rails server|s, manage.py runserver, flask run, uvicorn`,
  },
  {
    name: "running migrations",
    noun: "db|database? migration~",
    commands: `${RUNNERS}|rails|manage.py|knex|flyway|artisan migrate|migrate:*|db:migrate, ` +
      "alembic upgrade|downgrade, prisma migrate dev|deploy|reset, drizzle-kit migrate|push",
  },
  {
    name: "deleting files",
    verb: "delete~ anything, delete~ any? file~",
    commands: "rm|unlink, git rm|clean, find -delete",
  },
];

/** Files that people name without a slash or an extension, with their globs. */
export const PLACES: [name: Phrases, glob: string][] = [
  ["lockfile~, lock file~", "{*.lock,*.lockb,*-lock.json,*-lock.yaml,go.sum}"],
  ["readme", "README*"],
  ["markdown|md file~|doc~", "*.md"],
  ["changelog", "CHANGELOG*"],
  ["license", "LICENSE*"],
  ["ci|github config|configuration|workflow~|actions", "{.github/workflows,.gitlab-ci.yml}"],
  ["tests, test file~", "{test,tests,__tests__,*.test.*,*.spec.*,*_test.*,test_*.py}"],
  ["generated code|file~", "{generated,__generated__,*.generated.*,*.gen.*}"],
  ["vendored code|file~", "vendor"],
  ["migration file~", "migrations"],
];

/** Words that are taken as a folder's name even with no slash. */
export const FOLDERS: Phrases = "src, lib, docs, dist, vendor, migrations, fixtures, infra, node_modules";
