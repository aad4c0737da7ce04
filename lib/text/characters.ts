// Plain comparisons, because a hook starts cold: compiling one regex costs more than scanning a whole prompt by hand.

/** Letters that Unicode doesn't decompose into a base letter and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/** The text in the same case, without accents and with compatibility forms (full width, ligatures) spelled plainly. */
export function unaccented(text: string): string {
  if (isPlain(text)) return text;
  // In short runs, because normalising a long run of combining marks takes quadratic time.
  return text.replace(/[\u0080-\u2121\u2123-\uffff]{1,256}/g, (run) =>
    run.normalize("NFKD")
      .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad]/g, "")
      .replace(/[ßẞæÆœŒøØłŁđĐıς]/g, (letter) => PLAIN_LETTERS[letter.toLowerCase()]!)
      .normalize("NFC"));
}

/** Whether a UTF-16 unit is a letter of a script that puts spaces between words, a digit or `_`. */
export function isWordUnit(unit: number): boolean {
  if (unit < 0x80) {
    return (unit >= 0x61 && unit <= 0x7a) || (unit >= 0x41 && unit <= 0x5a) || (unit >= 0x30 && unit <= 0x39) ||
      unit === 0x5f;
  }
  return unit >= 0xc0 && unit < 0x2000 && !isUnspacedUnit(unit) && !"×÷։،؛؟۔।॥་།።".includes(String.fromCharCode(unit));
}

/** Whether a UTF-16 unit is of a script without spaces, or of Hangul, which joins particles to its words. */
export function isUnspacedUnit(unit: number): boolean {
  return (unit >= 0x0e01 && unit <= 0x0eff) || // Thai, Lao
    (unit >= 0x1000 && unit <= 0x109f) || // Myanmar
    (unit >= 0x1780 && unit <= 0x17d3) || // Khmer
    (unit >= 0x3041 && unit <= 0x30ff && unit !== 0x30fb) || // Kana, without the middle dot
    (unit >= 0x3400 && unit <= 0x9fff) || unit === 0x3005 || // Han
    (unit >= 0xac00 && unit <= 0xd7a3); // Hangul
}

/** ASCII, or the dashes and curly quotes that editors put in its place. */
function isPlain(text: string): boolean {
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit > 0x7f && (unit < 0x2010 || unit > 0x2027)) return false;
  }
  return true;
}
