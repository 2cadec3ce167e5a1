import fc from 'fast-check'
import {expect, it} from 'vitest'
import {advance, emptyQueue, isAtHead} from '../../src/model/queue'
import {holds} from '../support/seeded'

/**
 * Plays workers against the queue in a random order. A tree is the list of the changes in it, so that the test can tell
 * what was gated without asking the queue. A worker may be late to hear that its round is over, as a real one is.
 */
function play({tasks, widest, choices}) {
  let queue = emptyQueue(widest)
  let tip = ''
  const gated = new Set()
  const landed = []
  const gone = []
  const workers = tasks.map((task, index) => ({...task, id: `t${index}`, work: `t${index};`, step: 'building'}))
  const joined = []
  const entryOf = ({id}) => queue.entries.find((entry) => entry.id === id)
  const tell = (worker, move) => {
    queue = advance(queue, {id: worker.id, ...move})
  }
  const report = (worker, move) => tell(worker, {...move, round: worker.round})
  const isRed = (tree) =>
    workers.some(({id, redWith}) => tree.includes(id) && redWith !== null && tree.includes(`t${redWith};`))
  const isStale = (worker) => entryOf(worker).round !== worker.round
  const end = (worker, kind) => {
    tell(worker, {kind})
    ;(kind === 'landed' ? landed : gone).push(worker.id)
    worker.step = 'over'
  }

  const steps = {
    building(worker) {
      tell(worker, {kind: 'joined'})
      joined.push(worker.id)
      worker.step = 'waiting'
    },
    waiting(worker) {
      const {round, onto = tip} = entryOf(worker)
      Object.assign(worker, {round, base: onto, tree: onto + worker.work, step: 'merging'})
    },
    merging(worker) {
      report(worker, worker.conflicts && worker.base ? {kind: 'failed'} : {kind: 'merged', commit: worker.tree})
      worker.step = worker.conflicts && worker.base ? 'red' : 'gating'
    },
    gating(worker) {
      if (worker.isFormatted) worker.tree += 'formatted;'
      worker.step = isRed(worker.tree) ? 'red' : 'green'
      if (worker.step === 'green') gated.add(worker.tree)
      report(worker, worker.step === 'red' ? {kind: 'failed'} : {kind: 'passed', commit: worker.tree})
    },
    red(worker) {
      if (isStale(worker)) return void Object.assign(worker, {step: 'waiting'})
      expect(worker.base, 'a task is blamed only on top of what has landed').toBe(tip)
      end(worker, 'left')
    },
    green(worker) {
      if (isStale(worker)) return void Object.assign(worker, {step: 'waiting'})
      expect(worker.base, 'a task lands on what it was gated on').toBe(tip)
      if (worker.meetsUsersCommit) {
        tip += 'user;'
        report(worker, {kind: 'outdated'})
        return void Object.assign(worker, {step: 'waiting', meetsUsersCommit: false})
      }
      tip += worker.tree.slice(worker.base.length)
      expect(gated).toContain(tip)
      end(worker, 'landed')
    },
  }
  const canMove = (worker) => {
    if (worker.step === 'waiting') return entryOf(worker).stage === 'merging'
    if (worker.step === 'red' || worker.step === 'green') return isStale(worker) || isAtHead(queue, worker.id)
    return worker.step !== 'over'
  }

  for (let turn = 0; workers.some(({step}) => step !== 'over'); turn += 1) {
    expect(turn, 'it ends').toBeLessThan(5000)
    const cancelled = workers.find(({cancelAt, step}) => cancelAt === turn && !['building', 'over'].includes(step))
    const able = workers.filter(canMove)
    expect(able, 'someone can always go on').not.toEqual([])
    const worker = able[choices[turn % choices.length] % able.length]
    if (cancelled) end(cancelled, 'left')
    else steps[worker.step](worker)
    expect(queue.entries.filter(({stage}) => stage === 'merging' || stage === 'gating').length).toBeLessThanOrEqual(
      widest,
    )
  }
  return {queue, joined, landed, gone, workers}
}

const rarely = (arbitrary) => fc.oneof({arbitrary: fc.constant(null), weight: 4}, {arbitrary, weight: 1})
const task = fc.record({
  redWith: rarely(fc.nat(7)),
  conflicts: rarely(fc.constant(true)),
  isFormatted: rarely(fc.constant(true)),
  meetsUsersCommit: rarely(fc.constant(true)),
  cancelAt: rarely(fc.nat(60)),
})
const night = fc.record({
  tasks: fc.array(task, {minLength: 1, maxLength: 8, size: 'max'}),
  widest: fc.integer({min: 1, max: 8}),
  choices: fc.array(fc.nat(50), {minLength: 20, maxLength: 200}),
})

it('lands no tree ungated, lands in order, neither repeats nor loses a task, and always ends', () => {
  const property = fc.property(night, (input) => {
    const {queue, joined, landed, gone, workers} = play(input)
    expect(queue.entries).toEqual([])
    expect([...landed, ...gone].sort()).toEqual(workers.map(({id}) => id))
    expect(landed).toEqual(joined.filter((id) => landed.includes(id)))
    const isSound = workers.every(({redWith}) => redWith === null)
    const faultless = workers.filter(({conflicts, cancelAt}) => isSound && !conflicts && cancelAt === null)
    expect(landed).toEqual(expect.arrayContaining(faultless.map(({id}) => id)))
  })
  holds(property, 1000)
})

it('halves its window after a failure, and widens it by one with each landing', () => {
  const windows = []
  let queue = emptyQueue(8)
  for (const [index, passes] of [false, false, false, false, true, true].entries()) {
    const [id, round, commit] = [`t${index}`, 0, `c${index}`]
    const ending = passes
      ? [{kind: 'passed', round, commit}, {kind: 'landed'}]
      : [{kind: 'failed', round}, {kind: 'left'}]
    for (const move of [{kind: 'joined'}, {kind: 'merged', round, commit}, ...ending])
      queue = advance(queue, {id, ...move})
    windows.push(queue.window)
  }
  expect(windows).toEqual([4, 2, 1, 1, 2, 3])
})
