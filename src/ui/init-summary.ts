import type {Charter} from '../model/charter'
import type {Config} from '../model/config'
import {cli} from '../model/text'
import {type Line, toned} from './print'

export interface InitSummary {
  home: string
  renewed: boolean
  agents: Config['agents']
  gates: readonly string[]
  telegram: boolean
  /** Where the files that the user had edited are now. */
  keptCopies: string[]
  charter: Charter
  specsFolder: string
  hasSpecs: boolean
  hasTasks: boolean
  warnings: string[]
}

export function initLines(summary: InitSummary): Line[] {
  const {home, agents, gates, charter} = summary
  const row = (name: string, values: readonly string[]): Line[] =>
    values.map((value, index) => [toned('faint', `  ${index === 0 ? name : ''}`.padEnd(12)), value])
  const who = ({agent, model}: Config['agents']['plan']): string =>
    `${agent ?? 'the first agent that is installed'}${model ? ` (${model})` : ''}`
  const noGates = `none, so tasks are unverified until you set qualityGates in ${home}/config.json`
  return [
    [toned('good', '✓ '), `${summary.renewed ? 'Renewed' : 'Created'} ${home}/`],
    ...row('Plan', [who(agents.plan)]),
    ...row('Build', [who(agents.build)]),
    ...row('Gates', gates.length > 0 ? gates : [noGates]),
    ...row('Quality', charter.quality ? [charter.quality] : []),
    ...row('Rules', charter.constitution ? [`GUARDRAILS.md points to ${charter.constitution}`] : []),
    ...row('Telegram', [summary.telegram ? 'on' : `off; \`${cli} notify setup\` turns it on`]),
    ...row('Kept', summary.keptCopies),
    '',
    toned('strong', 'Next:'),
    ...nextSteps(summary).map((step, index) => `  ${index + 1}. ${step}`),
    toned('faint', `Before a long run, \`${cli} doctor\` checks the gates and the agent.`),
  ]
}

function nextSteps({specsFolder, hasSpecs, hasTasks}: InitSummary): string[] {
  return [
    ...(hasSpecs || hasTasks ? [] : [`Run \`${cli} spec new "an idea"\`, or write a spec in ${specsFolder}/.`]),
    `Run \`${cli} plan\` to turn ${hasTasks ? 'new or changed specs' : 'your specs'} into tasks.`,
    `Run \`${cli} build\` to build them, one commit each.`,
  ]
}
