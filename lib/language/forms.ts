// The few explicit ways of saying that something should last. All else is left to the record and the distiller.
import { LIMITS } from "../limits.ts";
import { type Piece, surePieces, withoutListMark } from "./prose.ts";

/** Words that the user marked as standing. */
export interface Form {
  quote: string;
  /** The part of the quote to keep for later sessions, if it is meant for good. */
  lesson?: string;
  /** It is for every project. */
  everywhere?: boolean;
}

/** Each kind of cue in English, German, Spanish, French, Portuguese, Russian, Chinese, Japanese and Korean. */
const CUES = {
  remember:
    "remember|merke? dir|recuerda|recuérdalo|retiens|souviens-toi|lembre(?:-se)?|запомни|请?记住|記住|覚えて(?:おいて)?(?:ください)?|기억해(?: ?줘)?",
  fromNow:
    "from now on|from here on(?: out)?|henceforth|^going forward(?! with)|going forward(?=[,.!]|$)|ab jetzt|ab sofort|von nun an|" +
    "a partir de ahora|de ahora en adelante|désormais|dorénavant|à partir de maintenant|a partir de agora|" +
    "daqui (?:pra|para) frente|de agora em diante|впредь|отныне|с этого момента|从现在(?:开始|起)|從現在(?:開始|起)|^以[后後]|今后|" +
    "今後(?:は|、|どの)|これからは|앞으로|이제부터",
  session:
    "(?:for|during) the (?:rest|remainder) of (?:this|the|our) (?:session|conversation|chat)|^(?:for|in) this session|" +
    "für den rest (?:dieser|der) (?:sitzung|session)|(?:el|o|pelo) resto d(?:e esta|e la|esta|a) (?:sesión|sessão)|" +
    "pour le reste de (?:cette|la) session|до конца (?:этой )?сессии|本次会话|このセッション(?:では|中)|이번 세션",
  project:
    "(?:in|for) this (?:repo(?:sitory)?|project|codebase)|(?:in|for) (?:all )?(?:future|later) sessions|permanently|" +
    "in diesem (?:projekt|repo)|künftigen? sitzungen|en este (?:proyecto|repo)|(?:futuras|próximas) sesiones|" +
    "dans ce (?:projet|dépôt)|(?:prochaines|futures) sessions|neste (?:projeto|repo)|próximas sessões|sessões futuras|" +
    "в этом (?:проекте|репозитории)|будущих сессиях|这个项目|所有会话|このプロジェクト|(?:今後の|どの)セッション|이 프로젝트|다음 세션",
  everywhere: "(?:in|for|across) (?:all (?:of )?(?:my |our )?|every |any )(?:project|repo)s?|globally|" +
    "(?:alle|allen)(?: meinen?)? projekten?|todos mis proyectos|tous [mn][eo]s projets|todos os meus projetos|" +
    "всех (?:моих )?проект|所有项目|所有專案|(?:すべて|全て)のプロジェクト|모든 프로젝트",
  forNow:
    "for now|for today|for the moment|(?:for|in|of) this (?:session|task|pr)\\b|this time only|just this once|vorerst|heute|por ahora|pour l'instant|" +
    "por enquanto|сегодня|暂时|今天|今日|今回|오늘",
};

const cue = (source: string) => new RegExp(source, "i");
const OPENING = "^(?:(?:and|also|oh|ok|okay|please|btw|so|but|no|yes|bitte|por favor)[,:]? +)*";
const ANY = cue(
  `${CUES.remember}|${CUES.fromNow}|${CUES.session}|${CUES.everywhere}|future sessions`.replaceAll("^", ""),
);
/** What may stand between "remember" and its colon without being part of the lesson. */
const FILLER =
  `(?:,? (?:this|that|these|it|please|too|rules?|for (?:good|later|next time|the future)|${CUES.project}|${CUES.everywhere}))*`;
/** A clause, as in "remember that we squash", and not a thing, as in "remember that bug we had". */
const CLAUSE =
  "(?=(?:the|we|i|you|our|my|all|this|it|there|an?|every|when|if|in|on|no|never|always|_+)\\b(?! (?:asked|told|said))|" +
  "\\S+ \\w+[^s\\W]s |(?:(?!(?:we|i|you|with|from) )\\S+ ){1,3}(?:is|are|has|have|must|should|can|do|does|need|go|use)(?:n.t|not)? )";
