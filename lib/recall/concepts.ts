/**
 * What a prompt's words suggest beyond themselves: `cues > topics`, one concept a line. Prompts name symptoms, files
 * and abbreviations, where learnings name topics and remedies. A cue such as `sign_in` is two words in a row.
 */
export const CONCEPTS = `
py pytest pip > python
ts tsx > typescript
js jsx mjs > javascript
tsx jsx usestate useeffect > react component
kt kts > kotlin
rs cargo crate tokio axum > rust
rb gem > ruby rails
sol eth ethereum erc20 > solidity contract
solidity > contract openzeppelin
solana > anchor
cs dotnet ef > csharp
ef > linq entity
cc hpp cxx > cpp
cpp > std
f90 f77 gfortran > fortran
dart > flutter
flutter > dart widget
swiftui uikit xcode > swift ios
ipynb notebook > jupyter notebook cell
liquid > shopify
shopify > liquid theme
wp woocommerce gutenberg > wordpress
wordpress woocommerce > wp wpdb
artisan blade eloquent > laravel
forge > foundry
keras > tensorflow
tensorflow > keras tf
torch > pytorch
df dataframe > pandas dataframe
spark databricks > pyspark dataframe
pyspark snowpark > dataframe udf
dplyr ggplot ggplot2 tidyverse cran rstudio > r
nuxt pinia > vue
sveltekit > svelte
svelte > sveltekit
tailwindcss > tailwind
nodejs > node
golang goroutine > go golang
next_app next_image app_router > nextjs
react_native > expo
react_query usequery usemutation queryclient > tanstack query
viewmodel composable > android compose
jpa hibernate springboot > spring java entity
blender > bpy
ros ros2 rclpy rclcpp > ros ros2
freertos zephyr > rtos
rx rxswift rxjs observable > subscription dispose
vs_code > vscode
chrome firefox > browser extension
firestore > firebase
npx > npm
yml > yaml
md mdx > markdown
tf > terraform
terraform pulumi cloudformation > infrastructure iac
k8s kubectl helm pod > kubernetes
dockerfile > docker image
container > docker
bash sh > shell script
postgres postgresql psql pg > postgres postgresql database
mysql sqlite db sql > database sql
database > db
powershell > windows
windows > powershell
android ios iphone > mobile platform
aws gcp azure > cloud
lambda > serverless function

repo > repository
config > configuration
configuration > config
env dotenv > environment variable env
environment > env
prod go_live > production
stage > environment preview
param arg argument > parameter argument
parameter > param
func fn method > function
var > variable
const > constant
app > application
btn > button
nav > navigation
msg > message
err > error
ux > user experience
ui > interface
ml > model train
tx > transaction

npm yarn pnpm lodash > npm package dependency
dependency deps library lib third_party > dependency library package
install > dependency package npm pip
upgrade bump outdated > version dependency
lockfile different_version same_version > lock pin reproducible
teammate colleague coworker > reproducible
venv virtualenv poetry conda uv pip > virtual environment dependency requirements
monorepo workspace turborepo > monorepo package
gitignore untracked git_status > git gitignore
semver > semantic version
changelog > release
apk ipa testflight > build release
hotfix new_version auto_update > update updater release
dir folder directory > directory folder structure
organize organise scaffold belong > structure directory place
pr > pull request
pull_request > pr review
commit rebase branch push > git
push master > commit branch
ci pipeline gitlab jenkins github_action > ci cd pipeline
deploy ship > deploy production release
revert > rollback
backward incompatible old_client > breaking compatibility
dns godaddy subdomain www > domain dns
healthcheck liveness readiness uptime > health check
sigterm shutdown > graceful shutdown

docs document > documentation docstring comment
docstring jsdoc javadoc kdoc > documentation docstring
readme > documentation
comment > documentation
todo fixme > comment
diagram > mermaid diagram
openapi swagger > api documentation openapi
license copyright stock_photo unsplash > license attribution
epic sprint backlog > story
story > acceptance criteria
ticket jira > issue
prd > requirement product
repro bug_report > reproduce step

auth login signin signup logout oauth sso jwt logged_out log_out sign_up sign_out > authentication auth
authentication authorization > auth
permission admin role unauthorized forbidden 403 superuser privilege > authorization permission access role
anyone_call only_owner only_admin owner restrict lock_down > access control permission
superuser root_user sudo grant > privilege
tenant someone_else another_user other_user another_customer other_customer each_other > tenancy scoped session isolation
password credential secret apikey api_key private_key access_token > secret credential sensitive
secret credential api_key > environment env
jwt bearer > token secret
password bcrypt argon2 md5 sha1 plaintext > hash password
vulnerability exploit attacker pentest insecure audit hack harden > security vulnerability
xss injection innerhtml untrusted user_input > sanitize escape security
concatenate interpolate raw_sql > parameterized prepared injection
csrf cross_site forgery > csrf nonce
csp hsts iframe cors clickjacking > security header policy
ssl tls cert certificate > https tls certificate
eval exec > eval unsafe
encrypt > sensitive security
pii gdpr ssn > privacy sensitive personal
spam abuse throttle ddos hammer brute flood bot scrape > rate limit
cookie > session cookie

slow sluggish lag laggy faster latency bottleneck fps forever speed crawl stutter jank janky choppy > performance optimize
slow slowest bottleneck benchmark profiler hotspot > profile bottleneck
take_minute take_hour take_second take_age perf > performance optimize
ram oom leak gb memory_grow > memory leak
setinterval settimeout listener unsubscribe unmount > cleanup subscription dispose
setinterval settimeout countdown > timer
deinit dealloc > retain weak leak
left_open leave_open file_handle unclosed > close resource
bundle mb kb first_load initial_load > bundle size lazy split
lazy > dynamic import lazy
prefetch preload hover > prefetch preload
gzip brotli minify shrink > compress minify
lighthouse lcp cls pagespeed > vitals lighthouse performance
refetch stale outdated_data old_data old_value > cache stale invalidate
redis memoize recompute every_request every_time same_query expensive > cache
cdn > cache static
favicon > static asset
rerender recompose > render memoize
paginate offset cursor next_page load_more infinite all_row > pagination
scroll virtualize long_list > list lazy virtual
keystroke > debounce
bulk per_row per_item each_row quota > batch
iterate loop iterrows vectorize > loop vectorized
one_query query_per lazy_load > relationship related eager
seq_scan full_scan whole_table full_table slow_query > index
many_connection connection_limit pgbouncer > connection pool
cold_start > serverless bundle
bill expensive cost price cheaper spend credits > cost

timeout 504 hang stuck > timeout
deadlock mutex > lock blocking
race concurrent parallel thread simultaneous > concurrent thread race
race two_thread two_task multiple_thread thread_safe > shared mutex atomic
sequential serially waterfall > parallel independent
async await promise coroutine callback > async asynchronous await
freeze unresponsive stall blocked > blocking thread
cron nightly recurring periodic daily hourly every_night every_day every_hour every_minute every_morning > schedule cron
queue worker celery long_running send_email > background job task
cancel abort > cancellation
twice duplicate dedupe rerun double_charge retry > idempotent idempotency duplicate
retry backoff 429 > retry rate limit

crash panic exception throw traceback blow_up 500 > error exception handle
catch swallow silently > error exception catch
white_screen blank_page blank_screen goes_white > error boundary fallback
nullpointerexception npe undefined nil null > null nullable optional
segfault dangling malloc > pointer memory
alloc allocate heap malloc > allocation heap memory
borrow lifetime > ownership borrow
404 > found 404
breakpoint debugger > debug
print println printf console > log logging
logger > log
metric telemetry trace monitor alert > observability monitor
sentry > error monitor
analytics > track event
recursion recursive > recursion tail
overflow underflow wrap_around > arithmetic overflow
float rounding decimal epsilon digit > precision floating tolerance
money currency cents fee price > decimal currency
timezone utc timestamp dst daylight datetime > date time timezone timestamp

spec coverage unittest > test
jest vitest mocha junit rspec phpunit pytest xunit > unit test
unit_test > mock arrange
e2e > end test playwright cypress
flaky intermittent flake > deterministic flake flaky
mock stub fake intercept > mock stub
cucumber bdd > gherkin scenario
fuzz invariant round_trip > test property
selector locator testid xpath brittle > selector locator
sleep waitfortimeout > wait sleep timeout
fixture teardown beforeeach > fixture setup isolate
assert > assertion
corner_case edge_case > boundary

lint linter prettier eslint > lint format
indent whitespace > format indent
format > fmt
refactor tidy messy mess unreadable simplify clean_up > refactor readability extract
huge giant monolith split break_up > smaller split extract
duplicate repeat copy_paste > reuse duplicate dry
rename naming > name convention
camelcase pascalcase snakecase kebab > name
hardcode magic literal > hardcode constant magic
nested flatten ifs pyramid > early guard nesting
hint annotate typing untyped add_type mypy pyright > type hint annotation
tsconfig tsc > typescript strict
cast > type assertion
generic > type
narrow > guard union
enum > constant
boolean > flag
modernize legacy obsolete deprecated > modern obsolete deprecated legacy
unused dead > unused dead
inherit subclass extend base_class > inheritance composition
mutate mutable readonly > immutable
singleton > instance
di inject wire > dependency injection
circular > dependency import cycle
coupled decouple layer > separation layer interface
hexagonal ddd business_logic > architecture domain
dto serializer > serialize dto
global > state
addon plugin > addon extension plugin
manifest > extension permission
ipc preload > electron
content_script popup > message extension

endpoint > api route
rest crud > api endpoint controller
url > route
navigate navigation router > route navigation
route > router
redirect old_link old_url 301 > navigation redirect
querystring query_string query_param shareable bookmark > search param url
validate invalid malformed > validation input
zod yup pydantic > validation schema
webhook emit > event
websocket realtime socket > subscription websocket
grpc protobuf > proto rpc
gql resolver apollo > graphql
axios > http fetch request
middleware interceptor > middleware
upload attachment > upload file storage
s3 bucket blob > storage
smtp mail > email
stripe checkout charge > payment
migrate alter add_column new_column drop_column rename_column > migration schema
orm prisma sqlalchemy > orm query database
rollback atomic halfway debit > transaction
upsert > insert merge
join > query
foreign > relation constraint
save_button delete_button submit optimistic > mutation

a11y accessible wcag aria screen_reader voiceover blind > accessibility aria assistive
keyboard mouse focus tab_key > keyboard accessibility focus
contrast colorblind washed hard_read > contrast color accessibility
alt screen_reader > alt image
i18n l10n translate locale multilingual language > internationalization localization i18n translation
arabic hebrew persian urdu rtl > rtl direction
seo og sitemap google_index search_engine crawler > seo metadata meta canonical
social_preview social_card open_graph > og image
rss feed > rss
photo picture thumbnail img png jpg jpeg webp avatar logo screenshot > image
svg > icon
spinner skeleton > loading pending
flicker flash jump > shift layout loading
animate transition fade slide > animation transition
phone tablet mobile breakpoint viewport small_screen > responsive mobile
css scss padding margin rounded styling > style css
padding margin gap cramped > space
colour palette hex blue red green gray grey purple > color
dark night_mode night_theme > dark theme
font heading text_size > typography font
sidebar navbar footer > layout navigation
flex flexbox grid align > layout
tooltip dropdown props > component
modal popup > dialog modal
toast snackbar > notify feedback
form > validation
checkbox textarea > form input
notch > safe area
swipe tap pinch finger > gesture touch tap
fingerprint face_id touch_id > biometric
redux zustand pinia vuex mobx > state store
drill drilling > shared state store context
localstorage persist sessionstorage > storage persist
offline airplane > offline
ssr hydration > server render
chatbot > chat

plot chart graph histogram scatter heatmap > plot chart visualization
csv parquet > data
dataset > data
nan na > missing
outlier > data quality
etl ingest > pipeline load
warehouse > sql
incremental > merge
backfill reprocess clobber > backfill overwrite
skew shuffle > partition shuffle broadcast
hyperparameter optuna grid_search sweep > tune search
overfit > regularization validation early
accuracy classifier recall auc > metric evaluation classification
fraud churn minority rare_class > imbalanced
scaler normalize standardize impute > preprocessing leakage
forecast seasonal > forecast
epoch loss finetune lora > train
epoch best_model > checkpoint
gpu cuda > gpu device
fp16 bf16 amp > mixed precision
seed reproduce different_result nondeterministic > reproducibility seed
inference predict serving > model inference
experiment mlflow wandb > experiment track
explainable feature_importance shap > interpretability
embedding rag > vector embedding
llm gpt > model prompt

firmware mcu microcontroller stm32 esp32 uart spi i2c adc gpio > hardware firmware peripheral
interrupt isr irq > interrupt isr
hardfault watchdog reboot > fault reset
wallet mint onchain mainnet > blockchain
reentrant reenter withdraw drain > reentrancy
sandwich mev front_run frontrun > frontrunning slippage mempool
emergency halt kill_switch > pause
gas > solidity optimize
shader sprite > render
bullet spawn particle > pooling
`;
