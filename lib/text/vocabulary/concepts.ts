/**
 * Other names for what a prompt names: `cues > names`, one concept a line. A cue such as `api_key` is two words in a
 * row. Only short forms, synonyms and the subject that a tool belongs to are here. Guesses at the remedy for a symptom
 * fit the rules that they were written for, and no others.
 */
export const CONCEPTS = `
py pytest pip > python
ts tsx > typescript
js jsx mjs > javascript
tsx jsx > react
kt kts > kotlin
rs cargo crate > rust
rb gem > ruby
cs dotnet > csharp
golang > go
nodejs > node
yml > yaml
md mdx > markdown
k8s kubectl helm > kubernetes
dockerfile container > docker
bash sh > shell script
postgres postgresql psql > postgres postgresql database
mysql sqlite db sql > database
database > db
android ios iphone phone tablet > mobile

repo > repository
config > configuration
configuration > config
env dotenv > environment env
environment > env
prod > production
param arg argument > parameter argument
func fn method > function
var > variable
const > constant
app > application
nav navigate navbar > navigation
msg > message
err crash exception > error exception
dependency deps library lib > dependency library package
dir folder directory > directory folder
pr > pull request
pull_request > pr
commit rebase branch > git
docs readme docstring jsdoc > documentation
auth login signin signup logout oauth sso > authentication auth
authentication authorization > auth
permission > authorization
password credential secret api_key > secret credential
vulnerability xss csrf injection > security
slow faster latency perf speed > performance optimize
ram oom > memory
async await promise > async asynchronous
logger > log
spec jest vitest junit rspec pytest e2e > test
linter eslint > lint
prettier fmt indent > format
rename > name
endpoint > api route
router > route
a11y accessible aria screen_reader > accessibility
i18n l10n translate locale > internationalization localization translation
photo picture thumbnail img png jpg jpeg > image
css scss > style
colour > color
modal > dialog
plot chart > plot chart visualization
`;
