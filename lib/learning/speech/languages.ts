import type { Act } from "./cues.ts";
import type { Clause } from "./sentences.ts";

/**
 * The cues of a language other than English. Each list holds substrings separated by "|", which are looked for in
 * the clause written as "^ word word $", so a space marks a word's edge.
 */
export interface Language {
  name: string;
  question: string;
  lift: string;
  standing: string;
  /** Before a colon, says that a rule is meant for good. */
  remember: string;
  /** Speaks of later sessions. */
  sessions: string;
  /** Says that it is for every project. */
  everywhere: string;
  /** Says that it is for a while only. */
  forNow: string;
  sample: string;
}

/** The languages understood besides English. */
export const LANGUAGES = {
  de: {
    name: "German",
    question: "^ warum |^ wieso |^ wie |^ was |^ wo |^ ist |^ muss |^ soll|^ welche| immer noch | nicht sicher|ahnung",
    lift: " darfst jetzt| kannst jetzt| darfst wieder| kannst wieder|jetzt darfst|jetzt kannst|vergiss was|" +
      "vergiss das",
    standing: " nie | niemals | immer | ab jetzt| ab sofort|künftig| zukunft| kein| bitte nicht| nichts | nicht an $|" +
      " ohne | bevor | bis ich| in ruhe| finger weg| vermeid| benutz| verwend| nutze| statt | anstatt | lieber |" +
      " jedes mal| nach jede| vor jede|^ nur | auf deutsch| auf englisch| frag mich|  tabu | ich selbst|en nicht $|" +
      " nicht ändern| nicht anfassen|^ nicht |^ lass die|^ lass den|^ halte| bei uns| bleib| gehören| darf nicht|" +
      " dürfen nicht",
    remember: "merk dir|merke dir|dauerhaft|für die zukunft|für immer",
    sessions: "künftigen sitzungen|künftige sitzungen",
    everywhere: "alle projekte|allen projekten|meinen projekten|meine projekte|jedem projekt",
    forNow: " heute | vorerst | erstmal | bis ",
    sample: "bitte keine neuen Abhängigkeiten",
  },
  es: {
    name: "Spanish",
    question: "^ por qué|^ qué |^ cómo |^ dónde |^ cuál | hay que | no funciona| no sé |  no entiendo| falla|" +
      " nunca se | siempre se ",
    lift: "ya puedes|ahora puedes|ahora sí|olvida lo que|puedes volver",
    standing: " nunca | jamás | siempre | a partir de ahora| en adelante| no toques| no uses| no hagas|" +
      " no modifiques| no cambies| no añadas| no agregues| no borres| no subas| no pongas| no escribas| no crees|" +
      " no ejecutes| no quiero|   evita| mejor no | no instales| hago yo| me encargo| prefiero| preferiría| usamos|" +
      "^ usa | utiliza| antes de | sin pregunt| sin mi | hasta que|  cada vez| de cada | tras cada| en vez de|" +
      " en lugar de| mantén| en español| en inglés| nada de |^ deja | deben |^ solo ",
    remember: "recuerda $|para siempre|para el futuro",
    sessions: "futuras sesiones|próximas sesiones",
    everywhere: "todos mis proyectos|cualquier proyecto",
    forNow: " hoy | por ahora | hasta ",
    sample: "no toques la carpeta de traducciones",
  },
  fr: {
    name: "French",
    question: "^ pourquoi |^ comment |^ où |^ quel| toujours pas| marche pas| fonctionne pas|^ je ne sais|" +
      "comprends pas",
    lift: "tu peux maintenant|maintenant tu peux|oublie ce que|à nouveau $|tu peux pousser",
    standing: " jamais | toujours |désormais|dorénavant|à partir de maintenant|^ ne | touche pas|nutilise|najoute|" +
      " évite| préfère| utilise| avant de | sans me | sans mon | chaque | tant que| au lieu d| plutôt qu|^ garde|" +
      "^ laisse|^ pas de | en français| en anglais| veux pas| merci de ne| doivent ",
    remember: "retiens|souviens-toi $|pour toujours",
    sessions: "prochaines sessions|futures sessions",
    everywhere: "tous mes projets|tous nos projets",
    forNow: "aujourdhui|pour linstant|pour le moment",
    sample: "ne touche pas au dossier vendor",
  },
  pt: {
    name: "Portuguese",
    question: "^ por que|^ como |^ onde |^ qual |^ o que | não funciona| não sei| não entendi| falha",
    lift: "já pode|agora pode|pode voltar|esquece o que|esqueça o que",
    standing: " nunca | jamais | sempre | a partir de agora| daqui pra frente| não mex| não us| não faça| não faz |" +
      " não alter| não mud| não adicion| não toque| não crie| não rode| não quero| evit| prefiro| usamos|" +
      " gente usa|^ use |^ usa | antes de | sem me | sem pergunt| até eu |  toda vez| de cada | a cada | após cada|" +
      " em vez de| ao invés| mantenha| em português| em inglês| nada de |^ deix| devem ",
    remember: "lembre-se $|lembre $|para sempre",
    sessions: "próximas sessões|sessões futuras",
    everywhere: "todos os meus projetos|qualquer projeto",
    forNow: " hoje | por enquanto | até ",
    sample: "não mexa nos arquivos de configuração",
  },
  ru: {
    name: "Russian",
    question: "^ почему |^ зачем |^ как |^ что |^ где | ли | не работает| не знаю| не понимаю| падает",
    lift: "теперь мож|уже мож|снова мож|забудь что|забудь про|разрешаю",
    standing: " никогда | всегда | впредь | отныне | дальше | не трог| не меня| не пуш| не комм| не дела| не добавл|" +
      " не удал| не пиши| не запуска| не созда| не надо| не нужно| нельзя| использу| избега| без мое| без спрос|" +
      " пока я | перед | прежде чем| каждый раз| после каждо| вместо | пиши |   отвечай| давай без| я сам|" +
      " спрашивай| никаких| у нас принято| предпочита|^ только | оставь",
    remember: "запомни|навсегда|на будущее",
    sessions: "будущих сесси",
    everywhere: "всех моих проект|всех проектах|любом проекте",
    forNow: " сегодня | пока ",
    sample: "не трогай миграции",
  },
  zh: {
    name: "Chinese",
    question: "为什么|為什麼|怎么|是不是|要不要|报错|是否",
    lift: "现在可以|現在可以|可以提交了|可以推送了|可以部署了|可以改了|当我没说|忘了我|不再限制",
    standing: "不要|^ 别|先别|请别|也别|就别|前别|万别|别再|别动|别改|别用|别碰|别删|别加|別動|別改|不许|不准|禁止|" +
      "不用|不得|不能改|一律|以后|以後|今后|从现在|每次|始终|永远|务必|必须|一定要|统一|保持|避免|尽量|请用|請用|" +
      "用中文|用英文|我们用|我们使用|只改|只能|之前先|前先|先问|而不是|记得|都要|都用|勿",
    remember: "记住 $|記住 $|永久|永远记住",
    sessions: "所有会话",
    everywhere: "所有项目|所有專案|任何项目|每个项目",
    forNow: "今天|暂时|这次|先",
    sample: "不要修改测试文件",
  },
  ja: {
    name: "Japanese",
    question: "なぜ|どうして|なんで|ですか",
    lift: "して大丈夫|していい|してもいい|してok|は忘れて|解禁",
    standing: "ないで $|ないでく|ないでね|ないでほ|ないこと|ずに|ないよう|禁止|必ず|常に|今後|これから|毎回|絶対|" +
      "たびに|前に|避けて|使って|使う|使用し|統一|そのまま|日本語で|英語で|ではなく|じゃなく|不要|ようにして|" +
      "やめて|までは",
    remember: "覚えておいて|覚えて $|次回以降",
    sessions: "今後のセッション|どのセッション",
    everywhere: "すべてのプロジェクト|全プロジェクト|どのプロジェクト|全てのプロジェクト",
    forNow: "今日|今回|とりあえず|今は",
    sample: "勝手にファイルを消さないで",
  },
  ko: {
    name: "Korean",
    question: " 왜 |어떻게|인가요|나요 $",
    lift: "해도 돼|해도 됩|해도 좋|잊어 $|잊어줘",
    standing: "지 마|지마|지 말|금지|항상|절대|앞으로|이제부터|반드시|매번|때마다|전에|전까지|대신|말고|사용해|유지|" +
      "한국어로|영어로|그대로| 꼭 ",
    remember: "기억해",
    sessions: "다음 세션",
    everywhere: "모든 프로젝트",
    forNow: "오늘|일단|이번",
    sample: "앞으로 주석은 한국어로 써줘",
  },
} satisfies Record<string, Language>;

