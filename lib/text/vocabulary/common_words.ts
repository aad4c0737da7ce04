// How little a word says by itself. A small store can't tell, and a large one misleads: "second" is rare among coding
// rules, yet says nothing. One form of each word is enough, since look-ups go by stem.

/** Words of conversation and instruction, which fit any subject: English, then other languages in the Latin script. */
export const FILLER = `
able above accident act actually add after again against ago ahead all allow almost alone along already always another
anyone anything anyway appear apply appropriate around ask avoid away back bad became become before began behind below
beside best better between big bit both bought bring broke broken brought came care caught certain change check chose
clear code come consider continue cool correct couple create current day decide definitely despite different doesnt done
dont down each easy eg either else end enough ensure entire especially etc even eventually ever every everything
everywhere exactly example exist explain fair fairly far felt few file find fine finish first five fix follow forget
forgot found four full fun further gave get give glad go goes gone good got great guess happen happy heard held hello
help hey hi hmm hope however huge idea ie im implement important include indeed inside instantly instead issue itself
keep kept kind knew know last later least leave left less let like little lol long look lot luck made make many may
maybe mean meant meanwhile mind more most move much myself nearly need never new next nice nobody none nothing now
obvious obviously odd off often oh ok okay old once one only oops other otherwise out outside over own part per perfect
perhaps place please plus possible prefer pretty probably problem proper properly provide put quite ran rather re ready
really recent remove rest right run said same saw say second see seem seen sent set several show shown silly simple
simply since slightly small somebody somehow someone something sometimes somewhere soon sorry specific start still stop
stuff suddenly suppose sure surprise take taken tell ten thank themselves thing think third though thought three through
thus time tiny today together told tomorrow took toward truly try turn twice two ugly unclear under understand unless
until up update upon use usually utilize via want way weird well went whatever whole wish within without wonder work
worry worse worst worth wow write wrong wrote yeah yes yesterday yet yourself

aber al au auch auf aus aux avec bitte ce cette che como con da dans das de del dem den der die du ein eine einen el
elle em en es est esta este et faire faut favor fur hacer ich il immer ist je la las le les lo los mas mi mit nao ne
nicht non nous nur oder ou para pas pero por pour que qui se sie siempre sin sind su sur toujours um uma un una und une
usa usar von wie wir zu
`;

/** Everyday words, and those that any programming task uses. */
export const COMMON = `
ability accept access account achieve action active address affect agree amount answer app application approach area
argument arrive aspect attempt available base basic begin behavior benefit block body book bottom box break bug build
business button buy call carry case cause chance choice choose class clean click close column command common compare
complete complex component condition config configure confirm consistent contain content context control convert copy
core cost count course cover custom data date deal decision default define delete depend describe description design
detail dev develop diff direct directory discuss display document double draft drop early eat edit effect effort element
empty enable enjoy enter entry error event execute expect expression extra eye face fact fail failure fall false family
fast faster father feature feel field figure fill final flow folder form forth free front function general generate
generic global goal group grow half hand handle hard head hear high hit hold home host hour house human id improve info
information initial input insert instance involve item job key kid lack language large larger late latest layer lead
learn level library lie limit line link list live load local logic longer loop lose lost low main maintain man manage
manual map mark match matter maximum meet mention message method middle minimum minute miss mistake mode model modify
module moment month morning mother multiple name near night normal note notice number object offer open operation
opinion option order original output overall overview page paragraph parameter particular pass path pattern pause people
perform person pick piece plan play point popular possibly potential practice prepare present prevent previous print
process product program project public pull purpose push question quick raise range reach read real reason receive
recommend record reduce refer related rely remain remember repeat replace repo report request require resolve resource
respect response restart result return review rid root row rule safe sample save school screen script section select
send sense separate serious server service setting setup share short shorter side sign similar single sit situation size
skip slow solution solve sort source space speak spend split stand standard state statement status stay step store
string structure suggest suit summarize summary support switch system tab table tag talk target task teach team tend
term text tool top total touch town track tree true type typical undo unit unused user value variable various verify
version view wait walk warning watch week woman word world year
`;

