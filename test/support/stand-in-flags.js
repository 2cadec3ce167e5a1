import {parseArgs} from 'node:util'

export const flag = {type: 'boolean'}
export const text = {type: 'string'}

/** The command line of a stand-in, which knows `--version` and these options, and throws on any other. */
export function readFlags(options) {
  return parseArgs({options: {version: flag, ...options}}).values
}
