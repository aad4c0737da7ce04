/**
 * What a prompt's words suggest beyond themselves: `cues > topics`, one concept a line. Prompts name symptoms, files
 * and abbreviations, where learnings name topics and remedies.
 */
export const CONCEPTS = `
py pytest pip > python
ts tsx > typescript
js jsx mjs > javascript
tsx jsx usestate useeffect > react component
kt kts > kotlin
rs cargo crate tokio > rust
rb gem > ruby rails
sol eth ethereum erc20 > solidity contract
cs dotnet > csharp
cc hpp cxx > cpp
f90 f77 gfortran > fortran
dart > flutter
flutter > dart widget
swiftui uikit xcode > swift ios
ipynb notebook > jupyter notebook
liquid > shopify
wp woocommerce > wordpress
artisan blade eloquent > laravel
forge > foundry
keras > tensorflow
torch > pytorch
df dataframe > pandas dataframe
spark > pyspark
nuxt pinia > vue
sveltekit > svelte
tailwindcss > tailwind
nodejs > node
golang goroutine > go golang
yml > yaml
md > markdown
tf > terraform
k8s kubectl helm > kubernetes
dockerfile > docker image
postgres postgresql psql pg > postgres postgresql database
mysql sqlite db sql > database sql
database > db
npm yarn pnpm lodash > npm package dependency
dependency deps library lib > dependency library package
install > dependency
upgrade bump outdated > version dependency
repo > repository
config > configuration
configuration > config
env dotenv > environment variable env
environment > env
prod > production
param arg > parameter argument
parameter > param
func fn > function
var > variable
const > constant
dir folder directory > directory folder structure
docs document > documentation docstring
docstring jsdoc > documentation docstring
readme > documentation
changelog > release
pr > pull request
ci pipeline gitlab jenkins > ci cd pipeline
deploy ship > deploy production release
commit > git
rebase branch > git
auth login signin signup logout oauth sso jwt > authentication auth
authentication authorization > auth
permission admin role unauthorized forbidden 403 > authorization permission access
password credential secret apikey > secret credential sensitive
hardcode > hard coded constant
magic > constant
vulnerability exploit attacker pentest insecure audit > security
xss injection > sanitize escape security
csp hsts iframe cors > security header
tenant > tenancy
encrypt > sensitive security
slow sluggish lag laggy faster latency bottleneck fps forever speed > performance optimize
perf > performance
ram oom leak > memory leak
setinterval settimeout listener unsubscribe unmount > cleanup subscription dispose
bundle mb kb > bundle size lazy split
refetch stale > cache stale invalidate
redis memoize > cache
rerender recompose > render memoize
paginate offset cursor > pagination
scroll > list
timeout 504 hang > timeout
deadlock mutex > lock blocking
race concurrent parallel thread > concurrent thread race
async await promise coroutine > async asynchronous await
freeze unresponsive > blocking thread
cron nightly recurring periodic daily > schedule
queue worker > background job
crash panic exception throw traceback > error exception handle
catch swallow > error exception
nullpointerexception npe undefined nil null > null nullable optional
segfault dangling malloc > pointer memory
404 > found 404
retry backoff 429 > retry rate limit
flaky intermittent flake > deterministic flake flaky
spec coverage unittest > test
e2e > end test playwright cypress
mock stub fake > mock stub
cucumber bdd > gherkin scenario
fuzz > test property
breakpoint debugger > debug
print println console > log logging
logger > log
metric telemetry trace monitor > observability monitor
lint linter prettier eslint > lint format
indent whitespace > format indent
refactor tidy messy unreadable simplify > refactor readability extract
duplicate repeat > reuse duplicate dry
rename naming > name convention
camelcase pascalcase snakecase > name
hint annotate typing > type annotation
validate invalid malformed > validation input
zod yup pydantic > validation schema
modernize legacy obsolete deprecated > modern obsolete deprecated legacy
singleton > instance
di inject > dependency injection
endpoint > api route
url > route
navigate navigation router > route navigation
route > router
webhook > event
websocket realtime > subscription websocket
migrate alter > migration schema
orm > query database
rollback atomic > transaction
a11y accessible wcag aria > accessibility aria
keyboard mouse focus > keyboard accessibility focus
reader voiceover > accessibility assistive
i18n l10n translate locale multilingual > internationalization localization i18n translation
arabic hebrew rtl > rtl
seo og sitemap > seo metadata meta
photo picture thumbnail img png jpg jpeg webp avatar logo > image
svg > icon
spinner skeleton > loading
flicker flash jump > shift loading
animate transition fade > animation transition
phone tablet mobile > responsive mobile
css scss padding margin rounded styling > style css
colour palette hex blue red green gray grey > color
dark > theme
font > typography font
modal popup > dialog modal
toast snackbar > notify feedback
form > validation
props > component
redux zustand pinia vuex > state store
localstorage persist > storage persist
offline airplane > offline
ssr hydration > server render
plot chart graph histogram > plot chart visualization
csv parquet > data
hyperparameter > tune
overfit > regularization validation early
accuracy classifier > metric evaluation model
gpu cuda > gpu device
seed reproduce > reproducibility
llm gpt > model prompt
bill expensive cost price > cost
stripe checkout charge > payment
firestore > firebase
firmware mcu microcontroller stm32 esp32 uart spi i2c > hardware embedded peripheral
interrupt isr > interrupt isr
wallet mint onchain > blockchain
reentrant reenter > reentrancy
powershell > windows
windows > powershell
addon plugin > addon extension plugin
monorepo workspace > monorepo package
epic sprint backlog > story
timezone utc timestamp > date time timezone
money currency cents > decimal currency
usequery usemutation queryclient > tanstack query
viewmodel composable > android compose
jpa hibernate springboot > spring java
npx > npm
venv virtualenv poetry conda uv > virtual environment dependency
mypy pyright > type hint
tsconfig tsc > typescript strict
jest vitest mocha junit rspec phpunit > unit test
selector locator testid > selector locator
sleep > wait timeout
fixture teardown > fixture setup
assert > assertion
benchmark profiler > profile performance
gitignore > git ignore
semver > semantic version
license copyright > license
todo fixme > comment
comment > documentation
diagram > mermaid diagram
openapi swagger > api documentation openapi
rest > api endpoint
grpc protobuf > proto rpc
gql resolver apollo > graphql
axios > http fetch request
middleware interceptor > middleware
cookie > session cookie
csrf > security token
ssl tls > https certificate
bcrypt argon2 > hash password
pii gdpr > privacy sensitive personal
spam abuse throttle ddos > rate limit
keystroke > debounce
upload attachment > upload file storage
s3 bucket blob > storage
smtp mail > email
lambda > serverless function
aws gcp azure > cloud
container > docker
pod > kubernetes
healthcheck liveness readiness > health check
sigterm shutdown > graceful shutdown
revert > rollback
cdn > cache static
favicon > static asset
gzip brotli minify > compress minify
lighthouse lcp cls > vitals performance
lazy > dynamic import lazy
prefetch preload > prefetch preload
virtualize > list virtual
optimistic > mutation update
redirect > navigation redirect
querystring > search param
sidebar navbar footer > layout navigation
flex flexbox grid align > layout
breakpoint viewport > responsive
contrast > accessibility color
alt > image accessibility
tooltip dropdown > component
notch > safe area
swipe tap pinch > gesture touch
ux > user experience
ui > interface
checkbox textarea > form input
enum > constant
boolean > flag
nested > early return nesting
inherit subclass > inheritance composition
mutate mutable > immutable
readonly > immutable
global > state
circular > dependency import cycle
coupled decouple > dependency interface separation
hexagonal ddd > architecture domain
dto serializer > serialize dto
unused dead > unused dead
generic > type
cast > type assertion
overflow > arithmetic overflow
float > precision
borrow lifetime > ownership borrow
alloc allocate heap > allocation memory
cancel abort > cancellation
twice > idempotent duplicate
bulk > batch
upsert > insert merge
join > query
foreign > relation constraint
etl ingest > pipeline load
warehouse > sql
incremental > merge
nan > missing
outlier > data quality
epoch > train
embedding rag > vector embedding
inference predict > model inference
experiment mlflow wandb > experiment track
finetune lora > train tune
vectorize > numpy vectorize
sentry > error monitor
analytics > track event
ticket jira > issue
prd > requirement product
repro > reproduce step
android ios > mobile platform
apk ipa testflight > build release
manifest > extension permission
ipc preload > electron
shader sprite > render
gas > solidity optimize
`;
