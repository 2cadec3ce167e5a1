import {type Link, linksOf, runsInParallel, runsWorkspaces} from './links'
import type {GateReport} from './report'
import {program} from './tool'
import {tools} from './tools'

const ownGates = 'Make each command a gate of its own.'
const runsSteps = program('g?make|just|task|tox|nox|rake|pre-commit|(?:ba|z)?sh|\\S{1,200}\\.(?:sh|bash|bat|ps1)')
const runsScript = /^(?:npm|pnpm|yarn|bun|run-s|npm-run-all2?|node --run)(?: |$)/

/** Why the failures in the report may hide a check that never ran, or one that failed unseen. */
export function whyCommandHides(
  command: string,
  report: GateReport,
  scripts: Record<string, string>,
): string | undefined {
  const printed = report.streams.find(({name}) => !name)?.scripts ?? {}
  const links = checksOf(linksOf(command, {own: scripts, elsewhere: printed}))
  const packages = report.streams.filter(({end}) => end === 'failed')
  const last = links.at(-1)
  // Inside a workspace, npm names the package even when it was asked for that one only.
  const runsPackages = ({words}: Link): boolean =>
    (runsWorkspaces(words) || runsScript.test(words.join(' '))) && packages.some(({script}) => words.includes(script))
  if (!last || !runsPackages(last)) return whyLinksHide(links, report, undefined)
  const earlier = links.slice(0, -1).find(runsPackages)
  if (earlier) return hides(earlier, last)
  if (!packages.every(({script}) => last.words.includes(script))) {
    return `${quoted(last)} failed in a script that runs before the one it names. Mend that first.`
  }
  for (const {name, script, scripts: own} of packages) {
    const why = whyLinksHide(checksOf(linksOf(`npm run ${script}`, {own, elsewhere: {}})), report, name)
    if (why) return `In ${name}: ${why}`
  }
  return undefined
}

function whyLinksHide(links: readonly Link[], report: GateReport, stream: string | undefined): string | undefined {
  const last = links.at(-1)
  if (!last) return undefined
  const failing = tools.filter(({name}) =>
    report.suites.some((suite) => suite.tool === name && suite.failed > 0 && (stream ?? suite.stream) === suite.stream),
  )
  const toolsOf = ({words}: Link): typeof failing => failing.filter(({command}) => command.test(words.join(' ')))
  if (runsInParallel(last.words) || last.after === '&') {
    return `${quoted(last)} runs beside other commands, and an old failure in one would excuse any failure in another. ${ownGates}`
  }
  if (last.after === '||') return `${quoted(last)} runs only after another command has failed. ${ownGates}`
  const isLastTheTool = toolsOf(last).length > 0 && !runsWorkspaces(last.words)
  const lastSemicolon = links.findLastIndex(({after}) => after === ';')
  const earlier = links
    .slice(0, -1)
    .find((link, at) =>
      toolsOf(link).some((tool) => at >= lastSemicolon || !isLastTheTool || toolsOf(last).includes(tool)),
    )
  if (earlier) return hides(earlier, last)
  const line = last.words.join(' ')
  const lacking = failing
    .flatMap(({flagsToShowAll = []}) => flagsToShowAll)
    .filter((flag) => !line.replaceAll(' 0', '=0').includes(flag))
  if (lacking.length > 0) {
    return `${quoted(last)} shows only some of its failures, so an old one may hide a new one. Run the tool with \`${lacking.join(' ')}\`.`
  }
  if (isLastTheTool && !/^g?make /.test(line)) return undefined
  if (runsSteps.test(line) || runsScript.test(line) || runsWorkspaces(last.words)) {
    return `${quoted(last)} may stop at the first step that fails, and its steps cannot be seen. Use the commands that it runs as the gates.`
  }
  return links.length > 1 ? `The output does not show that ${quoted(last)} ran. ${ownGates}` : undefined
}

/** Leaves out what checks nothing, wherever it stands. */
function checksOf(links: readonly Link[]): Link[] {
  return links.filter(
    ({after, words: [name = '']}) =>
      !/^(?:cd|pushd|popd|echo|printf|export|set|source|\.|true|false|exit|mkdir|rm)$/.test(name) &&
      !(after === '|' && /^(?:tee|cat)$/.test(name)),
  )
}

function hides(earlier: Link, last: Link): string {
  return `A failure of ${quoted(earlier)} hides what ${quoted(last)} would find. ${ownGates}`
}

function quoted({words}: Link): string {
  return `\`${words.join(' ')}\``
}
