import type {EventOf} from '../model/events'
import {count} from '../model/text'

type Audited = EventOf<'spec-audited'>

export function auditHeadline({specId, criteria}: Audited): string {
  const met = criteria.filter(({verdict}) => verdict === 'met').length
  return `audit of ${specId}: ${met} of ${count(criteria.length, 'criterion', 'criteria')} met, in a model's judgement`
}

export function unmetLines({criteria}: Audited): string[] {
  return criteria.flatMap(({verdict, criterion}) => (verdict === 'met' ? [] : `${verdict}: ${criterion}`))
}

/** Who added a task, if it was not the user. */
export function originOf({source}: EventOf<'task-added'>): string {
  return {user: '', steering: ' from STEERING.md', audit: ' by the audit'}[source]
}