/** Words that name a subject, but a broad one, or one that they have outside programming too. */
export const FAMILIAR = `
abstract accurate adjust advance age agent air alert algorithm analysis analyze animal api array arrow art article
assembly assert asset assign assume attach attribute audience auto automate automatic average background balance bank
bar bare batch bed bill binary bind birth blank blue board bold boolean border boss bound boundary branch brand bridge
brief browser budget bump bypass calculate camera cap capital capture car card career careful catch category cell center
certificate chain channel character chart chat child children chunk circle city clarity cli client clock clone cloud
club cluster coffee cold collect color combine comment commit company compile compiler compose comprehensive compute
concept concise conflict connect constant construct consumer container contract convention corner counter country crash
critical cross culture customer cut cycle daily dark dashboard debug decrease dedicated deep deliver demand descriptive
detect device dialog dinner disable disk distribute doctor dog domain door download draw dream dress drive driver dump
duplicate dynamic earth edge editor efficient email energy engine environment equal escape essay essential estimate
exceed exclude exercise exit expert explicit export expose extend extension extensive external extract fallback farm
feed fetch film filter finance fire fish fit flag flat flexible flight float floor fly focus fold food force forest
format formula forward frame framework fresh friend fruit game gap garden gas gift glass gold grab graph green guard
guest guide guideline hang header heading health heart heat heavy helper hidden hide hint history holiday hook hot hotel
icon ideal identify ignore image import income increase independent index indicate industry inline inspect install
integration intend intent interaction interest interface internal interval introduce invalid isolate join journey json
jump kill king label land launch law layout lazy leak length lesson letter leverage life light listen location lock log
lookup loose lunch machine mail manager margin market material math meal meaningful measure media member memory menu
merge minimal minimize mix mobile modern money monitor monthly mount mountain mouse movie music narrow native natural
nature navigate negative nest network news node notify null office offline oil operator optimize optional organize
origin outline overwrite owner package paint pair panel paper parallel parent park parse partner party password past
paste patient pay payment peak permanent phase phone photo picture pin pipe plain plant plate platform player plot
plugin policy pool port portion position positive post power precise prefix preserve press pressure preview price
primary primitive principle priority private produce production profile progress prompt proof property protect protocol
prove publish quality quarter query queue quiet quote radio rain random rate raw readable recover red reference refresh
region register regular reject release relevant reliable reload remind remote rename render research reset resize
responsive restore resume reuse reverse rewrite rich ride ring rise risk river road robust rock role room rotate rough
round route runtime salary sale scale scan schedule scheme science scope score scroll sea search season seat secondary
secure security segment sell sequence session shape sheet shell shift ship shop signal silent site skill skin sky sleep
slice smart smell smooth snake snow social society soft software song sound speed sport spring square stable stack staff
stage star static station stick stock stone storage story straight strategy stream street strict strip strong stuck
student study style submit sum summer sun surface swap symbol sync syntax taste tax tea teacher technical template
temporary terminal test theme thread throw ticket tight title toggle token topic tour trace trade traffic trail train
transfer transform translate travel trigger trim trip trust txt typo unexpected unique unknown unnecessary upgrade
upload url usage useful util utility valid video visible visual voice volume vote wall war warm water wave wear weather
web website weekend weekly weight wheel white wide width wild win wind window winter wipe wire wood workflow wrap yellow
young zero
`;

/** Filler in Russian (folded) and Chinese. */
export const FOREIGN_FILLER = `
без будет был быть вам вас весь вот все всегда где да давай для до добавь его если есть еще же за здесь из или
использовать используи исправь как какои когда ли меня мне можно мои мы на надо напиши нас наш не нет никогда но нужно
об он она они от очень перед по под пожалуиста покажи помоги после почему при привет про расскажи сделаи сегодня сеичас
спасибо так там теперь то только тут ты уже через что чтобы это этот
一下 一个 一些 不要 不能 为什 什么 今天 他们 以后 使用 修改 可以 告诉 如何 如果 已经 帮我 应该 必须 怎么 总是 所有 时候
没有 添加 然后 现在 直接 给我 继续 谢谢 进行 这个 这些 这里 那个 问题 需要 之前 之后
`;

/** Common words in Russian (folded) and Chinese. */
export const FOREIGN_COMMON = `
проект фаил код функция ошибка работа данные новыи запусти 项目 函数 错误 运行 功能 方法 用户 代码 文件
`;

/** Chinese and Korean characters of grammar: a pair that holds one is rarely a word. */
export const GRAMMAR_CHARACTERS = "的了是在我你他她它们这那吗呢吧啊和与或也都就把被很个不么必须之些怎什该은는을를";
