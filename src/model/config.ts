import * as z from 'zod'
import {durationSchema} from './duration'
import {formatVersion, gatesSchema, type Plan} from './plan'
import {timeOfDaySchema} from './time-of-day'

const name = z.string().trim().min(1)
const innerPath = name.regex(/^(?![/\\]|.*\.\.[/\\])/, "expected a path inside the project's folder")
const positive = z.int().positive()
const timeLimit = durationSchema.refine((ms) => ms > 0, 'expected a duration above zero')

const expectedShare = 'expected a percentage from 1 to 100, such as 80'
export const shareSchema = z.number({error: expectedShare}).min(1, expectedShare).max(100, expectedShare)

const entries = z.union([z.array(z.string()), z.string().transform((list) => (list.trim() ? list.split(',') : []))], {
  error: 'expected a list of entries, such as ["codex", "claude:opus"]',
})

const agentSettings = z.object({
  agent: name.optional(),
  model: z.string().trim().optional(),
  args: z.array(z.string()).default([]),
  fallback: entries.optional(),
  rotation: entries.optional(),
  escalate: z.string().optional(),
})

const customAgentSchema = z.object({
  command: name,
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  prompt: z.enum(['stdin', 'arg', 'file']).optional(),
  format: name.default('text'),
})

export const telegramEvents = [
  'run-started',
  'task-done',
  'task-flagged',
  'spec-audited',
  'task-blocked',
  'task-failed',
  'waiting',
  'agent-out',
  'warning',
  'task-added',
  'screenshots',
  'pull-request',
  'run-ended',
] as const

const telegramSchema = z.object({
  enabled: z.boolean().default(true),
  botToken: z.string().trim().optional(),
  chatId: z.union([z.string().trim(), z.int().transform(String)]).optional(),
  /** 0 is no topic, for overriding one that a lower layer names. */
  threadId: z.coerce.number().int().nonnegative().optional(),
  apiRoot: z.url({protocol: /^https?$/}).default('https://api.telegram.org'),
  events: z.array(z.enum(telegramEvents)).optional(),
  commands: z.boolean().default(false),
  /** Who may send commands in a group. */
  allowedUsers: z.array(z.coerce.number().int().positive()).default([]),
})

/** An empty command turns off the hook of a lower layer. */
const hook = z.string().trim().optional()
const hooksSchema = z.object({
  'run-started': hook,
  'task-done': hook,
  'task-flagged': hook,
  'task-blocked': hook,
  'task-failed': hook,
  waiting: hook,
  'run-ended': hook,
})

export const sandboxKinds = ['none', 'bwrap', 'sbx', 'command'] as const

const sandboxSchema = z.object({
  kind: z.enum(sandboxKinds).default('none'),
  command: z.union([z.string(), z.array(z.string())], {error: 'expected a command, or a list of its words'}).optional(),
  allowWrite: z.array(name).default([]),
  hide: z.array(name).default([]),
})

/** One file's settings, and equally all layers merged: every key is optional or has a default. */
export const configSchema = z.object({
  $schema: z.string().optional(),
  version: z.literal(formatVersion).optional(),
  projectName: z.string().optional(),
  /** From the project's folder. */
  specsDir: name.optional(),
  agents: z
    .object({plan: agentSettings.prefault({}), build: agentSettings.prefault({}), review: agentSettings.prefault({})})
    .prefault({}),
  customAgents: z
    .record(z.string().regex(/^[^:,\s]+$/, 'expected an id without spaces, colons or commas'), customAgentSchema)
    .default({}),
  qualityGates: gatesSchema.optional(),
  redGates: z.enum(['mend', 'ratchet']).default('mend'),
  /** An empty command turns off that of a lower layer. */
  setup: z.string().trim().optional(),
  tamper: z.enum(['flag', 'reject', 'off']).default('flag'),
  proof: z.enum(['label', 'require', 'off']).default('label'),
  protect: z.array(innerPath).default([]),
  commit: z.object({message: name.default('{{type}}: {{title}}'), allow: z.array(name).default([])}).prefault({}),
  limits: z
    .object({
      attemptsPerTask: positive.default(3),
      timeout: timeLimit.prefault('60m'),
      idleTimeout: timeLimit.prefault('30m'),
      gateTimeout: timeLimit.prefault('20m'),
      hookTimeout: timeLimit.prefault('30s'),
      maxWait: durationSchema.prefault('12h'),
      maxIterations: z.int().nonnegative().optional(),
      maxTime: timeLimit.optional(),
      until: timeOfDaySchema.optional(),
      maxQuota: shareSchema.optional(),
      overage: z.boolean().default(true),
      maxCostUsd: z.number().positive().optional(),
      maxTokens: positive.optional(),
      consecutiveFailures: z.int().nonnegative().default(3),
      noProgress: z.int().nonnegative().default(5),
      parallelGates: positive.optional(),
      gateRetries: z.int().nonnegative().default(0),
    })
    .prefault({}),
  worktree: z
    .object({
      setup: name.optional(),
      copy: z.array(innerPath).default([]),
    })
    .prefault({}),
  sandbox: sandboxSchema.prefault({}),
  keepAwake: z.boolean().default(true),
  logs: z.object({keepRuns: positive.default(20)}).prefault({}),
  notifications: z.object({telegram: telegramSchema.prefault({}), desktop: z.boolean().default(false)}).prefault({}),
  hooks: hooksSchema.prefault({}),
})

export type AgentSettings = z.output<typeof agentSettings>
export type Config = z.output<typeof configSchema>
export type CustomAgent = z.output<typeof customAgentSchema>
export type ConfigInput = z.input<typeof configSchema>
export type TelegramConfig = Config['notifications']['telegram']

export function gatesOf(config: Config, plan: Plan): string[] {
  return config.qualityGates ?? plan.qualityGates ?? []
}
