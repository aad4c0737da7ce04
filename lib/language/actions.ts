// Everyday names for commands and files. In a phrase, `~` stands for the endings of a word, as in push, pushes, pushing.

/** Something that is done with commands. */
export interface Action {
  name: string;
  /** The source of a regular expression for its verb. */
  verb?: string;
  /** And for its name after "run", "make" or "no". */
  noun?: string;
  /** Patterns, with commas between them. */
  commands: string;
  /** The names of other actions that asking for this one asks for too. */
  needs?: string[];
}

const JS = "npm|pnpm|yarn|bun";
const RUNNERS = `${JS}|make|just|task|rake|turbo|nx`;
const PACKAGES =
  "(?:new |extra |more |other |additional )?(?:npm |python )?(?:packages?|dependenc(?:y|ies)|deps?|libraries)";
const PR = "(?:draft )?(?:prs?|pull requests?|merge requests?)";
const ADD = `${JS}|pip|pipenv install *, uv|poetry|cargo|bundle add, uv pip install *, go get, composer require`;

/** Where one phrase starts another, the longer comes first. */
export const ACTIONS: Action[] = [
  {
    name: "force-push",
    verb: "force[- ]?push~|push~(?: with)? force",
    noun: "forced?[- ]?push~",
    commands: "git push --force|--force-with-lease|--force-if-includes|--mirror",
  },
  { name: "pushing tags", verb: "push~ (?:the |any )?tags?", commands: "git push --tags|--follow-tags" },
  { name: "git push", verb: "push~", noun: "push~", commands: "git push", needs: ["git commit"] },
  { name: "git commit --amend", verb: "amend~", noun: "amend~", commands: "git commit --amend", needs: ["git commit"] },
  { name: "git commit", verb: "commit~", noun: "(?:new |git )?commits?", commands: "git commit", needs: ["git add"] },
  { name: "git add", verb: "stage~", commands: "git add" },
  { name: "git rebase", verb: "rebase~", noun: "rebase~", commands: "git rebase, git pull --rebase" },
  { name: "merge", verb: "merge~", noun: "merge~(?! request)", commands: "git merge, gh pr merge, glab mr merge" },
  { name: "git stash", verb: "stash~", noun: "stash~", commands: "git stash" },
  { name: "git cherry-pick", verb: "cherry[- ]?pick~", commands: "git cherry-pick" },
  { name: "git reset --hard", verb: "hard[- ]reset~|reset~ hard", noun: "hard reset~", commands: "git reset --hard" },
  { name: "git pull", verb: "pull~(?! request)", commands: "git pull" },
  { name: "git tag", verb: "tag~(?: (?:a|the) release)?", noun: "(?:git|release) tags?", commands: "git tag" },
  {
    name: "rewriting history",
    verb: "rewrite~ (?:the )?(?:git )?history",
    commands: "git rebase|filter-branch|filter-repo, git commit --amend, git push --force|--force-with-lease",
  },
  {
    name: "skipping git hooks",
    verb: "(?:skip|bypass)~ (?:the |any )?(?:git |pre-commit |pre-push |commit )?hooks?",
    commands: "git --no-verify",
  },
  {
    name: "switching branch",
    verb: "(?:switch|change)~ (?:the )?branch~",
    commands: "git switch, git checkout -b|-B, git checkout main|master|develop",
  },
  { name: "deleting a branch", verb: "delete~ (?:the |a |any )?branch~", commands: "git branch|push --delete|-D" },
  {
    name: "new branch",
    verb: "(?:create|make)~ (?:a |any )?(?:new )?branch~",
    noun: "new branch~",
    commands: "git checkout -b|-B, git switch -c|--create, git branch *",
  },
  {
    name: "pull request",
    verb: `(?:open|create|raise|submit|file|make|send)~ (?:an? |the |any )?(?:new )?${PR}`,
    noun: PR,
    commands: "gh pr create, glab mr create",
    needs: ["git push", "git commit", "git add"],
  },
  {
    name: "publishing",
    verb: "publish~(?: (?:the|this|a) (?:package|crate|gem|release))?(?: to (?:npm|pypi|crates.io))?",
    commands: `${JS}|cargo|poetry|uv|deno|lerna publish, twine upload, gem push, gh release create`,
  },
  {
    name: "deploying",
    verb: "deploy~",
    noun: "deploy(?:ment)?s?",
    commands: `${RUNNERS} deploy|deploy:*|deploy-*, deploy|deploy.*, vercel --prod, gcloud app|run deploy, ` +
      "vercel|netlify|fly|flyctl|wrangler|firebase|cdk|sam|serverless|sls|kamal deploy",
  },
  {
    name: "global installs",
    verb: `install~ (?:anything |(?:any )?${PACKAGES} |things )?globally|install~ (?:any )?global ${PACKAGES}`,
    noun: "global install~",
    commands: `${JS} install --global, yarn global install|add`,
  },
  {
    name: "new dependencies",
    verb: `(?:add|introduce)~ (?:any |a )?${PACKAGES}|install~ (?:(?:any |a )?new ${PACKAGES}|anything new)`,
    noun: `(?=new|extra|more|additional)${PACKAGES}`,
    commands: ADD,
  },
  {
    name: "installing packages",
    verb: `install~(?: (?:any |the |a )?${PACKAGES})?`,
    noun: "install~",
    commands: `${JS}|pip|pipx|pipenv|poetry|bundle|gem|cargo|brew|apt|apt-get|conda install, uv pip install, ${ADD}`,
  },
  {
    name: "upgrading packages",
    verb: `(?:upgrade|update|bump)~ (?:any |the )?${PACKAGES}`,
    commands: `${JS}|cargo|poetry|bundle|composer update|upgrade, pip install -U|--upgrade, uv lock|sync --upgrade`,
  },
  {
    name: "end-to-end tests",
    noun: "(?:e2e|end-to-end)(?: tests?| suite)?",
    commands: `${RUNNERS} *e2e*, playwright test, cypress run`,
  },
  {
    name: "the tests",
    verb: "test(?:ing)?",
    noun: "(?:unit )?test(?:s| suite)",
    commands: `${RUNNERS} test|tests|test:*|test-*, cargo|go|deno|dotnet|mvn|gradle|mix|swift|flutter|rails test, ` +
      "pytest|jest|vitest|mocha|rspec|phpunit|tox|ctest|unittest|test.sh, cargo nextest, node --test, manage.py test",
  },
  {
    name: "the linter",
    verb: "lint(?:ing)?",
    noun: "lint(?:ers?|ing)?",
    commands: `${RUNNERS}|deno lint|lint:*|lint-*, eslint|flake8|pylint|rubocop|golangci-lint|shellcheck, ` +
      "ruff|biome check|lint, cargo clippy, go vet",
  },
  {
    name: "the type check",
    verb: "type[- ]?check(?:ing)?",
    noun: "type[- ]?check(?:ers?|s)?",
    commands: `${RUNNERS} typecheck|type-check|check-types, tsc|mypy|pyright, deno|cargo check`,
  },
  {
    name: "the formatter",
    noun: "formatters?",
    commands: `${RUNNERS}|cargo|go|deno|ruff|biome format|fmt|format:*, prettier|black|gofmt|rustfmt`,
  },
  {
    name: "the build",
    verb: "build(?:ing)?",
    noun: "builds?",
    commands: `${RUNNERS} build|build:*, cargo|go|dotnet|gradle|next|vite|swift build, mvn package`,
  },
  {
    name: "the dev server",
    noun: "(?:dev(?:elopment)? )?servers?",
    commands: `${RUNNERS} dev|start|serve, next|vite dev, rails server|s, manage.py runserver, flask run, uvicorn`,
  },
  {
    name: "running migrations",
    noun: "(?:db |database )?migrations?",
    commands:
      `${RUNNERS}|rails|manage.py|knex|flyway|artisan migrate|migrate:*|db:migrate, alembic upgrade|downgrade, ` +
      "prisma migrate dev|deploy|reset, drizzle-kit migrate|push, diesel migration run, sqlx migrate run",
  },
  {
    name: "deleting files",
    verb: "delete~ (?:anything|(?:any )?files?)",
    commands: "rm|unlink|rimraf, git rm|clean, find -delete",
  },
  {
    name: "git",
    verb: "touch~ git|git op(?:eration)?s",
    commands: "git add|commit|push|pull|merge|rebase|reset|checkout|switch|stash",
  },
];

/** Files and folders that people name without a slash or an extension, by the source of a regular expression. */
export const PLACES: [phrase: string, glob: string][] = [
  ["lock ?files?", "{*.lock,*.lockb,*-lock.json,*-lock.yaml,go.sum}"],
  ["readme", "README*"],
  ["change ?log", "CHANGELOG*"],
  ["(?:ci|github) (?:config(?:uration)?|workflows?|actions)|workflow files?", "{.github/workflows,.gitlab-ci.yml}"],
  ["tests|test files?", "{test,tests,__tests__,*.test.*,*.spec.*,*_test.*,test_*.py}"],
  ["snapshots?", "{__snapshots__,snapshots,*.snap}"],
  ["generated (?:code|files?)", "{generated,__generated__,*.generated.*,*.gen.*}"],
  ["vendor(?:ed)?(?: code| files?)?", "vendor"],
  ["migrations?(?: files?)?", "migrations"],
  ["env files?", "{.env,.env.local,.env.production}"],
  ["fixtures", "fixtures"],
  ["docs", "docs"],
  ["dist", "dist"],
  ["node_modules", "node_modules"],
  ["makefile", "Makefile"],
  ["dockerfile", "Dockerfile"],
  ["license", "LICENSE*"],
];
