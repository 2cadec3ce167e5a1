import type {Config} from '../model/config'
import type {ImportReport} from '../model/import-report'
import type {ProjectProfile} from '../model/project-profile'
import {cli, count, shellWord} from '../model/text'
import {sourceLines} from './import-lines'
import {type Line, toned} from './print'

/** What `init` put into a file so that a tool skips our folder. */
export interface AddedLine {
  file: string
  entry: string
  reader: string
}

export interface TaskFile {
  path: string
  /** What it holds, or why it cannot be read. */
  about: string
  isBroken?: boolean
}

/** What `init` found in the repository, and leaves to the user. */
export interface Offers {
  taskFiles: TaskFile[]
  specs?: {folder: string; count: number}
}

export interface InitSummary {
  home: string
  renewed: boolean
  agents: Config['agents']
  /** Git ignores our folder. */
  local: boolean
  gates: readonly string[]
  /** Those that are new and did not come from a flag. */
  proposedGates: readonly string[]
  redGates: Config['redGates']
  setup?: string
  commitMessage: string
  added: AddedLine[]
  telegram: boolean
  /** Where the files that the user had edited are now. */
  keptCopies: string[]
  profile: ProjectProfile
  specsFolder: string
  hasSpecs: boolean
  hasTasks: boolean
  /** The settings that came from another tool's config. */
  carriedOver: string[]
  imported?: ImportReport
  offers: Offers
  warnings: string[]
}

const redGateRules = {
  mend: 'mend: the first task must mend a gate that is red already',
  ratchet: 'ratchet: old failures are tolerated, new ones are not',
}

export function initLines(summary: InitSummary): Line[] {
  const {home, agents, gates, profile} = summary
  const row = (name: string, values: readonly string[]): Line[] =>
    values.map((value, index) => [toned('faint', `  ${index === 0 ? name : ''}`.padEnd(12)), value])
  const who = ({agent, model}: Config['agents']['plan']): string =>
    `${agent ?? 'the first agent that is installed'}${model ? ` (${model})` : ''}`
  const noGates = `none, so tasks are unverified until you set qualityGates in ${home}/config.json`
  return [
    [
      toned('good', '✓ '),
      `${summary.renewed ? 'Renewed' : 'Created'} ${home}/${summary.local ? ', which git ignores' : ''}`,
    ],
    ...row('Plan', [who(agents.plan)]),
    ...row('Build', [who(agents.build)]),
    ...row('Gates', gates.length > 0 ? gates : [noGates]),
    ...row('Red gates', gates.length > 0 ? [redGateRules[summary.redGates]] : []),
    ...row('Setup', summary.setup ? [summary.setup] : []),
    ...row('Commits', [summary.commitMessage]),
    ...row('Quality', profile.quality ? [profile.quality] : []),
    ...row('Rules', profile.constitution ? [`GUARDRAILS.md points to ${profile.constitution}`] : []),
    ...row('Telegram', [summary.telegram ? 'on' : `off; \`${cli} notify setup\` turns it on`]),
    ...row(
      'Added',
      summary.added.map(({file, entry, reader}) => `${file}, for ${reader}: ${entry}`),
    ),
    ...row('Kept', summary.keptCopies),
    ...row('Carried', summary.carriedOver),
    ...(summary.imported?.sources ?? []).flatMap((source) => sourceLines(source, false)),
  ]
}

export function nextStepLines(summary: InitSummary): Line[] {
  return [
    ...offerLines(summary),
    '',
    toned('strong', 'Next:'),
    ...nextSteps(summary).map((step, index) => `  ${index + 1}. ${step}`),
    toned('faint', `Before a long run, \`${cli} doctor\` checks the gates and the agent.`),
  ]
}

const mostOffered = 10

function offerLines({home, offers: {taskFiles, specs}}: InitSummary): Line[] {
  const lines = taskFiles
    .slice(0, mostOffered)
    .map(({path, about, isBroken}) =>
      isBroken
        ? `A task file that cannot be imported yet: ${about}`
        : `${path} has ${about}. \`${cli} import ${shellWord(path)}\` takes it in.`,
    )
  if (taskFiles.length > mostOffered) lines.push(`… and ${count(taskFiles.length - mostOffered, 'more task file')}.`)
  if (specs)
    lines.push(
      `${specs.folder}/ has ${count(specs.count, 'spec')}. To plan from that folder, set "specsDir": "${specs.folder}" in ${home}/config.json.`,
    )
  return lines.length > 0 ? ['', toned('strong', 'Found:'), ...lines.map((line) => `  ${line}`)] : []
}

function nextSteps({specsFolder, hasSpecs, hasTasks}: InitSummary): string[] {
  return [
    ...(hasSpecs || hasTasks ? [] : [`Run \`${cli} spec new "an idea"\`, or write a spec in ${specsFolder}/.`]),
    `Run \`${cli} plan\` to turn ${hasTasks ? 'new or changed specs' : 'your specs'} into tasks.`,
    `Run \`${cli} build\` to build them, one commit each.`,
  ]
}
