import {Problem} from '../model/problem'
import type {SchedulerId} from '../project/schedules'
import {cron} from './cron'
import {launchd} from './launchd'
import type {Scheduler} from './scheduler'
import {systemd} from './systemd'
import {taskScheduler} from './task-scheduler'

/** Best first. */
export const schedulers: Record<SchedulerId, Scheduler> = {launchd, 'task-scheduler': taskScheduler, systemd, cron}

export function chooseScheduler(): Scheduler {
  const scheduler = Object.values(schedulers).find((each) => each.isUsable())
  if (scheduler) return scheduler
  throw new Problem(
    'This machine has no scheduler: `systemctl --user` does not answer, and there is no `crontab`.',
    'Install cron, then run the command again.',
  )
}
