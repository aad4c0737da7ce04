/** One kind of secret. If the pattern has a first group, that part is kept and the rest is the secret. */
export interface SecretPattern {
  name: string;
  /** The pattern runs only on text that holds one of these in lower case: compiling all would slow every hook. */
  hints: string[];
  pattern: RegExp;
  /** Decides on the part that would be replaced, where the pattern alone would catch ordinary words. */
  accept?: (secret: string, before: string) => boolean;
  /** Text before, and the secret; split so that secret scanners pass over this file. */
  sample: [string, ...string[]];
}

const filler = "a1B2c3D4e5F6g7H8i9J0";

/** What counts as a secret. A test runs each row's sample. */
export const SECRETS: SecretPattern[] = [
  {
    name: "private key",
    hints: ["private key"],
    pattern: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^]*?(?:-----END [A-Z ]{0,40}-----|$)/g,
    sample: ["", "-----BEGIN RSA ", "PRIVATE KEY-----\nMIIEow\n-----END RSA PRIVATE KEY-----"],
  },
  {
    name: "AWS key id",
    hints: ["akia", "asia"],
    pattern: /\bA[KS]IA[A-Z0-9]{16}\b/g,
    sample: ["", "AKIA", "IOSFODNN7EXAMPLE"],
  },
  {
    name: "GitHub or GitLab token",
    hints: ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"],
    pattern: /(?:gh[pousr]_|github_pat_|glpat-)[\w-]{16,}/g,
    sample: ["", "ghp_", filler],
  },
  {
    name: "Anthropic, OpenAI or Stripe key",
    hints: ["sk-", "k_live_", "k_test_", "whsec_"],
    pattern: /\b(?:sk-|[sr]k_(?:live|test)_|whsec_)[\w-]{16,}/g,
    sample: ["", "sk-ant-", filler],
  },
  {
    name: "Slack token or webhook",
    hints: ["xox", "xapp-", "hooks.slack.com"],
    pattern: /\b(?:xox[a-z]|xapp)-[\w-]{10,}|hooks\.slack\.com\/services\/[\w/]+/g,
    sample: ["", "xoxb-", "1234567890-abcdef"],
  },
  {
    name: "Google, npm, PyPI, Hugging Face or SendGrid token",
    hints: ["aiza", "ya29.", "npm_", "pypi-", "hf_", "sg."],
    pattern: /\b(?:(?:AIza|ya29\.|pypi-)[\w-]{30,}|(?:npm|hf)_[A-Za-z0-9]{30,}|SG\.[\w-]{16,}\.[\w-]{16,})/g,
    sample: ["", "npm_", filler, filler],
  },
  {
    name: "DigitalOcean or Shopify token",
    hints: ["_v1_", "shp"],
    pattern: /\b(?:do[por]_v1_|shp(?:at|ca|pa|ss)_)\w{20,}/g,
    sample: ["", "shpat_", filler],
  },
  {
    name: "JSON web token",
    hints: ["eyj"],
    pattern: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
    sample: ["", "eyJhbGciOiJIUzI1NiJ9.", "eyJzdWIiOiIxIn0.", "c2lnbmF0dXJl"],
  },
  {
    name: "authorization header",
    hints: ["bearer ", "basic "],
    pattern: /(\bbearer |authorization: ?basic )[\w.~+/=-]{8,}/gi,
    accept: looksRandom,
    sample: ["Authorization: Bearer ", "9f8e7d6c5b4a"],
  },
  {
    name: "password or token in a URL",
    hints: ["://"],
    pattern: /(:\/\/(?:[^\s:/@]{0,100}:|(?=\w{20,}@)))[^\s/]{1,200}(?=@)/g,
    accept: isLiteral,
    sample: ["postgres://app:", "swordfish"],
  },
  {
    name: "password on a command line",
    hints: ["--pass", "--token", "--secret", "--api-key", "curl", "mysql", "sshpass", " login", "redis-cli"],
    pattern:
      /(--(?:password|passwd|token|secret|api-key) |curl\b.{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:|mysql\w*.{0,200}? -p|sshpass -p ?|(?:docker|podman) login.{0,200}? -p ?|redis-cli.{0,200}? -a )(?:"[^"\n]+"|'[^'\n]+'|[^\s"'`]+)/g,
    accept: (secret) => isLiteral(secret) && !isWord(secret, false),
    sample: ["mysql -u root -p", "swordfish"],
  },
  {
    name: "password",
    hints: ["pass", "pwd", "pw", "пароль", "密码", "contraseña"],
    pattern:
      /((?:pass(?:word|wd|phrase|wort)|(?<!first|second|next|last|one|single)[_-]pass|\bpwd?(?!=\/)|пароль|密码|contraseña)["'*]{0,2}(?: for [\w.@ -]{1,40}?)?(?: {0,3}[:=：](?:\*\* )?\s{0,3}| (?:is set to|is|was):? {1,3}|是))(?:"[^"\n]+"|'[^'\n]+'|`[^`\n]+`|[^\s，。]*[^\s.,;)`"'，。])/gi,
    accept: (secret, before) => isLiteral(secret) && !isWord(secret, !before.includes("=")),
    sample: ["the staging password is ", "swordfish"],
  },
  {
    name: "password named in passing",
    hints: ["password"],
    pattern: /(\bpassword (?:to )?)\S{5,100}[^\s.,;)]|(?<!\S)\S{6,100}(?= as (?:the |your |a )?(?:\w+ )?password)/gi,
    accept: (secret) => isLiteral(secret) && /[a-z]/i.test(secret) && /\d/.test(secret),
    sample: ["log in with password ", "hunter2"],
  },
  {
    name: "assigned token or key",
    hints: ["token", "secret", "key", "credential"],
    pattern:
      /((?:token|secret|key|credentials?)["'*]{0,2}(?: (?:for|of|to) [\w.@ -]{1,40}?(?= is|:))?(?: {0,3}[:=](?:\*\*)? {0,3}| is:? | )["'`]?)[\w.~+/=!@#%^&*-]{7,}[\w=!]/gi,
    accept: (secret) => isLiteral(secret) && looksRandom(secret),
    sample: ["export DEPLOY_TOKEN=", "9f8e7d6c5b4a"],
  },
  {
    name: "secret in a variable or a setting",
    hints: ["secret", "token", "_key", "apikey", "-key"],
    pattern: /((?:secret|token|(?:api|access|secret|private)[_-]?key)["']? {0,3}[:=] {0,3}["']?)[^\s"'`]{6,}/gi,
    // Outside an environment variable, a short word or a name from the code is far likelier than a secret.
    accept: (secret, before) =>
      isLiteral(secret) &&
      (/[A-Z]=["']?$/.test(before) ||
        (secret.length >= 12 && !/^[a-z]+[A-Z._]|^[A-Z][a-z]+[A-Z]|^[A-Z_]+\W?$/.test(secret))),
    sample: ["SESSION_SECRET=", "keyboardcat"],
  },
  {
    name: "cookie",
    hints: ["cookie:"],
    pattern: /([cC]ookie: ?[\w.-]+=)[^\s"']{8,}(?:; ?[\w.-]+=[^\s"']+)*/g,
    accept: isLiteral,
    sample: ["Cookie: session=", "9f8e7d6c5b4a"],
  },
  {
    name: "long random string",
    hints: [""],
    pattern: /[A-Za-z0-9+]{32,}={0,2}/g,
    accept: (secret) => /[a-z]/.test(secret) && /[A-Z]/.test(secret) && (secret.match(/\d+/g)?.length ?? 0) >= 4,
    sample: ["paste ", filler, filler],
  },
];

/** Not a variable, a placeholder or a piece of code that stands for the secret. */
function isLiteral(value: string): boolean {
  return !/^["'`]?(?:\$[{(A-Z_]|[<{[]|%\w+%|\*{3}|\.{3}|x{3}|your[_-]|process\.env|(?:os|env|req|z)\.|[\w.]+\()/
    .test(value);
}

/** Letters and digits mixed in a way that names such as `user_id_v2` or `AES-256-GCM` are not. */
function looksRandom(value: string): boolean {
  return value.split(/[^A-Za-z0-9]+/).some((run) => {
    const numbers = run.match(/\d+/g)?.length ?? 0;
    if (run.length >= 16) return !/^[a-z]*(?:[A-Z][a-z]{2,})*$/.test(run);
    return /[a-z]/i.test(run) && !/^[A-Z]+\d+$/.test(run) && run.length >= (numbers > 1 ? 7 : 10) && numbers > 0;
  });
}

const ORDINARY = " a an the in on at to for from of by with and or is it its not no never always only also still now " +
  "too very just that this what same set kept sent shown given written wrong right correct incorrect invalid valid " +
  "empty blank null none true false string str text optional weak strong long short secure flag option field " +
  "use hash must should minimum min ";

/** A word that goes on with the sentence: "the password is stored in the vault", "password: string". */
function isWord(value: string, inProse: boolean): boolean {
  return ORDINARY.includes(` ${value.toLowerCase()} `) || /^(?:-.*|.{1,3})$/.test(value) ||
    (inProse && /^[a-z-]+(?:ed|ing|ly|ory|able|ive)$/.test(value));
}
