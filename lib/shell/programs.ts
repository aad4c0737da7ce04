// What is known of common programs' command lines. One that isn't listed is read by the usual conventions.

/** A table from lines of `key, other key: word word`. */
function table(lines: string): Map<string, string[]> {
  return new Map(
    lines.trim().split("\n").flatMap((line) => {
      const [keys, words = ""] = line.trim().split(/: ?/);
      return keys!.split(", ").map((key) => [key, words.split(" ")] as const);
    }),
  );
}

/** Commands that run the rest of their line, with how many operands of their own come first, or `--` if that does. */
export const WRAPPERS: Map<string, string[]> = table(`
  sudo, doas, env, command, builtin, exec, nohup, nice, ionice, time, stdbuf, setsid, caffeinate, watch, xargs: 0
  npx, bunx, pnpx, uvx, corepack, cross-env, dotenv, xvfb-run, npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx: 0
  bun x, uv run, poetry run, pipenv run, pdm run, pipx run, conda run, bundle exec, asdf exec: 0
  timeout, gtimeout, flock, direnv exec: 1
  mise exec, mise x, op run, doppler run, aws-vault exec: --`);

/** Programs whose names, in a sentence, can only mean the program. */
export const TOOLS: ReadonlySet<string> = new Set(
  `git gh glab hg svn npm npx pnpm yarn bun bunx deno tsc tsx ts-node jest vitest mocha playwright cypress eslint prettier
  biome webpack vite prisma drizzle-kit nx lerna pip pip3 pipx uv uvx pipenv conda mamba python3 python2 pytest unittest tox
  ruff flake8 pylint mypy pyright isort alembic rustup rustc rustfmt gofmt golangci-lint mvn gradle gradlew sbt dotnet cmake
  bazel gcc clang xcodebuild rspec rubocop phpunit docker docker-compose podman kubectl terraform tofu terragrunt pulumi
  ansible ansible-playbook aws gcloud gsutil az cdk vercel netlify flyctl heroku wrangler firebase supabase psql mysql
  sqlite3 mongosh redis-cli dropdb sudo rm rmdir mv cp chmod chown dd pkill killall systemctl reboot ssh scp rsync curl wget
  grep egrep rg ripgrep ack ag fd sed awk perl jq ls apt apt-get dnf yum brew vim nano holdfast`.split(/\s+/),
);

/** Programs whose names are also words, or names in code. They count beside a subcommand or another program. */
export const WORDLIKE: ReadonlySet<string> = new Set(
  `make just task go cargo poetry black node python ruby php java rails rake bundle gem composer mix swift flutter helm fly
  turbo next find cat kill head tail echo bash sh`.split(/\s+/),
);

/** Usual subcommands, which show that the words after a program's name in a sentence are a command. */
export const SUBCOMMANDS: ReadonlySet<string> = new Set(
  `add amend apply audit branch build check checkout cherry-pick ci clean clippy commit compose db delete deploy destroy
  dev down drop exec fetch fmt format get init install lint merge migrate pr prune publish pull push rebase release remove
  reset restart restore revert rm rollout run s3 start stash stop switch sync system tag test uninstall up update upgrade
  vet volume worktree`.split(/\s+/),
);

/** Shells, which take a script after `-c` or on standard input. */
export const SHELLS: string[] = ["sh", "bash", "zsh", "dash", "ksh"];

/** The options that take a value, of a program or of one subcommand. All the others of a listed one take none. */
export const VALUED: Map<string, string[]> = table(`
  git: -C -c --git-dir --work-tree --namespace
  git commit, git tag, git merge, git stash: -m -F -C --message --file --author --date --fixup
  git push: -o --push-option --repo
  git checkout, git switch: -b -B -c -C
  git restore: -s --source
  sudo, doas: -u -g -C -D -h -p -U --user --group
  sh, bash, zsh, dash, ksh: -o -O --rcfile
  mise: -C -E -j --cd --env --jobs
  env: -u -C --unset --chdir
  nice, ionice: -n -c
  watch, conda run: -n
  xargs: -I -n -P -L -d -s -a -E
  timeout, gtimeout, flock: -s -k -w --signal --kill-after
  npx, npm exec, dotenv: -p -e -w --package --workspace
  uv run, uvx: -p --with --python --project --directory --extra --group --from --env-file --package
  npm: -w -C --prefix --workspace --registry --tag
  pnpm, yarn, bun: -F -C --filter --dir --cwd
  pip: -r -c -e -i --requirement --editable --index-url
  make: -C -f --directory --file
  sed: -e -f --expression --file
  perl, ruby: -e -E -I -M
  awk, gawk: -i -f -v -F
  cp, mv, ln, install: -t -m -o -g --target-directory
  touch, truncate, mkdir: -r -s -d -t -m
  rsync: -e --exclude --include
  patch: -i -p -d
  curl, sort: -o --output
  holdfast add: --when --kind --path --until --replaces
  wget: -O -P
  tar: -C -f --directory
  unzip: -d
  rm, rmdir, tee, chmod, chown:`);

