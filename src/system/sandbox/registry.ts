import type {Config} from '../../model/config'
import {bwrap} from './bwrap'
import {command} from './command'
import type {Sandbox, Site} from './sandbox'
import {sbx} from './sbx'

export const sandboxes: Record<Exclude<Config['sandbox']['kind'], 'none'>, (site: Site) => Sandbox> = {
  bwrap,
  sbx,
  command,
}
