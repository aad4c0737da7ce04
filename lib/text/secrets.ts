/** One kind of secret. If the pattern has a first group, that part is kept and the rest is the secret. */
export interface SecretPattern {
  name: string;
  /** The pattern runs only on text that holds one of these in lower case: compiling all would slow every hook. */
  hints: string[];
  pattern: RegExp;
  /** Decides on the part that would be replaced, where the pattern alone would catch ordinary words. */
  accept?: (secret: string, before: string, after: string) => boolean;
  /** Text before, and the secret; split so that secret scanners pass over this file. */
  sample: [string, ...string[]];
}

const filler = "a1B2c3D4e5F6g7H8i9J0";

/** What stands between a program and its password option in one command: other options, after one plain word at most. */
const OPTIONS = String.raw`(?: \w[\w.:/-]{0,99})?(?: -\S{1,99}(?: [^\s;&|-]\S{0,99})?){0,8}?`;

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
    accept: (secret) => /[\dA-Z]|[a-z]{16}/.test(secret),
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
    name: "token of another service",
    hints: [
      ...["gsk_", "lin_api_", "ntn_", "glc_", "glsa_", "ops_", "hvs.", "hvb.", "hvr.", "vcp_", "vci_", "vca_", "vcr_"],
      ...["vck_", "dapi", "dckr_", "figd_", "cfk_", "cfut_", "cfat_", "tskey-", "sbp_", "sb_secret_", "xai-", "pplx-"],
      ...["r8_", "sntry", "gocspx-", "age-secret-key-", "atatt", "pmak-", "dp.", "pscale_"],
    ],
    pattern:
      /\b(?:(?:gsk|lin_api|ntn|glc|glsa|ops|vc[piark]|dckr_[po]at|figd|cf(?:k|ut|at)|sbp|sb_secret|r8|sntry[su]|pscale_\w{2,5})_|hv[sbr]\.|dp\.[ps]t\.|dapi|ATATT|(?:tskey|xai|pplx|GOCSPX|AGE-SECRET-KEY|PMAK)-)[\w+/=-]{20,}/g,
    accept: looksRandom,
    sample: ["", "dckr_pat_", filler],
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
    pattern: /(:\/\/(?:[^\s:/@"]{0,100}:|(?=\w{20,}@)))[^\s/"]{1,200}(?=@)/g,
    accept: isLiteral,
    sample: ["postgres://app:", "swordfish"],
  },
  onCommandLine(
    ["--pass", "--token", "--secret", "--api-key"],
    "--(?:password|passwd|token|secret|api-key) ",
    "--token ",
  ),
  onCommandLine(["curl"], `curl\\b.{0,200}? (?:-u|--user) ["']?[^\\s:]{1,100}:`, "curl -u me:"),
  onCommandLine(["mysql", "mariadb"], `(?:mysql|mariadb)[\\w-]{0,9}${OPTIONS} -p`, "mysql -u root -p"),
  onCommandLine(
    [" login", "mongo", "sshpass"],
    `(?:(?:docker|podman|registry|az) login|mongo\\w{0,9}|sshpass)${OPTIONS} -p ?`,
    "docker login -u me -p ",
  ),
  onCommandLine(["redis-cli"], `redis-cli${OPTIONS} -a `, "redis-cli -a "),
  {
    name: "password",
    hints: ["pass", "pwd", "pw", "пароль", "密码", "密碼", "パスワード", "비밀번호", "contraseña", "senha", "kennwort"],
    pattern:
      /((?:pass(?:word|wd|phrase|wort|code)|mot de passe|kennwort|senha|密碼|パスワード|비밀번호|(?<!first|second|next|last|one|single)[_-]pass|\bpwd?(?!=\/)|пароль|密码|contraseña)["'*]{0,2}(?: (?:for|of|on|to) [\w.@ -]{1,40}?)?(?: {0,3}(?:[:：]|=(?![=>]))(?:\*\* )?\s{0,3}| (?:is set to|is now|is still|is|was|ist|est|es|é):? {1,3}|是|は))(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[^\s，。]{0,200}[^\s.,;)`"'，。])/gi,
    accept: (secret, before, after) =>
      isLiteral(secret) && !isWord(secret, !before.includes("=")) && !isName(secret) &&
      !(/^[a-z]+$/i.test(secret) && !before.includes("=") && /^ (?:with|via|using|of|than|by|at least) /.test(after)),
    sample: ["the staging password is ", "swordfish"],
  },
  {
    name: "password named in passing",
    hints: ["pass", "pw", "in with", "unlock", "open", "decrypt"],
    pattern:
      /(\b(?:(?:log in with )?pass(?:word|wd|code|phrase)?|pwd?)(?:'s|:| (?:to|from|should be|will be|->|-)| from \S{1,50} to)? |\b(?:get in|log in|unlocks?|opens?|decrypts?)(?: it)? with )\S{5,100}[^\s.,;)]|(?<!\S)\S{6,100}(?= (?:as|is) (?:the |your |my |a )?(?:\w{1,20} )?password)/gi,
    accept: (secret, before) => looksTyped(secret) && (!/^pass /i.test(before) || /^[a-z]{4,}\d+\W?$/i.test(secret)),
    sample: ["log in with password ", "hunter2"],
  },
  {
    name: "password after an account's name",
    hints: ["login", "log in", "logon", "sign in", "signin", "cred", "account", "user", "auth"],
    pattern:
      /(\b(?:log ?(?:in|on)s?|sign ?in|cred(?:ential)?s|account|user(?:name)?|basic auth)\b(?:[^\n/.]{0,40}?[\s:=`"'(][\w.+@-]{2,60}[`"']?(?: [/|] |[/:]| (?:and|with) (?=\S{0,40}\d))|:? [^\n]{0,40}?@[\w.-]{3,60}(?:,? |\n))[`"']?)[^\s`"'/]{3,100}[^\s`"'.,;:)/](?![\w/])/gi,
    accept: (secret, before) =>
      (looksTyped(secret) && !/ (?:at|in|under|from|see) \S+[/:]$/.test(before)) ||
      (/(?:@[\w.-]+ [/|] |\b(?:admin|root) ?[/:] ?)$/.test(before) && /^[a-z]{5,}$/i.test(secret) &&
        !isWord(secret, true)),
    sample: ["test login is qa@example.com / ", "Sunflower42"],
  },
  {
    name: "password after an address",
    hints: ["@"],
    pattern: /(\w@[\w-]{1,60}\.[\w.-]{2,60}(?: [/|:] |[/:]))[^\s`"'/]{5,100}[^\s`"'.,;:)/](?![\w/])/g,
    accept: (secret, before) => looksTyped(secret) && !/^\w@\d/.test(before),
    sample: ["try qa@example.com:", "Sunflower42"],
  },
  {
    name: "PIN or one-time code",
    hints: ["pin", "otp", "passcode", "2fa", "mfa"],
    pattern: /(\b(?:PIN|[Pp]in(?= is|:| code)|OTP|otp|[Pp]asscode|2[Ff][Aa]|MFA)(?: code)?(?: is|:| =)? )\d{4,8}\b/g,
    sample: ["the PIN is ", "4821"],
  },
  {
    name: "recovery phrase",
    hints: ["phrase", "mnemonic"],
    pattern:
      /((?:(?:seed|recovery) phrase|mnemonic)(?: is:?|:| ?=) ?["']?)(?:[a-z]{3,8} ){11}(?:(?:[a-z]{3,8} ){12})?[a-z]{3,8}\b/gi,
    accept: (secret) => !/\b(?:the|and|for|with|not)\b/.test(secret),
    sample: ["seed phrase: ", "abandon ".repeat(11), "about"],
  },
  {
    name: "assigned token or key",
    hints: ["token", "secret", "key", "credential"],
    pattern:
      /((?:token|secret|key|credentials?)["'*]{0,2}(?: (?:for|of|to) [\w.@ -]{1,40}?(?= is|:))?(?: {0,3}[:=](?:\*\*)? {0,3}| is:? | )["'`]?)[\w.~+/=!@#%^&*-]{7,}[\w=!]/gi,
    accept: (secret, _, after) => isLiteral(secret + after) && looksRandom(secret),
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

function onCommandLine(hints: string[], before: string, sample: string): SecretPattern {
  return {
    name: "password on a command line",
    hints,
    pattern: new RegExp(`(${before})(?:"[^"\\n]{1,200}"|'[^'\\n]{1,200}'|[^\\s"'\`]+)`, "g"),
    accept: (secret) => isLiteral(secret) && !isWord(secret, false) && !/^\d+:\d+/.test(secret),
    sample: [sample, "swordfish"],
  };
}

/** Not a variable, a placeholder or a piece of code that stands for the secret. */
function isLiteral(value: string): boolean {
  return !/^["'`]?(?:\$[{(A-Z_]|[<{[]|%\w+%|\*{3}|\.{3}|x{3}|your[_-]|process\.env|(?:os|env|req|z)\.|[\w.:]+(?:[(<]|\?\.))/
    .test(value);
}

/** Letters with digits or signs, as people make passwords up; not a version, a file, an algorithm or a piece of code. */
function looksTyped(value: string): boolean {
  return isLiteral(value) && /[a-z]{2}|[a-z]\d[a-z]/i.test(value) && /\d|\w[!@#$%^&*]\w|[A-Z].*[!#$]$/.test(value) &&
    value.length >= 6 && !isWord(value, false) &&
    !/[(){}<>[\]=/:`]|\.\w{1,4}$|@.*\.|^[\da-f]{7,40}$|^[A-Z]+[-_]?\d+$|^\d+[a-z-]+$|^[a-z]+(?:[-_.][a-z\d]+)+$|^[vx]\d/
      .test(value);
}

/** A name from code that stands for a password: `dbPassword`, `config.password`, `DB_PASSWORD`. */
function isName(value: string): boolean {
  return /^(?:[a-z]+(?:[A-Z][a-z]+)*Password|[a-z]\w*\.[\w.]*(?:[pP]ass|[sS]ecret)[a-z]*|[A-Z]+(?:_[A-Z]+)+)\W?$/.test(
    value,
  );
}

/** Letters and digits mixed in a way that names such as `user_id_v2` or `AES-256-GCM` are not. */
function looksRandom(value: string): boolean {
  return value.split(/[^A-Za-z0-9]+/).some((run) => {
    if (/^[A-Za-z]{2,}\d{1,5}(?:k1)?(?:[A-Z][a-z]{2,})+$/.test(run)) return false; // As in `Uint8Array`.
    const numbers = run.match(/\d+/g)?.length ?? 0;
    if (run.length >= 16) return !/^[a-z]*(?:[A-Z][a-z]{2,})*$/.test(run);
    return /[a-z]/i.test(run) && !/^[A-Z]+\d+$/.test(run) && run.length >= (numbers > 1 ? 7 : 10) && numbers > 0;
  });
}

const ORDINARY = " a an the in on at to for from of by with and or is it its not no never always only also still now " +
  "too very just that this what same set kept sent shown given written wrong right correct incorrect invalid valid " +
  "empty blank null none true false string str text optional weak strong long short secure flag option field " +
  "use hash must should minimum min max any one each every number length input prompt reset secret password " +
  "undefined unset unknown missing plain plaintext different fine okay good bad weak there here where when " +
  "random unique default required hidden visible read taken part under over less more somewhere ";

const TECHNICAL =
  /^(?:[bs]crypt|argon2\w*|pbkdf2\S*|sha-?\d+\w*|md5|hmac\S*|aes\S*|rsa\S*|ed25519|base(?:32|58|64)\w*|utf-?\d+|oauth2?|[aA]uth0|web3\w*|[hre]s256|varchar\S*|1password|bitwarden|keychain|vault|(?:u?int|float)\d+|ipv[46]|(?:python|node|sqlite|http|es)\d+)$/i;

/** A word that goes on with the sentence: "the password is stored in the vault", "password: string". */
function isWord(value: string, inProse: boolean): boolean {
  return ORDINARY.includes(` ${value.toLowerCase()} `) || /^(?:-.*|.{1,3})$/.test(value) || TECHNICAL.test(value) ||
    (inProse && /^[a-z-]+(?:ed|ing|ly|ory|able|ive)$/.test(value));
}
