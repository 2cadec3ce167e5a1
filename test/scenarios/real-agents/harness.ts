// To add an agent: pin it in scripts/agent-pins.js and describe it in agents/<id>.js, with a wire format from models/.
import {existsSync} from 'node:fs'
import {dirname} from 'node:path'
import {fileURLToPath} from 'node:url'
import {execaSync} from 'execa'
import {inject, type TestContext} from 'vitest'
import {pins, programOf} from '../../../scripts/agent-pins.js'
import {binaryVariable} from '../../../src/agents/registry'
import type {Scratch} from '../../support/scratch'

/** The model runs `sh` of the first turn whose `when` is in its prompt, and then says done. With `error`, it first refuses. */
interface Turn {
  when: string
  /** In the Chat Completions format, it may be a call of any of the agent's tools. */
  sh: string | {name: string; input: object}
  /** Answered to every request of the first attempt, since an agent may retry by itself, or else `always`. `afterTool` lets the command run first. */
  error?: {status: number; message: string; always?: boolean; afterTool?: boolean}
  /** In place of saying done. */
  say?: string
  /** Headers of every reply. With them, an agent that can be is logged in as a subscriber. */
  subscription?: Record<string, string>
}

export const isRoot = process.getuid() === 0
const nobody = 65534
const withModel = fileURLToPath(new URL('with-model.js', import.meta.url))

// Where the system allows it, the agent gets a network with nothing on it but the model.
const namespace = ['unshare', '-n', 'sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', 'sh']
const isolation = execaSync(namespace[0], [...namespace.slice(1), 'true'], {reject: false}).failed ? [] : namespace

export function needProgram(agent: string, {skip}: TestContext) {
  if (existsSync(programOf(agent))) return
  const absent = `the real ${agent} is not installed; \`npm run install-agents\` installs it`
  if (process.env.CI === 'true') throw new Error(`CI may not skip this test: ${absent}.`)
  // The default reporter counts skipped tests and does not say why.
  process.stderr.write(`Skipped a test: ${absent}.\n`)
  skip(absent)
}

/** Runs our program with the real agent against a scripted model, as an ordinary user unless `asRoot`. `as` is the id of a custom agent that starts it. */
export function runWithAgent(
  scratch: Scratch,
  agent: string,
  args: string[],
  turns: Turn[],
  {asRoot = false, as = ''} = {},
) {
  const user = isRoot && !asRoot ? nobody : undefined
  if (user) {
    // The test still reads the repository, as root.
    scratch.sh(`git config --global safe.directory "$PWD" && chown -hR ${user}:${user} ..`)
  }
  const node = process.execPath
  const [command, ...rest] = [...isolation, node, withModel, JSON.stringify({agent, turns, user}), node, inject('bin')]
  const adapter = as || (pins[agent].adapter ?? agent)
  // A Node that was installed beside the program comes before ours.
  const PATH = `${dirname(programOf(agent))}:${scratch.env.PATH}`
  const env = {...scratch.env, PATH, [binaryVariable(adapter)]: programOf(agent)}
  return scratch.start(command, [...rest, ...args, '--agent', adapter], {env})
}