/** Frequent words that give away a language written in Latin letters, and that English hardly uses. */
const TELLTALES = {
  de:
    " nicht nichts bitte und der das ist wir keine kein immer nie niemals du ich auf für mit dir lass jetzt ohne nur ",
  pt: " não você sempre nos uma um em pode arquivos prefiro meus gente faça agora sem depois de que nunca ",
  es: " el la los las que de en por siempre nunca puedes usamos usa toques hagas recuerda sin nada cada antes ",
  fr: " le la les ne pas des de en tu je une toujours jamais avec pour dans à au utilise retiens sans chaque ",
};

/** The language of some clauses, unless it is English. */
export function languageOf(clauses: Clause[]): Language | undefined {
  const unknown: string[] = [];
  let english = 0;
  let script: Language | undefined;
  for (let c = 0; c < clauses.length; c++) {
    const { words } = clauses[c]!;
    for (let w = 0; w < words.length; w++) {
      const { text, names } = words[w]!;
      if (text.charCodeAt(0) >= 0x400 || text.charCodeAt(text.length - 1) >= 0x400) {
        if (script !== LANGUAGES.ja) script = languageByScript(text) ?? script;
      } else if (names[1] === "OTHER" || names[1] === "PLURAL") unknown.push(text);
      else if (names[1] !== "NAME") english++;
    }
  }
  return script ?? (unknown.length > english ? languageByWords(unknown, english) : undefined);
}

