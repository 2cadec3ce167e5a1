import {readdirSync, readFileSync} from 'node:fs'
import {expect, it} from 'vitest'
import {withGh} from '../../support/github'
import {paste, suggestionsIn} from '../../support/paste'
import {afterARun} from './after-a-run'
import {aroundARun} from './around-a-run'
import {beforeARun} from './before-a-run'
import {inReview} from './in-review'
import {notRun} from './not-run'
import {type Case, outputOf, shop} from './states'

const cases = {...beforeARun, ...aroundARun, ...afterARun}
const source = new URL('../../../src/', import.meta.url)
const placeholders = {TASK: 'a', ID: 'a', TEXT: 'yes', FEEDBACK: 'smaller', NUMBER: '1', PATH: 'TODO.md'}
const commandName = '(?:task|spec|notify|schedule) [a-z]+|[a-z]+|--help'

const title = (state: string) => `what is suggested works as pasted when ${state}`
for (const [state, each] of Object.entries(cases)) it(title(state), () => pasteSuggestions(each))
for (const [state, each] of Object.entries(inReview)) withGh(title(state), () => pasteSuggestions(each))

async function pasteSuggestions(each: Case) {
  const project = await (each.project ?? shop)()
  const {says} = each
  const text = await (Array.isArray(says) ? outputOf(project, says) : says(project))
  const commands = suggestionsIn(text).filter((command) => !command.includes('notify setup'))
  const names = commands.map((command) => command.match(`^\\S+ (${commandName})`)?.[1])
  const claimed = Object.values(each.covers).flatMap((list) => list.split(', '))
  expect(names, text).toEqual(expect.arrayContaining(claimed.filter((name) => name !== '*')))
  expect(commands, text).not.toEqual([])

  if (each.mend) await paste(project, each.mend)
  const startsAfresh = !each.inOrder && commands.length > 1
  if (startsAfresh) project.sh('cd ..; tar -cf "$STAND_IN.tar" . && mv "$STAND_IN.tar" state.tar')
  for (const [index, command] of commands.entries()) {
    if (startsAfresh && index > 0) project.sh('cd ..; find . -mindepth 1 ! -name state.tar -delete; tar -xf state.tar')
    const filled = command.replace(/(?<= )[A-Z]+(?= |$)/g, (word) => placeholders[word] ?? word)
    const {exitCode, all} = await paste(project, filled, {env: {...project.env, EDITOR: 'sed -i.old s/Build/Make/'}})
    expect.soft(exitCode, `${filled}\n${all}`).toBe(0)
  }
}

it('has a case for every command of ours that the source suggests', () => {
  const suggestion = new RegExp(
    String.raw`\$\{cli\} (?:(?!task \$)(${commandName})|(?:task )?\$\{)|(?<!function )(buildCommand)\(`,
    'g',
  )
  const inSource = readdirSync(source, {recursive: true, encoding: 'utf8'})
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.ts') && !file.startsWith('ui/completion/'))
    .flatMap((file) =>
      [...readFileSync(new URL(file, source), 'utf8').matchAll(suggestion)].map(
        ([, name, build]) => `${file}: ${build ? 'build' : (name ?? '*')}`,
      ),
    )
  const covered = [...Object.values({...cases, ...inReview}).map(({covers}) => covers), ...Object.values(notRun)]
    .flatMap(Object.entries)
    .flatMap(([file, list]) => list.split(', ').map((name) => `${file}: ${name}`))
  expect({needACase: without(inSource, covered), areGone: without(covered, inSource)}).toEqual({
    needACase: [],
    areGone: [],
  })
})

/** Each of `others` takes away one equal item, so a second suggestion of a command in a file needs its own case. */
function without(items: string[], others: string[]): string[] {
  return others.reduce((left, other) => (left.includes(other) ? left.toSpliced(left.indexOf(other), 1) : left), items)
}
