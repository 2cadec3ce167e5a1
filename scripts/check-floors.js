// A folder of src/ imports only from the floors below it. docs/architecture.md says what each floor is for.
import {readdirSync} from 'node:fs'
import {cruise} from 'dependency-cruiser'

const floors = [
  ['model'],
  ['agents', 'templates', 'system'],
  ['project'],
  ['sandbox', 'schedulers'],
  ['workspace'],
  ['attempt', 'views'],
  ['checks'],
  ['loops', 'ui', 'notify', 'publish', 'importers'],
  ['run', 'setup'],
  ['api'],
  ['serve'],
  ['commands'],
]

const upwardImports = floors.flatMap((floor, level) =>
  floor.map((folder) => ({
    name: `${folder}-imports-only-from-below`,
    from: {path: `^src/${folder}/`},
    to: {path: '^src/', pathNot: `^src/(${[folder, ...floors.slice(0, level).flat()].join('|')})/`},
  })),
)
const forbidden = [
  ...upwardImports,
  {name: 'no-cycles', from: {}, to: {circular: true}},
  {
    name: 'pure-folders-do-no-io',
    from: {path: '^src/(model|agents|views)/'},
    to: {path: '^(fs|child_process|net|https?)(/|$)|node_modules/execa/'},
  },
].map((rule) => ({...rule, severity: 'error'}))

const options = {validate: true, ruleSet: {forbidden}, tsPreCompilationDeps: true, doNotFollow: {path: 'node_modules'}}
const {summary} = (await cruise(['src'], options)).output
const faults = [
  ...summary.violations.map(({rule, from, to}) => `${rule.name}: ${from} imports ${to}`),
  ...readdirSync('src', {withFileTypes: true})
    .filter((entry) => entry.isDirectory() && !floors.flat().includes(entry.name))
    .map((entry) => `src/${entry.name} is on no floor`),
  ...(summary.totalCruised === 0 ? ['no module was read'] : []),
]
console.log(faults.join('\n') || `Import floors hold in ${summary.totalCruised} modules.`)
process.exitCode = faults.length === 0 ? 0 : 1