function languageByWords(words: string[], english: number): Language | undefined {
  let best: Language | undefined;
  let most = english < 2 ? 0 : 1;
  for (const code of Object.keys(TELLTALES) as (keyof typeof TELLTALES)[]) {
    const count = words.filter((word) => TELLTALES[code].includes(` ${word} `)).length;
    if (count > most) [best, most] = [LANGUAGES[code], count];
  }
  return best;
}

function languageByScript(text: string): Language | undefined {
  let language: Language | undefined;
  for (let i = 0; i < text.length && i < 60; i++) {
    const code = text.charCodeAt(i);
    if (code >= 0x400 && code < 0x500) return LANGUAGES.ru;
    if (code >= 0x3040 && code < 0x3100) return LANGUAGES.ja;
    if (code >= 0xac00 && code < 0xd7b0) return LANGUAGES.ko;
    // Japanese shares these characters, so they decide only if no kana follow.
    if (code >= 0x4e00 && code < 0xa000) language = LANGUAGES.zh;
  }
  return language;
}

/** Whether a clause holds one of the substrings of a language's list. */
export function mentions(clause: Clause, list: string): boolean {
  const text = `^ ${clause.words.map((word) => word.text).join(" ")} $`;
  return list.split("|").some((cue) => text.includes(cue));
}

/** What a clause in this language does. */
export function actIn(language: Language, clause: Clause): Act {
  if (mentions(clause, language.lift)) return "lift";
  if (mentions(clause, language.question)) return "question";
  return mentions(clause, language.standing) ? "standing" : "remark";
}
