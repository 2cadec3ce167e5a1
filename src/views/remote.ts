import type {Ask} from '../model/requests'
import type {ProjectStatus} from './status'

/** A listener's way back into its run. */
export interface Remote {
  ask: Ask
  status(): ProjectStatus
}
