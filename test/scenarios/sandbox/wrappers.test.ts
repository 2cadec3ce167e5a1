import {symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {expect, it} from 'vitest'
import {jsonLines, plannedProject, type Scratch} from '../../support/scratch'

const independent = ['a', 'b'].map((id) => ({id, dependsOn: [], description: `It's "$HOME" \\n of ${id}`}))

function withSbx(project: Scratch) {
  symlinkSync(fileURLToPath(new URL('../../support/sbx-stand-in.js', import.meta.url)), join(project.bin, 'sbx'))
  // The agent is installed in the sandbox alone.
  project.sh('mkdir ../image && ln -s "$RALPH_CLAUDE_BINARY" ../image/claude')
  project.env.RALPH_CLAUDE_BINARY = undefined
  return project
}

it('says once that there is no sandbox', async () => {
  const project = plannedProject()
  expect((await project.cli('build --once')).all).toContain('There is no sandbox')
  expect((await project.cli('build --once')).all).not.toContain('sandbox')
})

it.each([
  ['bwrap', {}, /bwrap \(exit code 1\)\.\nbwrap: No permissions.*user namespaces/s],
  ['sbx', {}, /not signed in.*sbx login/s],
  ['command', {}, /needs sandbox\.command/],
  ['command', {command: 'no-such-wrapper'}, /no-such-wrapper.*Check sandbox\.command/s],
  ['command', {command: 'true'}, /Cannot run a command in the sandbox `true`/],
])('refuses %s %j when it does not start, having run nothing', async (kind, sandbox, message) => {
  const project = withSbx(
    plannedProject(['a'], {
      agents: {build: {agent: 'claude'}},
      sandbox: {kind, ...sandbox},
      qualityGates: ['touch ../ran'],
    }),
  )
  project.write('../bin/bwrap', '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1\n', 0o755)
  for (const command of ['build', 'doctor --deep']) {
    const {exitCode, all} = await project.cli(command, {env: {SBX_SIGNED_OUT: '1'}})
    expect(exitCode, all).toBe(2)
    expect(all.replace(/\n +/g, '\n')).toMatch(message)
  }
  expect([project.calls(), project.has('../ran')]).toEqual([[], false])
})

it("runs everything behind the user's prefix, with the tree, the prompt and our variables", async () => {
  const sandbox = {kind: 'command', command: 'box "{dir}" --ro={readOnly} --'}
  const project = plannedProject(independent, {sandbox, qualityGates: ['test "$BOX" = "$PWD"']})
  const box = 'dir=$1; while [ "$1" != -- ]; do echo "$1" >> "$STAND_IN/words"; shift; done; shift; cd /'
  project.write('../bin/box', `#!/bin/sh\n${box}\nexec env -i PATH="$PATH" STAND_IN="$STAND_IN" BOX="$dir" "$@"`, 0o755)
  project.script({'*': {sh: 'echo work > $RALPH_TASK_ID.txt; echo "gitdir: /nowhere" > .git'}})
  const {exitCode, all} = await project.cli('build --parallel 2 --sandbox command')
  expect(exitCode, all).toBe(0)
  const call = project.calls().find(({task}) => task === 'a')
  expect(call.env).toMatchObject({BOX: call.cwd, RALPH_MODE: 'build', CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1'})
  expect(call.prompt).toContain(independent[0].description)
  expect(project.read('../words').split('\n')).toEqual(
    expect.arrayContaining([project.dir, `--ro=${project.dir}/.git`]),
  )
  expect(project.sh('git status --porcelain; ls -A')).toBe('.git\n.ralph-wiggum\nREADME.md\na.txt\nb.txt')
})

it.each([0, 125])('takes a wrapper that gives up with %i for neither a green gate nor a red one', async (code) => {
  const project = plannedProject(['a'], {sandbox: {kind: 'command', command: ['box']}})
  project.write('../bin/box', `#!/bin/sh\n[ ! -e a.txt ] || { echo "no daemon" >&2; exit ${code}; }\nexec "$@"`, 0o755)
  const {exitCode, all} = await project.cli('build')
  expect(exitCode, all).toBe(1)
  expect(all).toContain('no daemon')
  expect([project.calls().length, project.log('main')]).toEqual([1, ['start']])
})

it('ends the agent when we are killed, though the wrapper passes on no signal', async () => {
  const project = plannedProject(['a'], {sandbox: {kind: 'command', command: 'env'}})
  project.script({a: {sh: 'touch ../started', say: null, hang: true}})
  const build = project.cli('build')
  await project.waitFor('../started')
  build.kill('SIGKILL')
  const state = () => project.sh(`ps -o stat= -p ${project.calls()[0].pid} | grep -v Z || true`)
  await expect.poll(state).toBe('')
})

it('makes one Docker sandbox, uses it again, names it, and stops no other', async () => {
  const project = withSbx(plannedProject([...independent, 'c'], {qualityGates: ['test -n "$INSIDE"']}))
  project.script({c: {say: null, stderr: 'Not logged in · Please run /login', exit: 1}})
  const first = await project.cli('build --sandbox sbx --agent claude --parallel 2')
  const second = await project.cli('build --sandbox sbx --agent claude')
  expect([first.exitCode, second.exitCode], first.all).toEqual([5, 5])
  expect(project.statuses()).toEqual(['completed', 'completed', 'pending'])

  const calls = jsonLines(project.read('../sbx.jsonl'))
  const [[, , name, image, ...workspaces], ...more] = calls.filter(([verb]) => verb === 'create')
  expect([name, image, more]).toEqual([expect.stringMatching(/^ralph-claude-my-sh-p-[0-9a-f]{8}$/), 'claude', []])
  expect(workspaces).toContain(`${project.dir}/.git:ro`)
  for (const {cwd} of project.calls()) expect(workspaces.some((path) => cwd.startsWith(path))).toBe(true)
  expect(second.all).toContain(`${name} (sbx, unverified)`)
  expect(second.all).toContain(`sbx exec -it ${name} claude auth login`)
  expect(calls.filter(([verb]) => verb === 'stop')).toEqual(Array(2).fill(['stop', name]))
})
