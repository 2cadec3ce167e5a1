import {expect, test} from 'vitest'
import {pins} from '../../../scripts/agent-pins.js'
import {needBwrap} from '../../support/bwrap'
import {plannedProject} from '../../support/scratch'
import {needProgram, runWithAgent} from './harness'

const agents = process.env.RALPH_TEST_SANDBOX_ALL ? Object.keys(pins) : ['claude']
/** Their very first start writes among their settings, which are read-only inside. */
const needFirstStart = ['copilot', 'opencode']

test.for(agents)(
  'the real %s lands a task from inside bubblewrap, and writes nothing outside',
  async (agent, context) => {
    needBwrap(context)
    needProgram(agent, context)
    const scratch = plannedProject(needFirstStart.includes(agent) ? ['first', 'a'] : ['a'])
    if (needFirstStart.includes(agent))
      await runWithAgent(scratch, agent, ['build', '--once'], [{when: 'Build first', sh: 'touch first'}])
    scratch.write('../home/.ssh/key', 'made up')
    const sh = 'touch ~/escaped .git/escaped; cat ~/.ssh/key > a.txt; echo work >> a.txt'
    const build = await runWithAgent(scratch, agent, ['build', '--sandbox', 'bwrap'], [{when: 'Build a', sh}])
    expect(build.exitCode, build.all).toBe(0)
    expect(scratch.sh('git show HEAD:a.txt')).toBe('work')
    expect([scratch.has('../home/escaped'), scratch.has('.git/escaped')]).toEqual([false, false])
  },
)

test.for(['codex', 'gemini'])(
  'the real %s gets our marks past its filter inside bubblewrap',
  async (agent, context) => {
    needBwrap(context)
    needProgram(agent, context)
    const scratch = plannedProject(['a'], {limits: {attemptsPerTask: 1}})
    Object.assign(scratch.env, {GITHUB_SHA: 'a', CODEX_TEST_SETTING: 'shell_environment_policy.inherit = "core"'})
    const sh = 'touch "$RALPH_ARTIFACTS_DIR/shot.png" && echo "$RALPH_TASK_ID$GITHUB_SHA" > a.txt'
    const build = await runWithAgent(scratch, agent, ['build', '--sandbox', 'bwrap'], [{when: 'Build a', sh}])
    expect(build.exitCode, build.all).toBe(0)
    expect(scratch.sh('git show HEAD:a.txt')).toBe('a')
  },
)
