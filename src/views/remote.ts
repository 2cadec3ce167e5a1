import type {Receipt, Request} from '../model/requests'
import type {ProjectStatus} from './status'

/** The functions of api/ that the phone calls. It is on a lower floor, so it is handed them. */
export interface Remote {
  ask(request: Request): Promise<Receipt>
  status(): Promise<ProjectStatus>
}
