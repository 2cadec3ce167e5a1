import {linux} from './linux'
import {macos} from './macos'
import type {Platform} from './platform'
import {windows} from './windows'

const platforms: Partial<Record<NodeJS.Platform, Platform>> = {linux, darwin: macos, win32: windows}

/** The other systems that Node runs on are nearest to macOS, which needs no /proc. */
export const platform: Platform = platforms[process.platform] ?? macos

export function runsOn(system: NodeJS.Platform): boolean {
  return process.platform === system
}
