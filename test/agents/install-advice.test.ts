import {expect, test} from 'vitest'
import {builtInAgents} from '../../src/agents/registry'

// npm 12 skips an install script that is not allowed, and any release of an agent may gain one.
test.for(builtInAgents.filter(({install}) => install?.startsWith('npm')))(
  'the advice for installing $id allows its own install script, and no other',
  ({install}) => expect(install).toMatch(/^npm install -g --allow-scripts=([^\s,]+) \1$/),
)
