// Splits shell code that can't be parsed, such as zsh's, into the simple commands that it seems to hold.

const HERE_DOCUMENT = String.raw`(?<!<)<<-?[ \t]*['"\\]?(\w+)[^]*?(?:\n\t*\DELIMITER(?=\n|$)|$)`;

/** What is data, which a separator doesn't end: quotes, here-documents, comments and parentheses within a word. */
const TOKEN = [
  String.raw`\\[^]|\$'(?:[^'\\]|\\[^])*'?|'[^']*'?|[<>]&|&>`,
  String.raw`"(?:[^"\\$]+|\\[^]|\$\(cat ${HERE_DOCUMENT.replace("DELIMITER", "1")}|\$)*"?`,
  HERE_DOCUMENT.replace("DELIMITER", "2"),
  String.raw`(?<![^\s;])#.*`,
  String.raw`(?<=[^\s$<>;&|(])(?<qualifier>\([^()\n]*\))`,
  String.raw`(?<separator>&&|\|\||[;&\n()]|(?<!\S)[{}](?!\S))`,
].join("|");

/** The commands in some code, each with the separator before it and without keywords such as `then`. */
export function plainCommands(code: string): { before: string; command: string }[] {
  const commands: { before: string; command: string }[] = [];
  let before = "", command = "", from = 0;
  for (const { 0: token, index, groups } of `${code}\n`.matchAll(new RegExp(TOKEN, "g"))) {
    const { separator, qualifier } = groups!;
    if (!separator && !qualifier) continue;
    command += code.slice(from, index);
    from = index + token.length;
    if (!separator) continue;
    // A line may end in `&&`, and a brace only groups.
    if (!command.trim() && /[\n{]/.test(separator)) continue;
    commands.push({ before, command });
    [before, command] = [separator, ""];
  }
  return [...commands, { before, command: command + code.slice(from) }].map(({ before, command }) => (
    { before, command: command.replace(/^[\s|]*(?:(?:if|then|elif|else|while|until|do|!)\s+)*/, "") }
  ));
}
