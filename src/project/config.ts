import {basename} from 'node:path'
import * as z from 'zod'
import {canonicalId} from '../model/agent-entry'
import {type Config, type ConfigInput, configSchema} from '../model/config'
import {didYouMean, resembling} from '../model/nearest'
import {unlessFails} from '../model/problem'
import {isRecord, type JsonSource, parseJson, placeOf, validate, withoutNulls} from './json-file'
import {type Project, pathOf, shown, userConfigFile} from './locate'
import {readUserFile} from './user-file'

type Settings = Record<string, unknown>

const mostUnknownKeys = 10

// Checked before they are moved, so that a fault names the key that is in the file.
const version1Keys = z.looseObject({
  agent: z.string().trim().min(1).optional(),
  model: z.string().optional(),
  maxIterations: z.int().nonnegative().optional(),
})

interface Layer {
  /** A file's path, "environment" or "flags". */
  source: string
  settings: Settings
  warnings: string[]
}

export interface LoadedConfig {
  config: Config
  projectName: string
  /** Lowest precedence first. */
  layers: Layer[]
  warnings: string[]
  /** The bot token of every layer, in use or not. */
  secrets: string[]
}

/** Without a project, only the user's own file and the environment count. */
export function loadConfig(
  project: Project | undefined,
  flags: ConfigInput = {},
  defaults: ConfigInput = {},
): LoadedConfig {
  return mergeLayers(project, configFiles(project).map(readLayer), flags, defaults)
}

/** Passes over a file that cannot be read, so that the phone can be told of that very fault. */
export function readableConfig(project: Project | undefined): LoadedConfig {
  const readable = configFiles(project).flatMap((file) => unlessFails(() => readLayer(file)) ?? [])
  return mergeLayers(project, readable, {}, {})
}

function configFiles(project: Project | undefined): string[] {
  return [userConfigFile(), ...(project ? [pathOf(project, 'config'), pathOf(project, 'localConfig')] : [])]
}

function readLayer(file: string): Layer {
  return parseLayer({name: shown(file), text: readUserFile(file) ?? ''})
}

function mergeLayers(
  project: Project | undefined,
  files: Layer[],
  flags: ConfigInput,
  defaults: ConfigInput,
): LoadedConfig {
  const telegram = {
    botToken: process.env.RALPH_TELEGRAM_BOT_TOKEN || undefined,
    chatId: process.env.RALPH_TELEGRAM_CHAT_ID || undefined,
  }
  const layers: Layer[] = [
    ...files,
    {source: 'environment', settings: {notifications: {telegram}}, warnings: []},
    {source: 'flags', settings: flags, warnings: []},
  ]
  const config = configSchema.parse(layers.map(({settings}) => settings).reduce(overlay, defaults))
  return {
    config,
    projectName: config.projectName || basename(project?.dir ?? process.cwd()),
    layers,
    warnings: layers.flatMap(({warnings}) => warnings),
    secrets: layers.flatMap(({settings}) => tokenIn(settings) ?? []),
  }
}

export function parseLayer(source: JsonSource): Layer {
  const parsed = withoutNulls(parseJson(source) ?? {})
  const at = settingsPath(parsed)
  const settings = fromVersion1(validate(source, version1Keys, isRecord(parsed) && at[0] ? parsed[at[0]] : parsed, at))
  validate(source, configSchema, settings, at)
  const unknown = unknownKeys(settings, configSchema, at)
  // Finding a key's line parses the file again.
  const warnings = unknown
    .slice(0, mostUnknownKeys)
    .map((key) => `${placeOf(source, key.path)}: unknown key, ignored. ${adviceFor(key, configSchema)}`)
  if (unknown.length > mostUnknownKeys) warnings.push(`${source.name}: ${unknown.length} unknown keys in all.`)
  return {source: source.name, settings, warnings}
}

/** 1.x wrapped its settings as `{config, sessions}`. */
export function settingsPath(parsed: unknown): string[] {
  return isRecord(parsed) && isRecord(parsed.config) ? ['config'] : []
}

export function tokenIn(settings: Settings): string | undefined {
  return configSchema.parse(settings).notifications.telegram.botToken || undefined
}

/** 1.x also had `agent`, `model` and `maxIterations` at the top, and keys that say nothing to us. */
function fromVersion1(settings: Settings): Settings {
  const {agent, model, maxIterations, createdAt: _created, updatedAt: _updated, sessions: _sessions, ...rest} = settings
  return overlay({agents: {plan: {agent, model}, build: {agent, model}}, limits: {maxIterations}}, rest)
}

function overlay(under: Settings, over: Settings): Settings {
  // A model and arguments belong to the agent that they were written for.
  const changesAgent =
    typeof over.agent === 'string' &&
    typeof under.agent === 'string' &&
    canonicalId(over.agent) !== canonicalId(under.agent)
  const merged: Settings = changesAgent ? {...under, model: undefined, args: undefined} : {...under}
  for (const [key, value] of Object.entries(over)) {
    const below = merged[key]
    if (value !== undefined) merged[key] = isRecord(below) && isRecord(value) ? overlay(below, value) : value
  }
  return merged
}

interface UnknownKey {
  path: string[]
  /** The keys that may stand beside it. */
  siblings: string[]
}

function unknownKeys(value: unknown, schema: z.core.$ZodType, path: string[]): UnknownKey[] {
  if (!isRecord(value)) return []
  const inner = unwrapped(schema)
  return Object.entries(value).flatMap(([key, child]) => {
    if (inner instanceof z.ZodRecord) return unknownKeys(child, inner.valueType, [...path, key])
    if (!(inner instanceof z.ZodObject)) return []
    const siblings = Object.keys(inner.shape)
    return siblings.includes(key)
      ? unknownKeys(child, inner.shape[key], [...path, key])
      : {path: [...path, key], siblings}
  })
}

/** A key is as often in the wrong place as misspelt. */
function adviceFor({path, siblings}: UnknownKey, schema: z.core.$ZodType): string {
  const key = path.at(-1) ?? ''
  const places = keyPaths(schema).filter((known) => known.at(-1) === key)
  if (places.length > 0) return `Did you mean ${places.map((place) => `"${place.join('.')}"`).join(' or ')}?`
  // The schema lists the main key first, such as qualityGates before redGates.
  const containing = siblings.filter((sibling) => sibling.toLowerCase().includes(key.toLowerCase())).slice(0, 1)
  return didYouMean(key, [...resembling(key, siblings), ...containing]) || `Known here: ${siblings.join(', ')}.`
}

function keyPaths(schema: z.core.$ZodType): string[][] {
  const inner = unwrapped(schema)
  if (!(inner instanceof z.ZodObject)) return []
  return Object.entries(inner.shape).flatMap(([key, child]) => [
    [key],
    ...keyPaths(child).map((rest) => [key, ...rest]),
  ])
}

function unwrapped(schema: z.core.$ZodType): z.core.$ZodType {
  const wraps = schema instanceof z.ZodOptional || schema instanceof z.ZodPrefault || schema instanceof z.ZodDefault
  return wraps ? unwrapped(schema.unwrap()) : schema
}
