import {expect, it} from 'vitest'
import {plannedProject} from '../../support/scratch'

const until = (name) => `until test -e "$STAND_IN/${name}"; do sleep 0.05; done`

it('shows who is building, queued and gating, and afterwards where the time went', async () => {
  const project = plannedProject(
    ['a', 'b', 'c'].map((id) => ({id, dependsOn: []})),
    {qualityGates: [`test ! -e a || { touch "$STAND_IN/gating"; ${until('go')}; }`], limits: {parallelGates: 1}},
  )
  project.script({a: {sh: 'touch a'}, b: {sh: `touch b; ${until('gating')}`}, c: {sh: `touch c; ${until('go')}`}})
  const build = project.cli('build --parallel 3')
  const standings = async () =>
    (await project.status()).underWay.map(({id, stage, queuePlace}) => `${id} ${stage} ${queuePlace}`).sort()
  await project.waitFor('../gating')
  await expect.poll(standings).toEqual(['a gating 1', 'b queued 2', 'c building null'])
  expect((await project.cli('status')).stdout).toContain('▶ b  Build b (try 1 of 3): queued, place 2 in the queue')

  project.write('../go', '')
  const {exitCode, all} = await build
  expect(exitCode, all).toBe(0)
  expect(all).not.toMatch(/queued|landing/)
  const {attempts} = JSON.parse((await project.cli('report --json')).stdout)
  const stagesOfB = attempts.find(({taskId}) => taskId === 'b').stages.map(({stage}) => stage)
  expect(stagesOfB.join(' ')).toMatch(/^building queued gating.* landing$/)
})
