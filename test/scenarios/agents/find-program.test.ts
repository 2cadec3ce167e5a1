import {delimiter, dirname} from 'node:path'
import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'

test("an empty entry in the PATH does not make a file in the project the agent's program", async () => {
  const project = plannedProject().write('codex', '#!/bin/sh\n', 0o755).commit()
  const PATH = ['', project.env.PATH, dirname(process.execPath)].join(delimiter)
  const {stderr} = await project.cli('build --agent codex', {env: {PATH}})
  expect(stderr).toContain('Codex is not installed')
})
