import {type Plan, planSchema} from '../../src/model/plan'

/** A parsed plan of these specs, whose tasks are given by id or in full. */
export function planOf(...specs): Plan {
  const inFull = (task) => ({description: 'Build it', ...(typeof task === 'string' ? {id: task} : task)})
  return planSchema.parse({specs: specs.map((spec) => ({...spec, tasks: spec.tasks.map(inFull)}))})
}
