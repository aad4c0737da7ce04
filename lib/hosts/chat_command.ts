// The `/holdfast` command, in the forms that hosts take.
import { quote } from "shlex";

/** Every file that is wholly ours says this. A file of the same name without it is the user's. */
export const OWN_MARK = "Written by `holdfast --install`";

const ABOUT = "What holdfast keeps of this session: its rules, or show, keep TEXT, drop TEXT, share ID or handoff";

/** What the agent is told. The first line keeps it from being taken for the user's words. */
function promptFor(executable: string, words: string): string {
  const holdfast = quote(executable);
  return `/holdfast ${words}

The user typed that to steer holdfast, which restores their words after a compaction. Run the one command that they
mean, with their TEXT unchanged and quoted for the shell. Then give them its output, and do nothing else.

- nothing, or rules: ${holdfast} rules
- show: ${holdfast} session show
- keep TEXT: ${holdfast} session keep TEXT
- drop TEXT: ${holdfast} session drop TEXT
- drop ID, with a rule's id: ${holdfast} forget ID
- handoff: ${holdfast} handoff
- share ID: ${holdfast} rules share ID

Keep, drop and handoff write outside the project. If a sandbox refuses that, ask the user to approve the command.
`;
}

/** As a command or a skill in Markdown. `words` is the host's mark for the arguments. */
export function markdownCommand(executable: string, words = "$ARGUMENTS"): string {
  const head = [`# ${OWN_MARK}`, "name: holdfast", `description: "${ABOUT}"`, "disable-model-invocation: true"];
  return `---\n${head.join("\n")}\n---\n${promptFor(executable, words)}`;
}

/** As a command in TOML. */
export function tomlCommand(executable: string, words: string): string {
  return `# ${OWN_MARK}\ndescription = "${ABOUT}"\nprompt = ${JSON.stringify(promptFor(executable, words))}\n`;
}
