import {delimiter, dirname} from 'node:path'
import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'

test("an empty entry in the PATH does not make a file in the project the agent's program", async () => {
  const project = plannedProject().write('codex', '#!/bin/sh\n', 0o755).commit()
  const PATH = ['', project.env.PATH, dirname(process.execPath)].join(delimiter)
  const {stderr} = await project.cli('build --agent codex', {env: {PATH}})
  expect(stderr).toContain('Codex is not installed')
})

/** Its help says who it is, and otherwise it is a Cursor that is not logged in. */
const programCalledAgent = (help: string) => `#!/bin/sh
echo "$1 $SOME_API_KEY" >> "$STAND_IN/starts"
[ "$1" = --help ] && echo '${help}' && exit
echo "Error: Authentication required. Please log in first." >&2; exit 1
`

test('a program called agent is Cursor if it says so, and is asked once and without keys', async () => {
  const project = plannedProject().write('../bin/agent', programCalledAgent('Start the Cursor Agent'), 0o755)
  const {all} = await project.cli('build --agent cursor', {env: {SOME_API_KEY: 'dummy'}})
  expect(project.read('../starts')).toMatch(/^--help \n--print dummy\n/)
  expect(all).toContain('Log in with `agent login`')
})

test('any other program called agent is given no work', async () => {
  const project = plannedProject().write('../bin/agent', programCalledAgent('--cursor  Where to read on'), 0o755)
  expect((await project.cli('build --agent cursor')).stderr).toContain('Cursor is not installed')
  expect(project.read('../starts')).toBe('--help \n')
})
