import type {Setting} from '../../model/diagnosis'
import {formatDuration} from '../../model/duration'
import type {LoadedConfig} from '../../project/config'
import {isRecord} from '../../project/json-file'

const secretKey = /\.botToken$|^customAgents\..+\.env\./
const durationKey = /^limits\.(\w*[tT]imeout|maxWait|maxTime)$/

/** Each setting in force, with the layer that gave it. */
export function settingsOf({config, layers}: LoadedConfig): Setting[] {
  return leavesOf(config, []).map(({path, value}) => {
    const key = path.join('.')
    const layer = layers.findLast(({settings}) => valueAt(settings, path) !== undefined)
    // A layer that names another agent drops the arguments of those below it.
    const wasDropped =
      layer && isEmptyList(value) && key.endsWith('.args') && !isEmptyList(valueAt(layer.settings, path))
    return {key, value: presentable(key, value), source: layer && !wasDropped ? layer.source : 'default'}
  })
}

function presentable(key: string, value: unknown): unknown {
  if (secretKey.test(key)) return '[redacted]'
  if (key.endsWith('.apiRoot')) return String(value).replace(/\/\/[^/]*@/, '//[redacted]@')
  return durationKey.test(key) && typeof value === 'number' ? formatDuration(value).replace(/ 0[ms]$/, '') : value
}

function leavesOf(value: unknown, path: string[]): {path: string[]; value: unknown}[] {
  if (isRecord(value)) return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]))
  return value === undefined ? [] : [{path, value}]
}

function valueAt(settings: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (isRecord(value) ? value[key] : undefined), settings)
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0
}
