import {expect, it} from 'vitest'
import {platform} from '../../../src/system/platform/current'
import {plannedProject} from '../../support/scratch'

// Like the real ones, it lives as long as the command that follows its options.
const inhibitor = `#!/bin/sh
echo $$ > "$STAND_IN/inhibitor"
while test "\${1#-}" != "$1"; do shift; done
touch "$STAND_IN/awake"
exec "$@"
`
const held = {sh: 'touch a.txt ../working; until test -e ../go || ! test -e ../working; do sleep 0.05; done'}

it.each([
  ['caffeinate', 'ends'],
  ['systemd-inhibit', 'ends'],
  ['systemd-inhibit', 'is killed'],
])('%s holds until the run %s', async (program, how) => {
  const project = plannedProject(['a']).script({a: held})
  project.sh('rm ../bin/caffeinate')
  const build = project.write(`../bin/${program}`, inhibitor, 0o755).cli('build')
  await project.waitFor('../working')
  await project.waitFor('../awake')
  const pid = Number(project.read('../inhibitor'))
  expect(platform.processes.identify(pid)).toBeDefined()

  if (how === 'is killed') build.kill('SIGKILL')
  project.write('../go', '')
  await build
  await expect.poll(() => platform.processes.identify(pid)).toBeUndefined()
})

it.each(['echo refused >&2; exit 1', 'exec sleep 300'])('is unharmed by an inhibitor that does `%s`', async (body) => {
  const project = plannedProject(['a']).write('../bin/caffeinate', `#!/bin/sh\n${body}`)
  expect(await project.cli('build')).toMatchObject({exitCode: 0, stderr: ''})
})

it('starts none with keepAwake: false', async () => {
  const project = plannedProject(['a'], {keepAwake: false}).write('../bin/caffeinate', inhibitor)
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.has('../inhibitor')).toBe(false)
})
