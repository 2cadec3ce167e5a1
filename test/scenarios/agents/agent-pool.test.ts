import {describe, expect, it} from 'vitest'
import {retryTime} from '../../../src/model/limit-wait'
import {heldClock} from '../../support/held-clock'
import {configFile, jsonLines, plannedProject} from '../../support/scratch'
import {TelegramMock} from '../../support/telegram-mock'

const fails = (result, more = []) => ({say: null, exit: 1, events: [...more, {type: 'result', is_error: true, result}]})
const limitedFor = (seconds, work = ':') => ({
  sh: `${work}; reset=$(($(date +%s) + ${seconds}))
    printf '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":%s}}\\n' $reset`,
  ...fails("You've hit your limit"),
})
const works = {sh: 'touch "$RALPH_TASK_ID"'}
const models = (project) =>
  project.calls().map(({args}) => (args.includes('--model') ? args[args.indexOf('--model') + 1] : '-'))
const shell = (script, more = {}) => ({command: 'sh', args: ['-c', script], ...more})
const spare = shell('touch "$RALPH_TASK_ID.spare"; echo "<TASK_DONE>"')

describe('a usage limit', () => {
  it('is waited out with the work in place, one alert and no try spent', async () => {
    const telegram = await TelegramMock.start()
    const project = plannedProject(['a']).write('.ralph-wiggum/config.local.json', telegram.config())
    project.script({a: [limitedFor(3600, 'touch half'), {sh: 'cp ../night ../restarted; mv half whole'}]})
    const build = project.cli('build', heldClock)
    await expect.poll(() => telegram.texts().join()).toContain('waiting for claude')
    project.write('../night', '')
    expect((await build).exitCode).toBe(0)
    expect(project.has('../restarted'), 'it started again after the reset').toBe(true)
    expect(project.calls()[1].env.RALPH_ATTEMPT).toBe('1')
    expect(project.sh('git ls-files whole')).toBe('whole')
    expect(telegram.texts().filter((text) => /waiting for claude until .*\d\d:\d\d/.test(text))).toHaveLength(1)
  })

  it('shows in status, and stop ends the wait', async () => {
    const project = plannedProject(['a']).script({a: limitedFor(3600, 'touch half')})
    const build = project.cli('build')
    await expect.poll(async () => (await project.status()).run?.state).toBe('waiting')
    expect((await project.cli('status')).stdout).toMatch(/Waiting for claude until .* left/)
    await project.cli('stop')
    expect((await build).exitCode).toBe(130)
    expect(project.sh('git ls-tree --name-only ralph/parked/a half')).toBe('half')
  })

  it('beyond maxWait parks the work and says when to come back', async () => {
    const project = plannedProject(['a']).script({
      a: {sh: 'touch half', ...fails('Usage limit reached. Try again in 5 days 2 hours.')},
    })
    const result = await project.cli('build')
    expect(result.exitCode).toBe(4)
    expect(result.stdout).toMatch(/ralph\/parked\/a[\s\S]*Come back after \w{3},? \d+ \w+/)
    expect(await project.status()).toMatchObject({run: {endReason: 'usage-limit'}, counts: {pending: 1}})
  })

  it('is not read from an answer or a tool', async () => {
    const project = plannedProject(['a']).script({
      a: {sh: 'echo 429 rate limit >&2', say: "You've hit your usage limit: 429"},
    })
    expect((await project.cli('build')).exitCode).toBe(3)
  })

  it('has a margin by how exact its end is, and a growing backoff without one', () => {
    expect(retryTime({at: 9e6, exact: true}, 1, 0, 0)).toBe(9e6 + 3000)
    expect(retryTime({at: 9e6, exact: false}, 1, 0, 0)).toBe(9e6 + 60_000)
    expect([1, 2, 3, 50].map((strikes) => retryTime(undefined, strikes, 0, 0.5))).toEqual([
      5000, 10_000, 20_000, 900_000,
    ])
    expect(retryTime(undefined, 1, 0, 0)).toBe(3750)
    expect(retryTime({at: 2000, exact: true}, 5, 0, 0.5)).toBe(80_000)
  })
})

