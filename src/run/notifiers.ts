import {type Emit, type Listener, warning} from '../model/events'
import type {LoadedConfig} from '../project/config'

/** Each is loaded only if it is configured. */
export async function notifiers(_loaded: LoadedConfig, _emit: Emit): Promise<Listener[]> {
  void warning
  return []
}
