import {closeSync, existsSync, openSync, readdirSync, readFileSync, truncateSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, it} from 'vitest'
import {configFile, planFile, plannedProject} from '../support/scratch'

const home = '.ralph-wiggum'
const spec = `${home}/specs/cart.md`
const inWindows1252 = (text: string) => Buffer.from(text, 'latin1')
const save = (project, file: string, bytes: Buffer) => writeFileSync(join(project.dir, file), bytes)
const bytesOf = (project, file: string) => readFileSync(join(project.dir, file))

describe('a file that is not UTF-8', () => {
  it.each([
    [planFile, 'build'],
    [planFile, 'task skip a'],
    [configFile, 'init -y -f'],
    [spec, 'plan'],
    [spec, 'spec list'],
    [`${home}/GUARDRAILS.md`, 'build --dry-run'],
    [`${home}/GUARDRAILS.md`, 'loop go'],
    [`${home}/PROMPT_plan.md`, 'init -y -f'],
    [`${home}/PROGRESS.md`, 'task skip a'],
    [`${home}/STEERING.md`, 'build'],
    [`${home}/LEARNINGS.md`, 'build'],
    ['own.md', 'build --prompt-template own.md'],
    ['own.md', 'import own.md'],
  ])('%s is refused by %s, and nothing changes', async (file, command) => {
    const project = plannedProject()
    save(project, file, inWindows1252('// Prices\n// are in £\n{"specs": []}\n'))
    project.commit()
    const {exitCode, stderr} = await project.cli(command)
    expect(stderr).toContain(`${file}, line 2: not UTF-8 text.\nSave the file as UTF-8.`)
    expect([exitCode, project.calls(), project.git('status', '--porcelain')]).toEqual([2, [], ''])
  })

  it.each(['\uFEFF', ''])('never reaches the agent as UTF-16, with the BOM %j', async (bom) => {
    const project = plannedProject()
    save(project, '../prompt.md', Buffer.from(`${bom}Build the cart`, 'utf16le'))
    const {exitCode, stderr} = await project.cli('loop --prompt-file ../prompt.md')
    expect(stderr).toContain('prompt.md, line 1: not UTF-8 text.')
    expect([exitCode, project.calls()]).toEqual([2, []])
  })

  it.each(['GUARDRAILS.md', 'STEERING.md', 'LEARNINGS.md', 'PROGRESS.md', 'specs/cart.md'])(
    'ends no run and keeps its bytes, when %s is spoilt meanwhile',
    async (name) => {
      const file = `${home}/${name}`
      const project = plannedProject().write(`${home}/GUARDRAILS.md`, 'Never round twice.\n').commit()
      project.script({a: {sh: `touch a.txt; printf 'In \\243\\n' > ${file}`}})
      const {exitCode, all} = await project.cli('build')
      expect(all.split(`${file}, line 1: not UTF-8 text.`)).toHaveLength(2)
      expect([exitCode, project.statuses()]).toEqual([0, ['completed', 'completed']])
      expect(bytesOf(project, file)).toEqual(inWindows1252('In £\n'))
      expect(project.calls()[1].prompt).toContain('Never round twice.')
    },
  )

  it('is kept byte for byte where an edit to the plan is undone', async () => {
    const project = plannedProject(['a']).script({a: {sh: `touch a.txt; printf '\\243' > ${planFile}`}})
    expect((await project.cli('build')).exitCode).toBe(0)
    const run = readdirSync(join(project.dir, home, 'logs')).find((name) => name !== '.gitignore')
    expect(bytesOf(project, `${home}/logs/${run}/undone/implementation.json`)).toEqual(inWindows1252('£'))
  })

  it("may be a task's work, or lie beside a spec", async () => {
    const project = plannedProject(['a']).script({a: {sh: `printf '\\243\\0' > prices.md`}})
    save(project, `${home}/specs/mock-up.png`, Buffer.from([0x89, 0, 0xff]))
    expect((await project.commit().cli('build')).exitCode).toBe(0)
    expect(project.git('ls-files')).toContain('prices.md')
  })
})

describe('limits', () => {
  it.each([
    [spec, 'plan', 20],
    [`${home}/GUARDRAILS.md`, 'build', 2],
    ['prompt.md', 'loop --prompt-file prompt.md', 2],
  ])('%s of 100 MB is refused by %s', async (file, command, limit) => {
    const project = plannedProject().write(file, '# Text\n')
    truncateSync(join(project.dir, file), 1e8)
    const {exitCode, stderr} = await project.cli(command)
    expect(stderr).toContain(`${file} is 100 MB, and the limit is ${limit} MB.`)
    expect(exitCode).toBe(2)
  })

  it.each([
    [planFile, 'status', '['.repeat(100_000)],
    [configFile, 'build', '{"a":'.repeat(100_000)],
    ['prd.json', 'import prd.json', '['.repeat(100_000)],
    ['tasks.md', 'import tasks.md', `${'- '.repeat(5000)}[ ] x`],
  ])('%s nested too deeply is refused by %s', async (file, command, text) => {
    const {exitCode, stderr} = await plannedProject().write(file, text).cli(command)
    expect(stderr).toContain(`${file}, line 1: nested more than 100 levels deep`)
    expect(exitCode).toBe(2)
  })

  it('a plan that an agent nests too deeply is put back', async () => {
    const project = plannedProject(['a']).write('../deep.json', '['.repeat(100_000))
    project.script({a: {sh: `touch a.txt; cp ../deep.json ${planFile}`}})
    expect([(await project.cli('build')).exitCode, project.statuses()]).toEqual([0, ['completed']])
  })
})

it.each(['build', 'build --dry-run', 'doctor'])('%s warns of a near miss of a key in the plan', async (command) => {
  const {all} = await plannedProject(['a', {id: 'b', dependencies: ['a']}]).cli(command)
  expect(all).toContain('specs[0].tasks[1].dependencies: unknown key, which has no effect. Did you mean "dependsOn"?')
})

describe.runIf(existsSync('/dev/full'))('output that cannot be written', () => {
  it.each([
    ['status --json', 1, 'pending'],
    ['--help', 1, 'pending'],
    ['build', 1, 'completed'],
    ['build --max-iterations 1', 4, 'pending'],
  ])('%s runs to its end, and exits with %i', async (command, code, lastStatus) => {
    const project = plannedProject()
    const full = openSync('/dev/full', 'w')
    const {exitCode, stderr} = await project.cli(command, {stdout: full}).finally(() => closeSync(full))
    expect(stderr).toContain('The output could not be written: ENOSPC')
    expect([exitCode, project.statuses()[1]]).toEqual([code, lastStatus])
  })
})

it('a closed pipe is no failure', async () => {
  const status = plannedProject().cli('status --json')
  status.stdout.destroy()
  expect(await status).toMatchObject({exitCode: 0, stderr: ''})
})
