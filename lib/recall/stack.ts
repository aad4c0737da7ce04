import { namesIn } from "../system/files.ts";
import { branchOf, type Place } from "../system/project.ts";

/** The start of a file name at the top of a project, and what it shows to be in use. Contents are never read. */
const SIGNS: Record<string, string> = {
  "package.json": "javascript node npm",
  "tsconfig.": "typescript",
  "deno.": "deno typescript",
  "pnpm-": "pnpm",
  "yarn.lock": "yarn",
  "bun.": "bun",
  "next.config": "nextjs react",
  "nuxt.config": "nuxt vue",
  "svelte.config": "svelte sveltekit",
  "angular.json": "angular",
  "astro.config": "astro",
  "vite.config": "vite",
  "vitest.": "vitest",
  "jest.": "jest",
  "playwright.": "playwright",
  "tailwind.": "tailwind",
  "prisma": "prisma",
  "cargo.toml": "rust cargo",
  "go.mod": "golang",
  "pyproject.toml": "python pytest",
  "requirements": "python pip",
  "setup.py": "python",
  "uv.lock": "uv",
  "manage.py": "django python",
  "gemfile": "ruby rails",
  "composer.json": "php",
  "artisan": "laravel",
  "pom.xml": "java maven",
  "build.gradle": "java kotlin gradle",
  "package.swift": "swift",
  "pubspec.yaml": "dart flutter",
  "mix.exs": "elixir",
  "cmakelists.txt": "cmake c++",
  "dockerfile": "docker",
  "docker-compose": "docker",
  "main.tf": "terraform",
  "foundry.toml": "solidity",
};

/** Words of branch names that say nothing about the work. */
const PLAIN_BRANCH = /^(?:main|master|trunk|dev|develop)$|^(?:feat|feature|fix|bugfix|hotfix|chore)\//;

/** Words for what a project is built with, and for what its branch is about. */
export function describeProject(place: Place): string {
  const names = `/${namesIn(place.root).join("/").toLowerCase()}`;
  const stack = Object.keys(SIGNS).filter((sign) => names.includes(`/${sign}`)).map((sign) => SIGNS[sign]);
  return [...stack, branchOf(place).replace(PLAIN_BRANCH, "").replace(/[/_-]/g, " ")].join(" ").trim();
}
