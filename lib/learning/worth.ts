/** Words of assent, thanks and "carry on". */
const SMALL_TALK =
  " ok okay k yes yep yeah y sure no nope thanks thank thx you great good nice cool perfect fine lgtm " +
  "looks sounds go ahead on carry continue proceed keep going please do it that this done next hi hello hey try again and ";

/** Whether a message says enough to be worth a model call. */
export function mightTeach(message: string): boolean {
  const words = message.slice(0, 300).toLowerCase().split(/[\s.,!?]+/).filter((word) =>
    !SMALL_TALK.includes(` ${word} `) && word
  );
  // Scripts without spaces put a whole sentence in one "word".
  return words.length >= 2 || /[^\0-\u2e7f]{4}/.test(words[0] ?? "");
}