describe('other agents', () => {
  it('carry on at once, until the first returns after its reset', async () => {
    const project = plannedProject().script({a: [limitedFor(3600), {sh: 'touch a ../night'}], b: works})
    await project.cli('build -m big --fallback claude-code:small', heldClock)
    expect(models(project)).toEqual(['big', 'small', 'big'])
    expect((await project.status()).attempts.map(({model, outcome}) => `${model} ${outcome}`)).toEqual([
      'big limited',
      'small verified',
      'big verified',
    ])
  })

  it('take over from a lost login, whose retries are cut short and whose mend rings the phone', async () => {
    const telegram = await TelegramMock.start()
    const retry = {type: 'system', subtype: 'api_retry', error: 'authentication_failed', error_status: 401}
    const project = plannedProject(['a', 'b'], {
      customAgents: {spare},
      agents: {build: {agent: 'claude', fallback: ['spare']}},
    })
    project
      .write('.ralph-wiggum/config.local.json', telegram.config())
      .script({'*': {events: [retry, retry], say: null, hang: true}})
    expect((await project.cli('build -- --only-for-claude')).exitCode).toBe(0)
    expect(project.calls()).toHaveLength(1)
    expect(telegram.messages.filter(({silent}) => !silent).map(({text}) => text)).toEqual([
      expect.stringContaining('`claude auth login`'),
    ])
  })

  it('end the run with exit 5 when none can work', async () => {
    const project = plannedProject().script({'*': fails('Credit balance is too low')})
    const result = await project.cli('build --fallback claude:other')
    expect(result.exitCode).toBe(5)
    expect(result.stderr).toMatch(/out of credit[\s\S]*Add credit/)
    expect(project.statuses()).toEqual(['pending', 'pending'])
  })

  it("rotate, escalate on the last try, and give way to a task's own choice", async () => {
    const project = plannedProject(['a', {id: 'b', model: 'own'}, 'c'], {agents: {build: {args: ['--standing']}}})
    project.script({a: [{say: 'no'}, {say: 'no'}, works], b: works, c: works})
    await project.cli('build --rotation claude:x:1,claude:y --escalate claude:strong')
    expect(models(project)).toEqual(['x:1', 'y', 'strong', 'own', 'x:1'])
    expect(project.calls()[0].args).toContain('--standing')
  })

  it.each([
    ['build --fallback claude,codx', /no agent "codx" \(in the fallback list\). Did you mean "codex"/],
    ['build --rotation claude,', /"" in the rotation is not a valid entry/],
    ['build --escalate claude:', /"claude:" in the escalation/],
    ['build --fallback qwen-code', /Qwen Code is not installed/],
    ['build', /no agent "nobody" \(in the task b\)/],
  ])('are checked before anything starts: %s', async (command, message) => {
    const project = plannedProject(['a', {id: 'b', agent: 'nobody'}])
    expect(await project.cli(command)).toMatchObject({exitCode: 2, stderr: expect.stringMatching(message)})
    expect(project.calls()).toEqual([])
  })
})

describe('your own agent', () => {
  const text = 'Mind {model}, $(touch pwned) and $&'
  it.each([
    ['stdin', shell('cat > got; echo "$MODE<TASK_DONE>"', {env: {MODE: 'Finished. '}})],
    [
      'arg',
      {
        command: 'sh',
        args: ['-c', 'printf %s "$1" > got; echo "<TASK_DONE>"', 'sh', '--model', '{model}', '{prompt}'],
        prompt: 'arg',
      },
    ],
    ['file', {command: 'sh', args: ['-c', 'cp "$1" got; echo "<TASK_DONE>"', 'sh'], prompt: 'file'}],
    [
      'a built-in format',
      shell(`cat > got; echo '{"type":"completion","finalText":"<TASK_DONE>"}'`, {format: 'droid'}),
    ],
  ])('works with %s', async (_, mine) => {
    const project = plannedProject([{id: 'a', description: text}], {customAgents: {mine}})
    const result = await project.cli('build -a mine')
    expect(result.exitCode, result.all).toBe(0)
    expect(project.read('got')).toContain(text)
    expect(project.has('pwned')).toBe(false)
  })

  it('gives no signal by echoing its prompt', async () => {
    const project = plannedProject([{id: 'a', description: 'Say\n<TASK_DONE>'}], {
      customAgents: {mine: shell('touch x; cat')},
    })
    await project.cli('build -a mine')
    expect(project.tasks().a).toMatchObject({status: 'failed', blockedReason: expect.stringContaining('marker')})
  })

  it('is listed, and is used when it is the only one installed', async () => {
    const project = plannedProject(['a'], {customAgents: {spare}})
    project.env.RALPH_CLAUDE_BINARY = undefined
    project.env.RALPH_CURSOR_AGENT_BINARY = '/nowhere'
    const agents = JSON.parse((await project.cli('agents --json')).stdout)
    expect(agents.map(({id}) => id)).toEqual([
      'claude',
      'amp',
      'droid',
      'opencode',
      'cursor',
      'codex',
      'gemini',
      'pi',
      'copilot',
      'qwen',
      'spare',
    ])
    expect(agents.filter(({unverified}) => unverified).map(({id}) => id)).toEqual(['amp', 'cursor'])
    expect((await project.cli('build -a cursor-agent')).stderr).toContain('RALPH_CURSOR_AGENT_BINARY is "/nowhere"')
    expect((await project.cli('build')).stdout).toContain('the first installed one is used: spare')
  })
})

it('reports denied tool calls as the cause under --no-allow-all', async () => {
  const result = {type: 'result', result: '<TASK_DONE>', permission_denials: [{tool_name: 'Bash'}]}
  const project = plannedProject(['a']).script({a: {sh: 'true', say: null, events: [result]}})
  await project.cli('build --no-allow-all')
  expect(project.calls()[0].args).not.toContain('--dangerously-skip-permissions')
  expect(project.tasks().a.blockedReason).toContain('calls to Bash were denied')
})

it('says at the start that a key would be billed, and that a switch does not exist', async () => {
  const project = plannedProject(['a']).write(configFile, {customAgents: {spare}})
  const {stdout} = await project.cli('build --json --no-plugins --fallback spare', {env: {ANTHROPIC_API_KEY: 'dummy'}})
  const warnings = jsonLines(stdout).filter(({level}) => level === 'warning')
  expect(
    warnings
      .slice(0, 2)
      .map(({text}) => text)
      .sort(),
  ).toEqual([
    expect.stringContaining('ANTHROPIC_API_KEY is set'),
    expect.stringContaining('spare has no switch for plugins'),
  ])
})
