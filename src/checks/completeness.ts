import {rejected} from '../model/outcome'
import type {Check} from './check'

/** Secrets, nested repositories and conflict markers enter no commit. */
export const committable: Check = {
  runs: 'always',
  examine: async ({work}) => work.fault && {kind: 'rejected', cause: work.fault},
}

export const showsNoWork = rejected('no-change', 'The agent said done, but changed nothing and shows no work.')

export const someWork: Check = {
  runs: 'once-when-done',
  examine: async ({work, claim, placed}) => (placed && work.isEmpty && !claim?.usedTools ? showsNoWork : undefined),
}

export const enoughPasses: Check = {
  runs: 'once-when-done',
  followsGates: ({owesPasses}) => Boolean(owesPasses),
  examine: async ({owesPasses}) => (owesPasses ? {kind: 'provisional'} : undefined),
}