/** The options that name a file from which a command takes its input. With `operands`, those do. */
export const INPUT_FILES: Map<string, string[]> = table(`
  git commit, git tag, git merge: -F --file
  git apply: operands
  gh pr, gh issue, gh release: -F --body-file --notes-file
  psql: -f --file
  patch: -i --input`);

/** Other spellings, as `spelling=usual`, of a program's subcommands and options. Those under `*` are of programs. */
export const SPELLINGS: Map<string, string[]> = table(`
  *: gsed=sed gmake=make py.test=pytest gradlew=gradle mvnw=mvn Remove-Item=rm Move-Item=mv Copy-Item=cp
  npm, pnpm, yarn, bun: i=install add=install t=test rm=uninstall remove=uninstall un=uninstall up=update
  npm install, pnpm install, yarn install, bun install: -g=--global -D=--save-dev -f=--force
  git: stage=add
  git push: -f=--force -n=--dry-run -d=--delete -u=--set-upstream
  git commit: -n=--no-verify -a=--all -m=--message
  git add: -A=--all -f=--force -n=--dry-run
  git clean, git rm: -f=--force -n=--dry-run
  git branch, git tag: -d=--delete -f=--force -l=--list
  git rebase: -i=--interactive
  git restore: -S=--staged -W=--worktree
  rm, cp: -r=--recursive -R=--recursive -f=--force
  make, rsync: -n=--dry-run --just-print=--dry-run
  sed, perl, ruby: -i=--in-place
  prettier, gofmt, goimports, shfmt: -w=--write
  docker: -v=--volumes -a=--all
  kubectl, helm: -n=--namespace
  jest, vitest: -u=--update --updateSnapshot=--update`);

/** Programs that run a project's scripts, for which `run test` is `test`. */
export const SCRIPT_RUNNERS: string[] = ["npm", "pnpm", "yarn", "bun"];

/** Programs whose operands are all tasks, in any order. */
export const TASK_RUNNERS: string[] = ["make", "just", "task", "rake", "gradle", "mvn", "turbo", "nx"];

/** Options and subcommands with which a command only looks, or undoes itself. Those under `*` are of every program. */
export const HARMLESS: Map<string, string[]> = table(`
  *: --help --version --dry-run --dryrun
  git stash: list show
  git tag: --list --contains --points-at -n
  git branch: --list --show-current --contains --merged --no-merged -a -r -v
  git merge, git rebase, git cherry-pick, git revert: --abort --quit
  pytest: --collect-only`);

/**
 * Which files a command changes: `all` its operands, the `last`, the `rest` after a script or a mode, or an option's
 * value. `gone` removes them. With `if=`, only when it has that option.
 */
export const WRITERS: Map<string, string[]> = table(`
  rm, rmdir, unlink, shred, trash, rimraf, git rm: gone
  mv, git mv: gone last -t --target-directory
  cp, ln, install, rsync, scp: last -t --target-directory
  tee, touch, truncate, mkdir, sponge, patch, vi, vim, nano, ed, ex, dos2unix, git restore, git checkout: all
  black, isort, rustfmt, ruff format, deno fmt: all
  chmod, chown, chgrp: rest
  sed, perl, ruby: rest if=--in-place
  awk, gawk, yq: rest if=-i
  clang-format, autopep8: all if=-i
  prettier, biome, gofmt, goimports, shfmt: all if=--write
  eslint, ruff, stylelint, markdownlint: all if=--fix
  curl, sort: -o --output
  wget: -O -P
  tar: -C --directory if=-x
  unzip: -d`);
