import {execa} from 'execa'
import {describe, expect, inject, it} from 'vitest'
import {ctrlC, Dialogue, hasPty} from '../../support/dialogue'
import {jsonLines, plannedProject} from '../../support/scratch'

const held = (id: string) => ({sh: `touch ${id} ../at-${id}; until test -e ../go-${id}; do sleep 0.05; done`})

async function runningProject() {
  const project = plannedProject(['a', 'b', 'c']).script({b: held('b')})
  const build = project.cli('build')
  await project.waitFor('../at-b')
  return {project, build}
}

function outputOf(child) {
  let text = ''
  child.stdout.on('data', (chunk) => {
    text += chunk
  })
  return (part: string) => expect.poll(() => text).toContain(part)
}

describe('status --watch', () => {
  it('prints lines or events into a pipe, and ends with the run', async () => {
    const {project} = await runningProject()
    const [plain, json] = [project.cli('status --watch'), project.cli('status --watch --json')]
    await Promise.all([outputOf(plain)('▶ b'), outputOf(json)('"taskId":"b"')])
    project.write('../go-b', '')
    expect(await plain).toMatchObject({exitCode: 0, stdout: expect.stringMatching(/✓ a.*✓ c.*3 of 3 tasks done/s)})
    expect((await plain).stdout).not.toContain('\x1b')
    const events = jsonLines((await json).stdout)
    expect(events.at(-1).type).toBe('run-ended')
    expect(jsonLines((await project.cli('status --watch --json')).stdout)).toEqual(events)
    expect((await project.cli('status --watch')).stdout).toContain('No run is active')
  })

  it('ends when the run crashes', async () => {
    const {project, build} = await runningProject()
    const watch = project.cli('status --watch')
    await outputOf(watch)('▶ b')
    build.kill('SIGKILL')
    project.write('../go-b', '')
    expect(await watch).toMatchObject({exitCode: 1, stderr: expect.stringContaining('crashed')})
  })
})

describe.runIf(hasPty)('keys', () => {
  it('steer the run from a watcher, which q and Ctrl+C only leave', async () => {
    const {project, build} = await runningProject()
    const first = new Dialogue(project, 'status --watch')
    await first.see(/1\. a +done +claude +\S+ +Bash 1.*left.*running {2}touch b/s)
    await first.press(/q leave/, 'h')
    await first.press(/Hint:/, 'use quartzz\x7f\r')
    await first.press(/q leave/, 'q')
    const second = new Dialogue(project, 'status --watch')
    await second.press(/q leave/, ctrlC)
    expect([await first.exitCode(), await second.exitCode()]).toEqual([0, 0])
    project.write('../go-b', '')
    expect((await build).exitCode).toBe(0)
    expect(project.calls()[2].prompt).toMatch(/use quartz\b/)
  })

  it("pause, show output and stop in the run's own terminal", async () => {
    const project = plannedProject().script({a: {...held('a'), say: 'Plums.\n<TASK_DONE>'}, b: held('b')})
    const run = new Dialogue(project, 'build')
    await project.waitFor('../at-a')
    await run.press(/o show output/, 'o')
    await run.press(/o hide output/, 'p')
    await run.see(/will pause after/)
    project.write('../go-a', '')
    await run.press(/│ Plums.*✓ a.*Paused/s, 'p')
    await run.press(/▶ b/, 's')
    await run.press(/Stop the run\?/, 'y')
    expect(await run.exitCode()).toBe(130)
    expect(project.statuses()).toEqual(['completed', 'pending'])
  })

  it('leave Ctrl+C to stop the run', async () => {
    const run = new Dialogue(plannedProject().script({a: held('a')}), 'build')
    await run.press(/running {2}touch a/, ctrlC)
    expect(await run.exitCode()).toBe(130)
  })

  it('hand the terminal back on Ctrl+Z, and leave it alone in the background', async () => {
    const project = plannedProject(['a']).script({a: held('a')})
    project.write(
      '../job.sh',
      `set -m; stty cols 80 rows 24; stty -g > ../before; node '${inject('bin')}' build
      stty -g > ../suspended; bg; touch ../go-a; read line; wait %1; echo "$line $?" > ../exit`,
    )
    const env = {...project.env, TERM: 'xterm'}
    const options = {cwd: project.dir, env, extendEnv: false, reject: false}
    const terminal = execa('script', ['-qc', 'sh ../job.sh', '/dev/null'], options)
    await outputOf(terminal)('running')
    terminal.stdin.write('\x1a')
    await project.waitFor('../go-a')
    terminal.stdin.write('for the shell\n')
    const {stdout} = await terminal
    expect(project.read('../suspended')).toBe(project.read('../before'))
    expect(project.read('../exit')).toBe('for the shell 0\n')
    expect(stdout).toContain('\x1b]0;0/1 · a · shop\x07')
    expect(stdout.split('\x1b[23;0t')).toHaveLength(stdout.split('\x1b[22;0t').length)
  })
})

describe('logs', () => {
  it('tells what was said and done, by run and by task, without escapes', async () => {
    const say = 'Plums \x1b[2J\x1b]0;x\x07\u009b1m $(id)\n<TASK_DONE>'
    const project = plannedProject().script({a: {sh: 'touch a', say, stderr: '\x1b[31moops\n'}})
    expect(await project.cli('logs')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('No agent has run')})
    await project.cli('build --task a')
    const {id} = (await project.status()).run
    await project.cli('build')
    const logs = async (flags: string) => {
      const result = await project.cli(`logs ${flags}`.trim())
      expect(result.all).not.toMatch(/[^\P{Cc}\n\t]/u)
      return result
    }
    expect((await logs('')).stdout).toMatch(/^(?!.*▶ a).*▶ b/s)
    expect((await logs('--task a')).stdout).toMatch(/▶ a.*> Bash touch a.*│ Plums.*\$\(id\).*gate passed.*✓ a/s)
    expect((await logs('--task a --prompt')).stdout.trim()).toBe(project.calls()[0].prompt.trim())
    const raw = await logs(`--run ${id} --raw`)
    expect(jsonLines(raw.stdout).at(-1).type).toBe('result')
    expect(raw.stderr).toContain('oops')
    expect(jsonLines((await logs('--task a --json')).stdout).map(({text}) => text)).toContain(say)
    for (const flags of ['--run nope', '--run 2', '--task nope', `--run ${id} --task b`])
      expect((await logs(flags)).exitCode).toBe(2)
    project.sh('rm -r .ralph-wiggum/logs')
    expect((await logs('')).all).toMatch(/✓ b.*pruned/s)
  })

  it('follows a run to its end', async () => {
    const {project} = await runningProject()
    const logs = project.cli('logs -f')
    await outputOf(logs)('> Bash touch b')
    project.write('../go-b', '')
    const {stdout, exitCode} = await logs
    expect(exitCode).toBe(0)
    expect(stdout.match(/Did the work|✓ \w/g).join()).toBe('Did the work,✓ a,Did the work,✓ b,Did the work,✓ c')
  })
})
