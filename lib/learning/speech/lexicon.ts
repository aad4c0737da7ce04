/**
 * The English word classes that cues are written in. Entries are separated by "|", in lower case and without
 * apostrophes, and may be several words long. words.ts adds PLURAL, PAST, ING and NAME, going by a word's shape,
 * and OTHER for a word of no class.
 */
export const CLASSES: Record<string, string> = {
  // What a clause may open with before it gets to the point.
  FILLER: "ok|okay|yes|yeah|yep|yup|sure|great|good|nice|perfect|thanks|cool|alright|right|hmm|hm|oh|ah|ugh|well|so|" +
    "and|but|also|plus|then|now|just|please|actually|btw|fyi|anyway|again|still|maybe|perhaps|however|hey|sorry|" +
    "lgtm|nope|nah|no|wait|fine|seriously|honestly|definitely|really|looks good|sounds good|go ahead|by the way|" +
    "i think|i guess|for now|ideally|probably|obviously|except|because|since",
  REQUEST: "can you|could you|would you|will you|can we|could we|lets|let us|we could|we can|how about|how about we|" +
    "what if we|why dont we|why not|would it be ok if we|is it ok if we|is it possible to|would it be possible to|" +
    "any chance you could|mind|do you mind|try to|try and|i want you to|i need you to|id like you to|i want to|" +
    "id like to|we should|we need to|we want to|you should|you need to|you can|you could|feel free to|make sure|" +
    "make sure to|make sure you|be sure to|remember to|dont forget to|is there any chance you could|" +
    "is there a way you could|do you think you could|would you be able to|you just|id ask you to|" +
    "it would help if you",
  JOINT: "but|also|btw|oh and|and then|so|because|by the way|can you|could you|can we|could we|lets|make sure|" +
    "from now on|going forward|and please|and no|and only|and now|and just",

  // Verbs, by whether they set a task, describe a way of working or hold a state.
  TASK: "fix|implement|add|create|build|rename|remove|delete|refactor|investigate|debug|migrate|convert|upgrade|bump|" +
    "revert|undo|rerun|retry|continue|proceed|carry on|start|finish|look|take|find|figure|sort|move|swap|replace|" +
    "change|make|do|go|get|set|clean|generate|draft|summarise|summarize|explain|open|try|read|ship|drop",
  ROUTINE: "run|write|put|commit|push|merge|rebase|squash|deploy|test|check|verify|update|log|store|sign|import|" +
    "format|lint|wrap|return|throw|raise|handle|install|edit|document|mention|include|show|tell|give|pin|stage|" +
    "place|pass|define|declare|validate|split|group|tag|mark|print|search|branch|call|save|send|stop|pause|report|" +
    "comment|capitalize|capitalise|quote|escape|cite|link|target|activate|launch|invoke|execute|review|notify",
  MEDDLE: "touch|modify|change|edit|push|commit|merge|deploy|use|add|delete|remove|run|create|install|rewrite|" +
    "reformat|refactor|mock|hardcode|force|ask|guess|assume|skip|amend|bother|worry|ever|write|put|introduce|break",
  HOLD: "keep|leave|avoid|stick|stay|prefer|favor|favour|follow|match|mirror|treat|assume|default to|preserve|" +
    "maintain|retain|respect|refrain|steer clear|hold off|ignore|skip|use|reuse|prefix|limit|restrict|be|focus|" +
    "work in|work on a|work off|work from|work with|answer in|reply|respond|speak|talk|name|spell|refer to|rely|" +
    "aim|prioritize|prioritise|minimize|minimise|omit|exclude|go easy|tone down|cut the|lay off|hands off|err on|" +
    "watch out|careful|beware|bear in mind|note that|remember|indent|standardize|standardise|delegate|forget about|" +
    "hold|freeze|postpone|defer|park|forgo|go slow|take care|pay attention|lean|opt for|get by|make do",
  CONSULT: "ask|check with|check in|confirm with|wait for|wait until|wait till|get my|run it by|run it past|" +
    "let me review|let me approve|let me decide|warn me|ping me|consult|flag",
  STAY: "stay|stays|remain|remains|keep|match|follow|live|go in|go into|go under|go through|use|be kept|be named|" +
    "be called|be written|be left|be using|be done|be run|be consistent|not|never|always|only|still",
  RESIDE: "go in|goes in|go into|goes into|go under|goes under|go through|goes through|go to|belong|belongs|live in|" +
    "lives in|live under|lives under|live next|is called|are called|its called|stay|stays|come from",

  // Mood.
  DONT: "dont|do not|never|not|no more|no need|no longer|under no circumstances|enough with|enough of",
  MUST: "must|mustnt|has to|have to|need to|needs to|should|shouldnt|ought to|supposed to|meant to|cant|cannot|" +
    "may not|shall",
  BE: "is|are|was|were|be|been|am|im|its|thats|theyre|youre|theres|isnt|arent",
  AUX: "do|does|did|can|could|will|would|should|must|has|have|had|may|might|to|if|or|why|still|but|and|maybe",
  ASKS: "what|whats|why|how|hows|where|wheres|which|who|whos|is|are|was|does|did|has|isnt|arent|doesnt|didnt|should|" +
    "shouldnt|shall|do we|do you|do i|do they|have you|have we|can i|would it|would that|will it|will this|" +
    "must the|must we|must i|when do|when did|when does|when is|any idea|dont we|dont you|i wonder|not sure",
  LIKE: "prefer|rather|hate|dislike|wish|appreciate|dont want|do not want|dont like|do not like|dont care|dont need|" +
    "dont love|dont trust|cant stand|never want|always want|only want|expect you|told you|said|asked you",
  FEEL: "know|think|see|understand|get|remember|recall|have|seem|work|mind|sure|really know|believe|follow|quite",

  // Who and what is spoken of.
  SUBJECT: "i|we|you|they|it|he|she|that|which|who|users|people",
  DET: "the|a|an|this|that|these|those|it|them|me|us|my|our|your|its|some|another|both|up|out|again|back",
  LACK: "idea|clue|luck|rush|worries|problem|errors|error|difference|dice|output|response",
  THAT_ONE: "that one|this one|the first|the second|the third|the last|the other|the latter|the former|option",
  ANY: "all|any|every|each|new|anything|everything|nothing|nobody|future",
  WORK: "commit|commits|pr|prs|branch|branches|test|tests|comments|docs|docstrings|code|files|functions|names|naming|" +
    "imports|types|errors|migrations|changes|messages|answers|responses|replies|diffs|dependencies|scripts",
  BRIEF: "small|smaller|short|shorter|less|fewer|brief|concise|simple|minimal|atomic|terse|plain|too many|too much|" +
    "too verbose|lowercase",
  REPO: "this repo|this repository|this project|this codebase|our codebase|this team|around here|this machine",
  SOURCE: "docs|doc|documentation|readme|reviewer|review|comment|linter|error|warning|log|logs|message|scan|bot|" +
    "output|it|tooltip|label|copilot|coderabbit|feedback|ticket",

  // What hints.ts weighs.
  CRAFT: "style|pattern|patterns|logging|mocks|helper|helpers|stdlib|library|libraries|dependency|linter|prod|main|" +
    "master|develop|migration|monorepo|prototype|word|term|case|types|exceptions|abstraction|changelog|flag",
  VALUE: "better|cleaner|simpler|clearer|safer|easier|useless|pointless|noise|noisy|ugly|messy|hacky|annoying|imo|" +
    "needed|necessary|important|matters|readable|idiomatic|ancient|outdated|obsolete|waste|risky|dangerous|love|" +
    "breaking change|breaking changes|priority|acceptable|unacceptable|proper|properly|retired",
  SYMPTOM: "fails|failing|failed|fail|error|broken|broke|crash|crashes|crashing|bug|hangs|weird|getting|seeing|" +
    "happens|shows|loads|doesnt work|not working|doesnt show|wont|blank|is still|are still|its still|slow|pass|" +
    "passes",

  // Scope in time.
  ONWARD: "from now on|from here on|from here|going forward|moving forward|in future|in the future|next time|" +
    "henceforth|for the rest|rest of the session|this session|for the remaining|until i|until we|till i|unless i|" +
    "until further notice|for the time being|at all times|by default|as a rule|in general|no matter what",
  EACH_TIME: "whenever|every time|each time|any time|anytime|as you go|as we go|along the way|after each|after every|" +
    "before each|before every|before any|after any|with every|on every|for any|for anything|at a time|per commit|" +
    "always|throughout|when possible|where possible|wherever|if needed|when needed|in doubt|from the start|" +
    "across the board|consistently|in all cases|at the end of each|at the end of every",
  ONCE: "this time|this once|for this one|on this one|after this|just now|right away",
  FOR_NOW: "for now|today|tonight|yet|this session|this task|this pr|this branch|this ticket|this week|this time|" +
    "after this|until|till|for the moment|for the time being|right now|tomorrow|temporarily|this afternoon",
  WHEN: "if|when|whenever|before|after|once|while|unless|until|every time|each time|any time|anytime|for|in",

  // Words that say outright what may be done.
  TABOO: "off limits|off-limits|no-go|no go|banned|forbidden|not allowed|prohibited|frozen|out of scope|sacred|" +
    "not yours|untouched|off the table|out of bounds|non-negotiable|mandatory|source of truth|a must|no-no|" +
    "hands-off|dead code|another team|other team|someone elses|not ours",
  GUARDED: "generated|autogenerated|auto-generated|read only|read-only|readonly|deprecated|legacy|vendored|" +
    "intentional|on purpose|deliberate|by design|shared|production|prod|flaky|pinned|managed|maintained|owned",
  CUSTOM: "convention|conventions|our policy|company policy|team policy|house style|style guide|our style|" +
    "our standard|our workflow|how we|way we|rule of thumb|the rule is|my preference|pet peeve|team prefers|" +
    "team uses|team likes|whatever you do|heads up|for the record|for reference|just so you know|good practice|" +
    "team thing|the right way|the correct way|the right command|the correct command|the proper way",
  UNASKED: "without asking|without my|without me|without checking|without telling|without permission|" +
    "without approval|without confirmation|without touching|without changing|without breaking|without adding|" +
    "my approval|my ok|my go-ahead|my permission|my sign-off|my review",
  INSTEAD: "instead|rather than|in favor of|in favour of",
  RULES: "rule|rules|constraint|constraints|guidelines|conventions|preferences|important|reminder|restrictions|" +
    "guardrails|donts|note|nb",
  ALLOWED: "fair game|unfrozen|allowed|fine|ok|okay|safe|free|good|unlocked|open|lifted",
  RETRACT: "scratch that|strike that|changed my mind|take that back|take it back|forget that|forget what i|" +
    "ignore what i|disregard|forget my|ignore my|no longer applies|doesnt apply|green light|you have my permission|" +
    "you have permission|nevermind the|never mind the|never mind what|never mind that|never mind about|fair game",

  // Words that reach beyond this session.
  LASTING: "future sessions|future session|later sessions|future conversations|future chats|any session|" +
    "every session|all sessions|next session|across sessions|next time we|future work|for the future|" +
    "for future reference|for next time|every ticket|house rule|standing rule|standing instruction|permanent rule|" +
    "permanent habit|project rule|team rule|company policy|team policy|always will be|your memory|long-term memory|" +
    "long term memory|not just today|not just this session|standing preference|permanent note|future chat|" +
    "future conversation|every conversation|every chat|any other day|other sessions|new sessions",
  EVERYWHERE: "all my projects|all of my projects|all our projects|any of my projects|all my repos|all our repos|" +
    "any of my repos|every project|any project|every repo|any repo|every codebase|any codebase|" +
    "whatever the project|whatever the repo|whichever project|whatever project|regardless of project|" +
    "regardless of the project|global preference|global rule",
  FOREVER: "permanently|for good|forever|for always|to memory|globally|long term|long-term",
  MEMORISE: "remember|memorize|memorise|note|save that|save this|commit that|commit this|write that down|" +
    "write this down|keep in mind|keep this in mind|keep that in mind|dont forget|save it|keep it in memory|" +
    "keep that in memory|keep this in memory",
};

/** Shorthand and common slips of the words that cues lean on. */
export const SPELLINGS: Map<string, string> = new Map(Object.entries({
  u: "you",
  ur: "your",
  pls: "please",
  plz: "please",
  pleas: "please",
  plese: "please",
  thx: "thanks",
  dotn: "dont",
  dnot: "dont",
  dnt: "dont",
  odnt: "dont",
  donot: "dont",
  nevr: "never",
  nver: "never",
  neevr: "never",
  alwasy: "always",
  allways: "always",
  alway: "always",
  alwyas: "always",
  remeber: "remember",
  rember: "remember",
  remmeber: "remember",
  befor: "before",
  b4: "before",
  "w/o": "without",
  wihtout: "without",
  insted: "instead",
  shoud: "should",
  shoudl: "should",
  prefered: "preferred",
  perfer: "prefer",
  teh: "the",
}));
