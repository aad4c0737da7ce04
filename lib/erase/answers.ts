// The model reads many learnings at once, and may put the words of one into the keywords or the examples of another.
import { wordKeys } from "../session/marks.ts";
import type { Database } from "../store/database.ts";
import { guardsOfLearning, saveGuards } from "../store/guards.ts";
import { type Learning, modelKeywordsOf, saveLearning } from "../store/learnings.ts";

/** Takes out of some learnings the model's keywords and examples that have an uncommon word of some texts and not their own. */
export function eraseFromAnswers(db: Database, learnings: Learning[], texts: string[]): void {
  const erased = new Set(texts.flatMap((text) => wordKeys(text)));
  for (const learning of erased.size > 0 ? learnings : []) {
    const repeats = (words: string) =>
      wordKeys(words).some((key) => erased.has(key) && !wordKeys(learning.text).includes(key));
    const keywords = modelKeywordsOf(db, learning.id), guards = guardsOfLearning(db, learning.id);
    if (keywords && repeats(keywords)) {
      saveLearning(
        db,
        learning,
        keywords.split(", ").filter((word) => !repeats(word)).join(", "),
      );
    }
    const cleared = guards.map(({ examples, ...guard }) =>
      examples && !repeats(`${examples.stop}\n${examples.pass}`) ? { ...guard, examples } : guard
    );
    if (JSON.stringify(cleared) !== JSON.stringify(guards)) saveGuards(db, learning.id, cleared);
  }
}
