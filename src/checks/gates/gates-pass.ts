import type {Check} from '../check'

/** The project's gates, and then the task's own `verify`. */
export const gatesPass: Check = {
  runs: 'when-done',
  async examine({gates, tree, placed, env, stop, findings}) {
    const place = {dir: tree.dir, env, stop, taskId: env.RALPH_TASK_ID, verify: placed?.task.verify}
    const {objection, after} = await gates.check(place, gates.baselineAt(tree.checkpoint?.base))
    findings.baseline = after
    return objection
  },
}
