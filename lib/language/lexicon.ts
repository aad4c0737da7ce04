// The words that holdfast knows, each list once. `Phrases` in scanner.ts explains how they are written. Lists with
// several languages have English, German, Spanish, French, Portuguese, Russian, Chinese, Japanese and Korean.

// Answers and small talk.
export const YES = `y, yes, yeah, yep, yup, ok, okay, k, kk, sure, alright, go ahead, do it, approved, lgtm,
  ja, sí, si, vale, oui, sim, да, ок, хорошо, 好, 好的, 是的, 对, はい, 네`;
export const NO = "no, nope, nah, nein, non, não, нет, 不, いいえ, 아니";
export const PLEASE = "please, pls, plz, bitte, por favor";
export const PRAISE = `looks|sounds? great|good|nice|cool|perfect|fine|right|awesome|excellent, thanks, thank you?, thx,
  ty, danke, gracias, merci, obrigado, спасибо, 谢谢, ありがとう, 감사합니다`;
export const SMALL_TALK = `${YES}, ${PLEASE}, ${PRAISE}, hi, hello, hey, go, carry, continue, proceed, keep going, next,
  got it, do, works, that, you, on, and, to|for me, weiter, 继续, 続けて`;
/** What a sentence may open with before it says anything. */
export const OPENERS = `${YES}, ${PLEASE}, ${PRAISE}, and, but, so, then, also, oh, hey, now, just, actually, btw, fyi,
  again, wtf, ugh, seriously, important, critical, note, reminder`;
/** What else may come before a change of mind. */
export const HESITATION = "no, wait, sorry, ,";

// Negation and contrast.
export const NEGATION =
  `not, no, never, don't, doesn't, didn't, isn't, aren't, mustn't, shouldn't, can't, cannot, won't,
  no longer|more, avoid, stop, nicht, kein|keine|keinen, nie, niemals, nunca, jamais, pas, não, nao, не, никогда, нельзя,
  不, 不要, 别, 勿, 禁止, ない, 지 마, 금지`;
export const CONTRAST = "instead of, rather than, in place of, and|but? not, over";
/** Here "over" is no contrast. */
export const NO_CONTRAST = "over ssh|http|https|the|a|an|all|time";

// For how long, and where.
export const ONCE = "just|this once, this|that one, this time, one time";
export const FOR_NOW =
  `for now|today, for the moment, for the time being, for|in|of|during this task|pr|change, vorerst,
  heute, por ahora, pour l'instant, por enquanto, сегодня, 暂时, 今天, 今日, 今回, 오늘`;
export const THIS_SESSION = "for|in|of|during this session|conversation|chat";
export const REST_OF_SESSION = `for|during the rest|remainder of this|the|our session|conversation|chat,
  für den rest dieser|der sitzung|session, el resto de esta|la sesión, o|pelo resto desta|da sessão,
  pour le reste de cette|la session, до конца этой? сессии, 本次会话, このセッションでは, このセッション中, 이번 세션`;
export const FROM_NOW =
  `from now on, from here on out?, henceforth, ab jetzt|sofort, von nun an, a partir de ahora|agora,
  de ahora en adelante, désormais, dorénavant, à partir de maintenant, daqui pra|para frente, de agora em diante, впредь,
  отныне, с этого момента, 从现在开始, 从现在起, 從現在開始, 從現在起, 今后, 今後は, 今後 、, 今後どの, これからは, 앞으로, 이제부터`;
/** These mean "from now on" only as a sentence's first words, or as its last. */
export const ONWARDS = "going forward, 以后, 以後";
export const FOR_GOOD = `${FROM_NOW}, ${ONWARDS}, ${REST_OF_SESSION}, always, anymore, any more, no longer, whenever`;
export const THIS_PROJECT =
  `in|for this repo|repository|project|codebase, in|for all? future|later sessions, permanently,
  in diesem projekt|repo, künftige|künftigen sitzungen, en este proyecto|repo, futuras|próximas sesiones|sessões,
  dans ce projet|dépôt, prochaines|futures sessions, neste projeto|repo, sessões futuras, в этом проекте|репозитории,
  будущих сессиях, 这个项目, 所有会话, このプロジェクト, 今後のセッション, どのセッション, 이 프로젝트, 다음 세션`;
export const EVERYWHERE = `in|for|across all|every|any of? my|our? project~|repo~, globally,
  alle|allen meine|meinen? projekte|projekten, todos mis proyectos, tous mes|nos projets, todos os meus projetos,
  всех моих? проектах|проектов, 所有项目, 所有專案, すべてのプロジェクト, 全てのプロジェクト, 모든 프로젝트`;
export const REMEMBER =
  `remember, merk|merke dir, recuerda, recuérdalo, retiens, souviens-toi, lembre, lembre-se, запомни,
  请记住, 记住, 記住, 覚えて, 기억해`;
/** Words that confine a rule to some place or occasion. */
export const CONFINING = "in, on, for, under, inside, outside, at, during, if, when, unless, until, except";
/** The words that mark a rule and say nothing of its subject. */
export const CUE_WORDS: string = "from now on going forward remember always never please";

