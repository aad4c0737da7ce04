// How much a sentence reads like a rule. This only decides what is shortened first when room runs out.

/** Words of assent, thanks and "carry on". */
const SMALL_TALK = new Set(
  ("ok okay k kk yes yep yeah yup y sure thanks thank thx ty you great good nice cool perfect fine lgtm right alright " +
    "awesome excellent looks sounds go ahead on carry continue proceed keep going please do it that got works approved " +
    "next hi hello hey and to me for ja danke weiter sí si gracias vale oui merci sim obrigado да ок спасибо хорошо " +
    "好 好的 继续 谢谢 はい ありがとう 続けて 네 감사합니다").split(" "),
);

/** A cue that counts for more goes with a higher number. */
const CUES: [number, RegExp][] = [
  // A ban, or something that holds every time.
  [
    3,
    /\b(?:never|always|do ?n['’]?t(?! (?:know|see|think|understand|work))|do not|must(?:n['’]t)?|avoid|no more|from now|going forward|remember|off.limits|hands off|forbidden|not allowed|(?:leave|keep) .{1,60}(?:alone|as is|untouched|unchanged|out of|to me)|(?:before|after|until|unless|without) (?:you|i|we|asking|each|every|any)|(?:every|each) time|whenever|rules?|convention)\b|^\W*(?:no|stop|only) [a-z]/,
  ],
  // A wish, a habit, or a correction.
  [
    2,
    /\b(?:prefer|rather|instead|should(?:n['’]t)?|only|keep|stick|stay|use|make sure|ensure|wait|ask me|hold off|let['’]?s not|no need|i['’]d|i (?:want|like|hate|mean|meant)|would be|can we|we (?:\w+ )?(?:use|do|don|never|call|name|keep|put|write|tried)|our|by the way|btw|fyi|note that|actually|oops|wrong|you (?:can|may)|feel free|just this|scratch|forget|ignore|skip|leave|hold|quit|ha(?:s|ve) to|so no|until|every|each|all)\b|, not /,
  ],
  [
    3,
    /\b(?:nie|niemals|immer|nicht|keine?n?|bitte|nunca|siempre|sempre|jamais|toujours|ne \w+ pas|n[ãa]o|evit\w+|sin|sans|ohne)\b|(?:^| )(?:не|никогда|всегда|нельзя|только) |不要|别|禁止|必须|一律|每次|始终|ないで|必ず|常に|지 ?마|금지|항상|절대/,
  ],
];

const ONE_OFF =
  /^\W*(?:(?:now|next|then|please|ok|and),? )*(?:add|fix|implement|create|run|commit|push|update|write|show|look|check|investigate|review|refactor|rename|remove|delete|why|what|how|where)\b/;

const REQUEST = /\b(?:can|could|would|will|shall) (?:you|we)\b|\b(?:you|we) could\b|\b(?:mind|please|ok|okay|right)\b/;
const PERSONAL = /\b(?:you|we|our|me|my|please|i(?! think| want to))\b/;

/** From this weight on, a sentence reads as a rule. */
export const RULE_LIKE = 2;

/** Whether a message says no more than yes, thanks or carry on. */
export function isAcknowledgement(message: string): boolean {
  return message.length < 60 &&
    message.toLowerCase().split(/[\s.,!。！，👍🙏]+/u).every((word) => !word || SMALL_TALK.has(word));
}

/** That of a text's weightiest sentence: from -1 for a plain task or question to 5 or more for a worded rule. */
export function weightOf(words: string): number {
  return Math.max(
    ...words.slice(0, 600).toLowerCase().split(/(?<=[.?!])\s+/).map((sentence) => {
      const cued = CUES.reduce((sum, [worth, cue]) => cue.test(sentence) ? sum + worth : sum, 0);
      // A question is a rule only as a request, and a rule about the work has us in it, where one about the product doesn't.
      const asks = sentence.endsWith("?") && !REQUEST.test(sentence);
      return (asks ? cued / 3 : cued + Number(cued > 0 && PERSONAL.test(sentence))) - Number(ONE_OFF.test(sentence));
    }),
  );
}
