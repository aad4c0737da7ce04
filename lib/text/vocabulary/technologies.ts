/**
 * Named technologies, one ecosystem a line. A prompt about one ecosystem rarely calls for a learning about another.
 * Names that are everyday words (Go, Make, Express) are left out, as are tools that go with any stack (git, Docker).
 */
export const ECOSYSTEMS = `
javascript typescript js ts jsx tsx npm pnpm yarn deno bun nodejs vite webpack eslint biome jest vitest cypress playwright react nextjs remix vue nuxt pinia svelte sveltekit angular astro solidjs qwik nestjs redux zustand tanstack trpc prisma drizzle zod expo nativescript electron convex medusa tailwind shadcn vercel netlify mobx hono
python py pip pytest ruff mypy django flask fastapi pydantic sqlalchemy celery pandas numpy scipy matplotlib seaborn sklearn scikit pytorch tensorflow keras jupyter pyspark blender bpy
java kotlin kt scala gradle maven junit springboot jpa hibernate quarkus ktor android jetpack
swift rxswift swiftui uikit xcode ios cocoapods
dart flutter riverpod
php laravel symfony drupal wordpress woocommerce phpunit twig livewire wp wpdb typo3
ruby rb rails rspec
rust rs cargo tokio serde clippy axum solana
golang goroutine
csharp dotnet aspnet blazor abp nuget unity
cpp cmake unreal
solidity sol foundry hardhat openzeppelin ethereum
elixir erlang phoenix ecto
fortran gfortran f90
r cran shiny ggplot2 tidyverse
haskell ghc cabal
ocaml fsharp
clojure
lisp emacs elisp racket
lua neovim vim roblox
perl
zig
julia
matlab octave simulink
mathematica
stata spss sas
gnuplot
nim
smalltalk
tcl
abap
mips x86 nasm
applescript
autohotkey
nix nixos
glsl hlsl opengl vulkan
xslt
sparql
qgis arcgis
kicad openscad
prolog
cobol
delphi pascal
verilog vhdl
godot gdscript
gamemaker gml
latex tex bibtex tikz pandoc
excel vba
awk sed jq
ffmpeg imagemagick gimp inkscape photoshop
nginx haproxy apache caddy
terraform ansible pulumi
systemd iptables grub cron rsync tmux zfs samba wireguard proxmox postfix
`;

/** Named technologies that go with any ecosystem. */
export const ANY_ECOSYSTEM = `
cloudflare heroku shopify selenium puppeteer
postgres postgresql mysql sqlite mongodb snowflake bigquery cassandra neo4j elasticsearch
`;
