import {readdirSync, readFileSync} from 'node:fs'
import {describe, expect, test} from 'vitest'
import {jsonLines, Scratch} from '../../support/scratch'

// Each was left by a real run of that version: see scripts/freeze-project.js. Mend the program, never the fixture.
const fixtures = new URL('../../fixtures/projects/', import.meta.url)
const versions = readdirSync(fixtures).filter((name) => /^\d/.test(name))

describe.each(versions)('a project that %s wrote', (version) => {
  const read = (name) => readFileSync(new URL(`${version}/${name}`, fixtures), 'utf8')

  function thaw() {
    const project = new Scratch().gitInit().write('../history', read('history.fast-export'))
    project.sh('git fast-import --quiet < ../history && git reset -q --hard')
    for (const [path, text] of Object.entries(JSON.parse(read('untracked.json')))) project.write(path, text)
    return project
  }

  test.each(Object.entries(JSON.parse(read('outputs.json'))))('reads as it did: %s', async (command, then) => {
    const project = thaw()
    const {exitCode, stdout, stderr} = await project.cli(`${command} --json`)
    expect([exitCode, stderr]).toEqual([0, ''])
    expect(command === 'logs' ? jsonLines(stdout) : JSON.parse(stdout)).toMatchObject(withoutAdvice(then))
    expect(project.sh('git status --porcelain')).toBe('')
  })

  test.each([
    ['status', /Postgres or SQLite\?/],
    ['logs --task cart-2', /There is no API key/],
    ['logs --task cart-1 --prompt', /Add items/],
    ['task show cart-4', /ralph\/parked\/cart-4/],
    ['report -o ../report.html', /report\.html/],
  ])('is shown in words: %s', async (command, words) => {
    expect(await thaw().cli(command)).toMatchObject({exitCode: 0, stdout: expect.stringMatching(words)})
  })

  test('is built to its end, on the work that was parked', async () => {
    const project = thaw().script({'*': {sh: 'rm -f broken; echo "$RALPH_TASK_ID" >> finished.txt'}})
    const [before, progress] = [project.sh('git rev-parse HEAD'), project.read('.ralph-wiggum/PROGRESS.md')]
    expect((await project.cli('answer cart-3 Postgres')).exitCode).toBe(0)
    const {exitCode, stdout} = await project.cli('build --retry --json')
    expect(jsonLines(stdout).filter(({level}) => level === 'warning')).toEqual([])
    expect(exitCode).toBe(0)

    const parked = {'cart-2': 'payment.txt', 'cart-3': 'orders.txt', 'cart-4': 'receipts.txt', 'cart-5': 'total.txt'}
    for (const [id, file] of Object.entries(parked)) {
      expect(project.sh(`git log --format=%B ${before}.. -- ${file}`)).toContain(`Ralph-Task: ${id}`)
    }
    expect(project.read('README.md')).toContain('Shows a total.')
    expect(project.statuses()).toEqual(Array(5).fill('completed'))
    expect(project.sh('git status --porcelain')).toBe('')
    expect(project.read('.ralph-wiggum/PROGRESS.md').split('\n')).toEqual(expect.arrayContaining(progress.split('\n')))
    expect(project.read('.ralph-wiggum/PROGRESS.md').match(/^## /gm)).toHaveLength(1)

    const prompts = Object.fromEntries(project.calls().map(({task, prompt}) => [task, prompt]))
    expect(Object.keys(prompts)).toEqual(Object.keys(parked))
    for (const text of ['Keep it small', 'The key is in the vault', 'Prices are in cents.', 'failed cart-4']) {
      expect(prompts['cart-2']).toContain(text)
    }
    expect(prompts['cart-3']).toMatch(/Postgres or SQLite\?.*Postgres/s)
  })

  test('has figures, even without its logs', async () => {
    const project = thaw()
    project.sh('rm -r .ralph-wiggum/logs')
    const {total} = JSON.parse((await project.cli('stats --json')).stdout)
    expect(total).toMatchObject({landed: 2, landedFirstTry: 1, parked: 3, attempts: 11})
  })

  test('needs no new planning', async () => {
    const project = thaw()
    expect((await project.cli('plan')).exitCode).toBe(0)
    expect(project.calls()).toEqual([])
  })
})

/** What we make of the facts, in words, may improve. */
function withoutAdvice(output) {
  if (Array.isArray(output)) return output
  const {struggle: _struggle, needs, ...facts} = output
  return needs ? {...facts, needs: needs.map(({kind, taskId, parkedBranch}) => ({kind, taskId, parkedBranch}))} : facts
}