// Questions, and words that are someone else's.
export const QUESTION_OPENERS =
  `why, how, what is|are|if|about|do|does|should, what's, did, does, is it|this|that|there,
  do|are you|we|i, should|shall|can|could|may i|we, ¿, warum, wieso, sollen wir, por qué|que, pourquoi, est-ce, почему,
  зачем`;
export const QUESTION_PARTICLES = "是否, 是不是, 要不要, 为什么, ли";
export const QUESTION_ENDINGS = ["?", "？", "吗", "嗎", "呢", "ですか", "ますか", "ましょうか", "까", "까요", "나요"];
/** A question that opens so is a polite order. */
export const REQUEST = "can|could|would|will you";
export const REPORTING = "say~, said, wrote, writes, claims, told, tells";
/** Before a colon, these introduce words that are not the writer's. */
export const SOURCES = `wrote, writes, said, says, sent, replied, suggests, suggested, posted, commented, email, e-mail,
  mail, slack, forwarded, paste, pasted, quote, quoting, excerpt, reviewer, review|pr comment~, translate, proofread,
  the|this|their|his|her review|comment~|ticket|issue|message|log~|output|error|readme|doc~|prompt|text,
  message|note|feedback|this from, summarise, summarize, should|must print|say|show|display`;
/** The rest of the message may be someone else's. */
export const FORWARDING = `mail|email|e-mail|message|note above|below|from, draft|write a reply|response,
  he|she|they wrote|sent|said`;
/** The writer doesn't stand behind something. */
export const REJECTING = `disagree with?, don't agree with?, do not agree with?, ignore it|that|all,
  don't|not follow it|this|that|any, not my|our rule|words|view|opinion`;

// The words of orders.
export const DONT = `we|no? don't|never, we? do not, you|we? must|should not|never, you|we? mustn't|shouldn't,
  you may not, you're not|never allowed|permitted|supposed? to, you are not|never allowed|permitted|supposed? to,
  under no circumstance~ should? you?, i don't|never want you to?, i do not want you to?, let's|try not to?, not to,
  can|could|would you please? not,
  i'd rather|prefer you|we didn't|don't|not`;
export const REFRAIN = "avoid, refrain from, hold off on?";
export const ASK_FIRST = `ask me|us? first?, check|confirm with me|us first?,
  ask|get|wait for? my? ok|approval|permission|confirmation|go-ahead`;
/** Makes a condition one that only the user can meet. */
export const APPROVAL =
  "i, i've, me, my, we, user, ask~, told, instructed, requested, permission, approval, confirmation";
export const FORBIDDEN =
  "strictly? forbidden|banned|prohibited|off-limits, strictly? off limits, not allowed|permitted";
export const BEFORE = "before, prior to";
/** The end of a turn, as in "before you finish". */
export const FINISHING = `finish~ up?, finish~|end~ a|the|your|each|any turn|task, you're|are done|finished,
  say~|claim~|report~|declare~ that? you're|it's? done|finished, say~|claim~ that? you|it are|is done|finished,
  tell~ me you're|it's done|finished, call~ it|anything done|finished`;
export const USE = "use~, prefer, stick to|with, switch~ back? to";
export const RUN = "run~, ran, execute~, invoke~, start~, launch~";
export const EDIT = `edit~, touch~, change~, modify~, alter~, update~, overwrite~, rewrite~, reformat~, regenerate~,
  hand-edit~, write~ anything? to|into|in, mess~ with, make~? any? changes|edits|modifications to|in|under|inside`;
export const WRITE = "use~, add~, put~, write~, leave~, include~, introduce~, call~";
export const REMOVE = "delete~, remove~, rename~, move~";
/** The verbs that a piece of work is usually asked for with. */
export const TASKS =
  `add, fix, implement, create, run, commit, push, update, write, show, look, check, investigate, review,
  refactor, rename, remove, delete`;
export const DETERMINERS = "the, a, an, any, all of?, my, our, your, this, that, these, those";
export const PRONOUNS = "i, i'm, i'll, i've, i'd, you, we, we're, it, it's, that's, they, they're, them, me, there";
export const AUXILIARIES = "is, are, was, be, has, have, must, should, can, may, will, do, does, need, needs";
export const CONJUNCTIONS = "and, but, so, then";
/** What may follow an order without narrowing it. Anything else, as in "don't push to the stack", makes it unclear. */
export const AFTERTHOUGHTS = `${CONJUNCTIONS}, ${PLEASE}, ${FOR_NOW}, ${FOR_GOOD}, ${THIS_SESSION}, ${THIS_PROJECT},
  ${ONCE}, in|for|across all|any|every my? project~|repo~, just|right? yet|now, today, tonight, this session|week, again, anyway,
  at all, ever, earlier, either, too, as well, here, though, tho, because, since|as it|it's|i|we|they|that, directly, locally,
  yourself, anywhere, anything, automatically, manually, by hand|yourself, on your own, on my behalf, for me,
  under any, for any reason, for anything, in any way, at any, no matter, whatever, even, on this branch|machine|repo, instead, thanks, just,
  i, i'll, i'm, we, it's, they're, that's, when|while|after you|you're|i|i'm, after each|every`;
