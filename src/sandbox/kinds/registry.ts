import type {Config} from '../../model/config'
import type {Sandbox, Site} from '../sandbox'
import {bwrap} from './bwrap'
import {command} from './command'
import {sbx} from './sbx'

export const sandboxes: Record<Exclude<Config['sandbox']['kind'], 'none'>, (site: Site) => Sandbox> = {
  bwrap,
  sbx,
  command,
}
