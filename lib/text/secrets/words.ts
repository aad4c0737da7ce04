/** The words that stand where a secret could, and are none. */

const FUNCTION_WORDS = wordSet(`a an the in on at to for from of by with and or but is are was be been it its not no if
  as so this that these your their our we you can will should has have when where which what than then
  never always only use must do min max keep`);

/** Most words with a telling ending are left to `isDescription`. */
const COMMON_WORDS = wordSet(`also still now too very just same set kept sent shown given written
  wrong right correct incorrect invalid valid empty blank null none true false string text optional weak strong long
  short secure flag option field hash minimum each every number length input prompt reset secret password passwd passphrase
  pass token undefined unset unknown missing plain plaintext different fine okay good there here random unique default
  required hidden visible read taken part under over less more somewhere elsewhere boolean bool bytes object value
  varchar char await async function yield lambda typeof return self this email username user name type data
  include omit same-origin bearer basic enabled disabled auto inherit write below above stale simple unsafe insecure
  public private safe gone lost slow down ready done flaky buggy tricky unclear garbage nonsense overkill enough
  current-password new-password absent present inside outside whatever everywhere already again integer
  expired hashed encrypted changed unchanged broken needed provided generated omitted removed masked
  argument options parameter lowercase uppercase alphanumeric numeric readonly before after`);

function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

/** Whether a word is one that holds a sentence together. */
export function isFunctionWord(word: string): boolean {
  return FUNCTION_WORDS.has(word.toLowerCase());
}

/** Whether a word is one that sentences and programs say about a secret. */
export function isCommonWord(word: string): boolean {
  return isFunctionWord(word) || COMMON_WORDS.has(word.toLowerCase());
}

/** Whether a word has the ending of an adjective, a participle or an abstract noun: "broken", "case-sensitive". */
export function isDescription(given: string): boolean {
  const word = given.replace(/[!?]{1,3}$/, "");
  return /^[A-Za-z][a-z-]*(?:ed|[ktsdzv]en|ing|[^f]ly|[oa]ry|[ai]ble|ive|ous|ful|less|[ea]nt|[nmtiu]al|[tfr]ic|ete|tion|ity|-only)$/
    .test(word) || /^[a-z]+-[a-z]+$/.test(word) && word.split("-").some(isCommonWord);
}

/** These have digits, as passwords do. */
const TECHNICAL =
  /^(?:[bs]crypt|argon2\w*|(?:pb|h)kdf\S*|sha-?\d+[\w-]*|md5|hmac\S*|aes-?\d\S*|rsa-?\d\S*|(?:id_)?(?:ed|x|curve)25519|secp\d+\w*|x\.?509|pkcs\S*|base(?:32|58|64)[\w-]*|utf-?\d+\w*|oauth2?|auth0|web3\w*|[hre]s\d{3}|varchar\S*|1password|bitwarden|keychain|vault|(?:u?int|float|bytes)\d+(?:array)?|ipv[46]|(?:python|node|sqlite|http|es|fido|wpa|tls)\d[\d.]*|[v^~]?\d+\.\d+\.\d+\S*|\d+-?(?:bits?|bytes?|chars?|characters?|digits?|days?|hours?|min\w*))$/i;

/** Whether a word names an algorithm, a format, a tool, a version or an amount. */
export function isTechnical(word: string): boolean {
  return TECHNICAL.test(word);
}
