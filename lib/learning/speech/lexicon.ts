/**
 * The English word classes that cues are written in. Entries are separated by "|", have no apostrophes, and may be
 * several words long. Only an entry's first letter is a capital, which lets a search skip from entry to entry.
 * words.ts adds PLURAL, PAST, ING and NAME, going by a word's shape, and ADVERB or OTHER for a word of no class.
 */
export const CLASSES: Record<string, string> = {
  // What a clause may open with before it gets to the point.
  FILLER: "Ok|Okay|Yes|Yeah|Yep|Yup|Sure|Great|Good|Nice|Perfect|Thanks|Cool|Alright|Right|Hmm|Hm|Oh|Ah|Ugh|Well|So|" +
    "And|But|Also|Plus|Then|Now|Just|Please|Actually|Btw|Fyi|Anyway|Again|Still|Maybe|Perhaps|However|Hey|Sorry|Lgtm|" +
    "Nope|Nah|No|Wait|Fine|Seriously|Honestly|Definitely|Really|Looks good|Sounds good|Go ahead|By the way|I think|" +
    "I guess|For now|Ideally|Probably|Obviously|Except|Because|Since|Ya|Yea|Awesome|Excellent|Alrighty|Oops|Um|Umm|" +
    "Uh|Aha|Thank you",
  REQUEST: "Can you|Could you|Would you|Will you|Can we|Could we|Lets|Let us|We could|We can|How about|How about we|" +
    "What if we|Why dont we|Why not|Would it be ok if we|Is it ok if we|Is it possible to|Would it be possible to|" +
    "Any chance you could|Mind|Do you mind|Try to|Try and|I want you to|I need you to|Id like you to|I want to|" +
    "Id like to|We should|We need to|We want to|You should|You need to|You can|You could|Feel free to|Make sure|" +
    "Make sure to|Make sure you|Be sure to|Remember to|Dont forget to|Is there any chance you could|" +
    "Is there a way you could|Do you think you could|Would you be able to|You just|Id ask you to|" +
    "It would help if you",
  JOINT: "But|Also|Btw|Oh and|And then|So|Because|By the way|Can you|Could you|Can we|Could we|Lets|Make sure|" +
    "From now on|Going forward|And please|And no|And only|And now|And just",

  // Verbs, by whether they set a task, describe a way of working or hold a state.
  TASK: "Fix|Implement|Add|Create|Build|Rename|Remove|Delete|Refactor|Investigate|Debug|Migrate|Convert|Upgrade|Bump|" +
    "Revert|Undo|Rerun|Retry|Continue|Proceed|Carry on|Start|Finish|Look|Take|Find|Figure|Sort|Move|Swap|Replace|" +
    "Change|Make|Do|Go|Get|Set|Clean|Generate|Draft|Summarise|Summarize|Explain|Open|Try|Read|Ship|Drop",
  ROUTINE: "Run|Write|Put|Commit|Push|Merge|Rebase|Squash|Deploy|Test|Check|Verify|Update|Log|Store|Sign|Import|" +
    "Format|Lint|Wrap|Return|Throw|Raise|Handle|Install|Edit|Document|Mention|Include|Show|Tell|Give|Pin|Stage|" +
    "Place|Pass|Define|Declare|Validate|Split|Group|Tag|Mark|Print|Search|Branch|Call|Save|Send|Stop|Pause|Report|" +
    "Comment|Capitalize|Capitalise|Quote|Escape|Cite|Link|Target|Activate|Launch|Invoke|Execute|Review|Notify",
  MEDDLE: "Touch|Modify|Change|Edit|Push|Commit|Merge|Deploy|Use|Add|Delete|Remove|Run|Create|Install|Rewrite|" +
    "Reformat|Refactor|Mock|Hardcode|Force|Ask|Guess|Assume|Skip|Amend|Bother|Worry|Ever|Write|Put|Introduce|Break",
  HOLD: "Keep|Leave|Avoid|Stick|Stay|Prefer|Favor|Favour|Follow|Match|Mirror|Treat|Assume|Default to|Preserve|" +
    "Maintain|Retain|Respect|Refrain|Steer clear|Hold off|Ignore|Skip|Use|Reuse|Prefix|Limit|Restrict|Be|Focus|" +
    "Work in|Work on a|Work off|Work from|Work with|Answer in|Reply|Respond|Speak|Talk|Name|Spell|Refer to|Rely|" +
    "Aim|Prioritize|Prioritise|Minimize|Minimise|Omit|Exclude|Go easy|Tone down|Cut the|Lay off|Hands off|Err on|" +
    "Watch out|Careful|Beware|Bear in mind|Note that|Remember|Indent|Standardize|Standardise|Delegate|Forget about|" +
    "Hold|Freeze|Postpone|Defer|Park|Forgo|Go slow|Take care|Pay attention|Lean|Opt for|Get by|Make do",
  CONSULT: "Ask|Check with|Check in|Confirm with|Wait for|Wait until|Wait till|Get my|Run it by|Run it past|" +
    "Let me review|Let me approve|Let me decide|Warn me|Ping me|Consult|Flag",
  STAY: "Stay|Stays|Remain|Remains|Keep|Match|Follow|Live|Go in|Go into|Go under|Go through|Use|Be kept|Be named|" +
    "Be called|Be written|Be left|Be using|Be done|Be run|Be consistent|Not|Never|Always|Only|Still",
  RESIDE: "Go in|Goes in|Go into|Goes into|Go under|Goes under|Go through|Goes through|Go to|Belong|Belongs|Live in|" +
    "Lives in|Live under|Lives under|Live next|Is called|Are called|Its called|Stay|Stays|Come from",

  // Mood.
  DONT: "Dont|Do not|Never|Not|No more|No need|No longer|Under no circumstances|Enough with|Enough of",
  MUST: "Must|Mustnt|Has to|Have to|Need to|Needs to|Should|Shouldnt|Ought to|Supposed to|Meant to|Cant|Cannot|" +
    "May not|Shall",
  BE: "Is|Are|Was|Were|Be|Been|Am|Im|Its|Thats|Theyre|Youre|Theres|Isnt|Arent",
  AUX: "Do|Does|Did|Can|Could|Will|Would|Should|Must|Has|Have|Had|May|Might|To|If|Or|Why|Still|But|And|Maybe",
  ASKS: "What|Whats|Why|How|Hows|Where|Wheres|Which|Who|Whos|Is|Are|Was|Does|Did|Has|Isnt|Arent|Doesnt|Didnt|Should|" +
    "Shouldnt|Shall|Do we|Do you|Do i|Do they|Have you|Have we|Can i|Would it|Would that|Will it|Will this|" +
    "Must the|Must we|Must i|When do|When did|When does|When is|Any idea|Dont we|Dont you|I wonder|Not sure",
  LIKE: "Prefer|Rather|Hate|Dislike|Wish|Appreciate|Dont want|Do not want|Dont like|Do not like|Dont care|Dont need|" +
    "Dont love|Dont trust|Cant stand|Never want|Always want|Only want|Expect you|Told you|Said|Asked you",
  FEEL: "Know|Think|See|Understand|Get|Remember|Recall|Have|Seem|Work|Mind|Sure|Really know|Believe|Follow|Quite",

  // Who and what is spoken of.
  SUBJECT: "I|We|You|They|It|He|She|That|Which|Who|Users|People",
  DET: "The|A|An|This|That|These|Those|It|Them|Me|Us|My|Our|Your|Its|Some|Another|Both|Up|Out|Again|Back",
  LACK: "Idea|Clue|Luck|Rush|Worries|Problem|Errors|Error|Difference|Dice|Output|Response",
  THAT_ONE: "That one|This one|The first|The second|The third|The last|The other|The latter|The former|Option",
  ANY: "All|Any|Every|Each|New|Anything|Everything|Nothing|Nobody|Future",
  WORK: "Commit|Commits|Pr|Prs|Branch|Branches|Test|Tests|Comments|Docs|Docstrings|Code|Files|Functions|Names|Naming|" +
    "Imports|Types|Errors|Migrations|Changes|Messages|Answers|Responses|Replies|Diffs|Dependencies|Scripts",
  BRIEF: "Small|Smaller|Short|Shorter|Less|Fewer|Brief|Concise|Simple|Minimal|Atomic|Terse|Plain|Too many|Too much|" +
    "Too verbose|Lowercase",
  REPO: "This repo|This repository|This project|This codebase|Our codebase|This team|Around here|This machine",
  SOURCE: "Docs|Doc|Documentation|Readme|Reviewer|Review|Comment|Linter|Error|Warning|Log|Logs|Message|Scan|Bot|" +
    "Output|It|Tooltip|Label|Copilot|Coderabbit|Feedback|Ticket",

  // What hints.ts weighs.
  CRAFT: "Style|Pattern|Patterns|Logging|Mock|Mocks|Mocking|Helper|Helpers|Stdlib|Library|Libraries|Dependency|Deps|" +
    "Linter|Formatter|Prod|Production|Staging|Main|Master|Develop|Upstream|Migration|Monorepo|Prototype|Word|Term|" +
    "Case|Camelcase|Snake_case|Kebab-case|Exceptions|Abstraction|Abstractions|Changelog|Flag|Flags|Api|Schema|Repo|" +
    "Package|Packages|Module|Modules|Folder|Directory|Suite|Ci|Venv|Shell|Os|Windows|Linux|Mac|Macos|Wsl|Docker|Node|" +
    "Python|Npm|Pnpm|Yarn|Bun|Uv|Pip|Makefile|Script|Compat|Compatibility|Backwards|Backward|Performance|Security|" +
    "Readability|Correctness|Coverage|Scope|Goal|Spelling|English|Emoji|Emojis|Summary|Summaries|Plan|Questions|" +
    "Fallback|Fallbacks|Hack|Hacks|Workaround|Workarounds|Boilerplate|Refactor|Refactors|Refactoring|Interface|" +
    "Interfaces|Classes|Components|Variables|Constants|Tdd|Ticket|Subagent|Subagents|Agents|Worktree|Logic|Core|Sudo|" +
    "Fork|Sandbox|Cli|Config|Env|Server|Service|Services|Framework",
  VALUE: "Better|Cleaner|Simpler|Clearer|Safer|Easier|Useless|Pointless|Noise|Noisy|Ugly|Messy|Hacky|Annoying|Imo|" +
    "Needed|Necessary|Important|Matters|Readable|Idiomatic|Ancient|Outdated|Obsolete|Waste|Risky|Dangerous|Love|" +
    "Breaking change|Breaking changes|Priority|Acceptable|Unacceptable|Proper|Properly|Retired|Enough|Overkill|" +
    "Verbose|Chatty|Wordy|Overengineering|Over-engineering|Overengineered|Over-engineered|Complicated|Complex|" +
    "Unreadable|Hard to read|Expensive|Concern|An option|Careful|Carefully|No point|The point|Whole point|Fancy|" +
    "Nervous|Hope|Hoping|Rather|Sooner|Hide|Hides|Directive|Principle",
  SYMPTOM: "Fails|Failing|Failed|Fail|Error|Broken|Broke|Crash|Crashes|Crashing|Bug|Hangs|Weird|Getting|Seeing|" +
    "Shows|Loads|Doesnt work|Not working|Doesnt show|Wont|Blank|Is still|Are still|Its still|Slow|Pass|Passes|Issue|" +
    "Issues|The problem|Wrong|Missing|Empty|Stuck|Stale|Null|Undefined|Returns|Says|Showing|Appears|Displayed|" +
    "Disappears|Nothing happens|No longer works|Typo|Odd|Strange|Complaining|Timeout|Times out|Seen|Notice|Noticed|" +
    "Cut off|Off by|Red|The errors|Cant tell",
  SCREEN: "Button|Buttons|Page|Pages|Screen|Modal|Dialog|Sidebar|Navbar|Header|Footer|Menu|Dropdown|Tooltip|Icon|" +
    "Logo|Tab|Panel|Chart|Table|Row|Rows|Column|List|Form|Field|Input|Label|Title|Text|Color|Colour|Colors|Colours|" +
    "Background|Border|Font|Click|Clicking|Press|Scroll|Hover|Select|User|Users|Login|Display|Show|Image|Link|Card|" +
    "View|Window|Spinner|Toggle",
  CHAT: "Thanks|Thank you|Good|Great|Nice|Perfect|Awesome|Cool|Interesting|Makes sense|Morning|Bad|Sorry|Lol|Done|" +
    "Working|Works|Green|Correct|Right|Exactly|Ready|Idea|Much better|Much faster",
  LASTS: "Runs|Uses|Lives|Comes|Goes|Takes|Needs|Requires|Expects|Wants|Gets|Handles",
  STATE: "Done|Up|Down|Green|Ready|Fine|Good|Great|Ok|Okay|Back|Gone|Behind|Ahead|Merged|Deployed|Fixed|Finished|" +
    "Complete|Correct|Right|Live|Running|Close|Passing|The one",

  // Scope in time.
  ONWARD: "From now on|From here on|From here|Going forward|Moving forward|In future|In the future|Next time|" +
    "Henceforth|For the rest|Rest of the session|This session|For the remaining|Until i|Until we|Till i|Unless i|" +
    "Until further notice|For the time being|At all times|By default|As a rule|In general|No matter what",
  EACH_TIME: "Whenever|Every time|Each time|Any time|Anytime|As you go|As we go|Along the way|After each|After every|" +
    "Before each|Before every|Before any|After any|With every|On every|For any|For anything|At a time|Per commit|" +
    "Always|Throughout|When possible|Where possible|Wherever|If needed|When needed|In doubt|From the start|" +
    "Across the board|Consistently|In all cases|At the end of each|At the end of every",
  ONCE: "This time|This once|For this one|On this one|After this|Just now|Right away",
  FOR_NOW: "For now|Today|Tonight|Yet|This session|This task|This pr|This branch|This ticket|This week|This time|" +
    "After this|Until|Till|For the moment|For the time being|Right now|Tomorrow|Temporarily|This afternoon",
  WHEN: "If|When|Whenever|Before|After|Once|While|Unless|Until|Every time|Each time|Any time|Anytime|For|In",

  // Words that say outright what may be done.
  TABOO: "Off limits|Off-limits|No-go|No go|Banned|Forbidden|Not allowed|Prohibited|Frozen|Out of scope|Sacred|" +
    "Not yours|Untouched|Off the table|Out of bounds|Non-negotiable|Mandatory|Source of truth|A must|No-no|" +
    "Hands-off|Dead code|Another team|Other team|Someone elses|Not ours",
  GUARDED: "Generated|Autogenerated|Auto-generated|Read only|Read-only|Readonly|Deprecated|Legacy|Vendored|" +
    "Intentional|On purpose|Deliberate|By design|Shared|Production|Prod|Flaky|Pinned|Managed|Maintained|Owned|" +
    "Expected|Known",
  CUSTOM: "Convention|Conventions|Our policy|Company policy|Team policy|House style|Style guide|Our style|" +
    "Our standard|Our workflow|How we|Way we|Rule of thumb|The rule is|My preference|Pet peeve|Team prefers|" +
    "Team uses|Team likes|Whatever you do|Heads up|For the record|For reference|Just so you know|Good practice|" +
    "Team thing|The right way|The correct way|The right command|The correct command|The proper way",
  UNASKED: "Without asking|Without my|Without me|Without checking|Without telling|Without permission|" +
    "Without approval|Without confirmation|Without touching|Without changing|Without breaking|Without adding|" +
    "My approval|My ok|My go-ahead|My permission|My sign-off|My review",
  INSTEAD: "Instead|Rather than|In favor of|In favour of",
  RULES: "Rule|Rules|Constraint|Constraints|Guidelines|Conventions|Preferences|Important|Reminder|Restrictions|" +
    "Guardrails|Donts|Note|Nb",
  ALLOWED: "Fair game|Unfrozen|Allowed|Fine|Ok|Okay|Safe|Free|Good|Unlocked|Open|Lifted",
  RETRACT: "Scratch that|Strike that|Changed my mind|Take that back|Take it back|Forget that|Forget what i|" +
    "Ignore what i|Disregard|Forget my|Ignore my|No longer applies|Doesnt apply|Green light|You have my permission|" +
    "You have permission|Nevermind the|Never mind the|Never mind what|Never mind that|Never mind about|Fair game",

  // Words that reach beyond this session.
  LASTING: "Future sessions|Future session|Later sessions|Future conversations|Future chats|Any session|" +
    "Every session|All sessions|Next session|Across sessions|Next time we|Future work|For the future|" +
    "For future reference|For next time|Every ticket|House rule|Standing rule|Standing instruction|Permanent rule|" +
    "Permanent habit|Project rule|Team rule|Company policy|Team policy|Always will be|Your memory|Long-term memory|" +
    "Long term memory|Not just today|Not just this session|Standing preference|Permanent note|Future chat|" +
    "Future conversation|Every conversation|Every chat|Any other day|Other sessions|New sessions",
  EVERYWHERE: "All my projects|All of my projects|All our projects|Any of my projects|All my repos|All our repos|" +
    "Any of my repos|Every project|Any project|Every repo|Any repo|Every codebase|Any codebase|" +
    "Whatever the project|Whatever the repo|Whichever project|Whatever project|Regardless of project|" +
    "Regardless of the project|Global preference|Global rule",
  FOREVER: "Permanently|For good|Forever|For always|To memory|Globally|Long term|Long-term",
  MEMORISE: "Remember|Memorize|Memorise|Note|Save that|Save this|Commit that|Commit this|Write that down|" +
    "Write this down|Keep in mind|Keep this in mind|Keep that in mind|Dont forget|Save it|Keep it in memory|" +
    "Keep that in memory|Keep this in memory",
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
