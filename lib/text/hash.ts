/** A short, stable, non-cryptographic hash: two 32-bit multiplicative lanes. Web Crypto is async, node:crypto slow to load. */
export function hash(text: string): string {
  let a = 0x811c9dc5;
  let b = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    a = Math.imul(a ^ unit, 0x01000193);
    b = Math.imul((b << 13 | b >>> 19) ^ unit, 0x85ebca6b);
  }
  return (a >>> 0).toString(36).padStart(7, "0") + (b >>> 0).toString(36).padStart(7, "0");
}

/** Returns one form for texts that differ only in case, spacing or a final stop. A flag's case counts: `-d` is not `-D`. */
export function plainForm(text: string): string {
  return text.normalize().trim().split(/\s+/).map((word) => /^-\w/.test(word) ? word : word.toLowerCase()).join(" ")
    .replace(/[.!。]$/, "");
}

/** The hash by which a text that is already stored is recognised. */
export function textKey(text: string): string {
  return hash(plainForm(text));
}