const REMEMBER = cue(
  `${OPENING}\\**(?:remember(?:${FILLER} ?[:：]\\**\\s*|,? that (?!in future)${CLAUSE}| to (?=always |never )| (?=(?:the|my|our) [^:,.?]{1,40}: ))|` +
    `(?!remember)(?:${CUES.remember})(?: [^:：,.?]{1,40})? ?[:：]\\**\\s*)`,
);
const OPENERS = cue(OPENING);
const STANDING = cue(`${CUES.fromNow}|${CUES.session}`);
const LASTING = cue(`${CUES.project}|${CUES.everywhere}`);
const RULE_FOR_GOOD = cue(
  `^(?:${CUES.everywhere}|in (?:all )?future sessions)[,:]? (?:please )?(?:always|never|use|prefer|do ?n.t)\\b`,
);
const LEADING_CUES = cue(`^(?:(?:${CUES.fromNow}|${CUES.project}|${CUES.everywhere})[,:]? +)+`);
const EVERYWHERE = cue(CUES.everywhere);
/** Says that something is for a while only. */
export const FOR_NOW = cue(`${CUES.forNow}|${CUES.session}`);
/** The cue is in words that are only reported: "a banner saying from now on tickets are free". */
const REPORTED = cue(`(?<!\\b(?:i|i've|we) )\\b(?:says|said|saying|wrote|claims)\\b[^,;]*(?:${CUES.fromNow})`);
const GOES_ON = /^(?:it|its|it's|this|that|they|otherwise|except|unless|but|because|only)\b/i;

/** The explicit forms in a message's own sentences. Pasted and quoted text has none. */
export function formsIn(message: string): Form[] {
  if (!ANY.test(message)) return [];
  const pieces = surePieces(message);
  const forms: Form[] = [];
  for (let i = 0; i < pieces.length && forms.length < LIMITS.instructionsPerMessage; i++) {
    const sentence = withoutListMark(pieces[i]!.text);
    const bare = sentence.replace(
      /`[^`]*`|"[^"]*"|“[^”]*”|「[^」]*」|(?<!\w)'[^']{4,}'(?!\w)/g,
      (quoted) => "_".repeat(quoted.length),
    );
    if (pieces[i]!.kind !== "own" || (/[?？]$/.test(bare) && !/\b(?:can|could|would) you\b/i.test(bare))) continue;
    const opening = REMEMBER.exec(bare)?.[0];
    const plain = bare.replace(OPENERS, "");
    if (opening === undefined && !STANDING.test(plain) && !RULE_FOR_GOOD.test(plain)) continue;
    if (opening === undefined && REPORTED.test(plain) && !/^(?:stop|don.t|never|avoid)\b/i.test(plain)) continue;

    const lasts = (opening !== undefined || LASTING.test(bare)) && !FOR_NOW.test(bare);
    const skip = opening?.length ?? bare.length - plain.replace(LEADING_CUES, "").length;
    const everywhere = EVERYWHERE.test(bare);
    const heads = !sentence.slice(skip).trim() || (opening === undefined && sentence.endsWith(":"));
    const items = heads ? listAfter(message, pieces, i) : [];
    const last = items.at(-1)?.[1] ?? lastOf(message, pieces, i);
    const span = ([from, to]: [number, number]) => withoutListMark(message.slice(pieces[from]!.start, pieces[to]!.end));
    for (const quote of items.length > 0 ? items.map(span) : [span([i, last])]) {
      const lesson = items.length > 0 ? quote : quote.slice(skip).trim();
      if (lesson.length > 3) forms.push({ quote, ...(lasts && { lesson, everywhere }) });
    }
    i = last;
  }
  return forms.slice(0, LIMITS.instructionsPerMessage);
}

/** The last piece of the rule that starts at piece `i`: a sentence may go on in a code block, or be qualified. */
function lastOf(message: string, pieces: Piece[], i: number): number {
  for (;; i++) {
    const [piece, next] = [pieces[i]!, pieces[i + 1]];
    if (!next) return i;
    const sameLine = !message.slice(piece.end, next.start).includes("\n");
    const code = next.kind === "pasted" && next.text.length < 1_000 && piece.kind === "own" &&
      (piece.text.endsWith(":") || (next.text.startsWith("```") && !/[.!]$/.test(piece.text)));
    if (!code && !(sameLine && next.kind === "own" && GOES_ON.test(next.text))) return i;
  }
}

/** The first and last piece of each list item under the heading at piece `i`, or of the one sentence there. */
function listAfter(message: string, pieces: Piece[], i: number): [number, number][] {
  const items: [number, number][] = [];
  for (let at = i + 1; pieces[at]?.kind === "own"; at++) {
    const sameLine = !message.slice(pieces[at - 1]!.end, pieces[at]!.start).includes("\n");
    if (withoutListMark(pieces[at]!.text) !== pieces[at]!.text) items.push([at, at]);
    else if (items.length === 0) return [[at, lastOf(message, pieces, at)]];
    else if (sameLine) items.at(-1)![1] = at;
    else break;
  }
  return items;
}
