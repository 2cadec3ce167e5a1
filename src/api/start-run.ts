import type {ExitCode} from '../model/run-end'
import {type RunRequest, type RunSettings, runSession} from '../run/session'
import {readStatus} from './status'

/** Every run starts here, where the phone is handed the functions that it may call. */
export function startRun(settings: RunSettings, prepare: RunRequest['prepare']): Promise<ExitCode> {
  return runSession({
    ...settings,
    prepare,
    remote: (project, ask) => ({ask: async (request) => ask(request), status: async () => readStatus(project)}),
  })
}
