import {Problem} from '../model/problem'
import {oneLine, someOf, tail} from '../model/text'
import type {ExecContext} from '../sandbox/exec-context'
import {plainOutput} from '../system/gh'
import {Git, gitSettings} from '../system/git'
import {supervise} from '../system/supervise'
import {runHook, withoutHooks} from '../workspace/commit/git-hooks'

export interface Destination {
  remote: string
  branch: string
  /** The account in the remote's address, if that looks like a forge's. */
  owner?: string
}

export async function requireRemotes(git: Git): Promise<string[]> {
  const remotes = (await git.run(['remote'])).split('\n').filter(Boolean)
  if (remotes.length > 0) return remotes
  throw new Problem('This repository has no remote to push to.', 'Add one with `git remote add origin URL`.')
}

/** The remote that a plain `git push` on `branch` would choose. */
export async function destinationOf(git: Git, remotes: readonly string[], branch: string): Promise<Destination> {
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`]
  const configured = await Promise.all(keys.map((key) => git.ask(['config', '--get', key])))
  const only = remotes.length === 1 ? remotes : []
  const remote = [...configured, 'origin', ...only].find((name) => name && remotes.includes(name))
  if (!remote) {
    throw new Problem(
      `It is not clear which remote to push to: ${someOf(remotes)}.`,
      'Choose one with `git config remote.pushDefault NAME`.',
    )
  }
  const url = await git.run(['remote', 'get-url', '--push', '--', remote])
  return {remote, branch, owner: url.match(/^(?:\w+:\/\/[^/]+\/|[^/:]+:)([^/]+)\/[^/]+\/?$/)?.[1]}
}

/** The pre-push hook runs, because Git LFS and secret scanners depend on it. */
export async function push(run: ExecContext, {remote, branch}: Destination, revision: string): Promise<Reply> {
  // The hook may run what an agent wrote, while the push needs the keys that a sandbox hides.
  const refusal = run.sandbox && (await askHook(run, {remote, branch}, revision))
  if (refusal) return {ok: false, stdout: '', reason: refusal}
  const settings = [...gitSettings, ...(run.sandbox ? withoutHooks : [])]
  const refspec = `${revision}:refs/heads/${branch}`
  const reply = await callTool(run, 'git', [...settings, 'push', '--quiet', '--no-follow-tags', '--', remote, refspec])
  return /refusing to allow .* workflow/.test(reply.reason) ? {...reply, reason: workflowRefusal} : reply
}

const workflowRefusal =
  'the token may not push a change under .github/workflows/. Use one with the workflow permission. ' +
  "`gh auth refresh --scopes workflow` adds it to gh's login, but a job's own token in GitHub Actions cannot have it"

/** Returns why the pre-push hook refuses, if it does. */
async function askHook(run: ExecContext, {remote, branch}: Destination, revision: string): Promise<string | undefined> {
  const {project} = run
  const git = new Git(project.repository?.root ?? project.dir, run.env)
  const url = await git.run(['remote', 'get-url', '--push', '--', remote])
  const known = (await git.resolve(`refs/remotes/${remote}/${branch}`)) ?? '0'.repeat(revision.length)
  const stdin = `${revision} ${revision} refs/heads/${branch} ${known}\n`
  // A stopped run still publishes what it has finished.
  const {stop, hurry} = run.processLimits
  const result = await runHook(run, git, 'pre-push', () => ({args: [remote, url], stdin}), stop?.aborted ? hurry : stop)
  if (result.kind === 'passed') return undefined
  return `the pre-push hook ${result.kind === 'failed' ? `${result.how}: ${tail(oneLine(result.output), 500)}` : 'was stopped'}`
}

interface Reply {
  ok: boolean
  exitCode?: number
  stdout: string
  /** Why it failed, on one line. */
  reason: string
}

const patienceMs = 300_000
const patienceAfterStopMs = 10_000
const mostLines = 200
const neverAsk = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GH_PROMPT_DISABLED: '1',
  ...plainOutput,
}

/** Runs a program that talks to the remote: under a time limit, and with no way to ask the user anything. */
export async function callTool(run: ExecContext, command: string, args: string[], stdin?: string): Promise<Reply> {
  const {processLimits} = run
  // In the user's own checkout, since a remote may be a path from there.
  const {project} = run
  const output: Record<'stdout' | 'stderr', string[]> = {stdout: [], stderr: []}
  // A stopped run still gets a moment to publish what it has finished.
  const isStopped = processLimits.stop?.aborted
  const {how, exitCode, status} = await supervise(
    {command, args, stdin, cwd: project.repository?.root ?? project.dir, env: {...run.env, ...neverAsk}},
    {
      ...processLimits,
      stop: isStopped ? processLimits.hurry : processLimits.stop,
      timeoutMs: isStopped ? patienceAfterStopMs : patienceMs,
      onLine(line, stream): void {
        if (output[stream].push(line) > mostLines) output[stream].shift()
      },
    },
  )
  const said = run.redact(output.stderr.filter((line) => !line.startsWith('hint:')).join(' '))
  const reason = tail(oneLine(said).replace(/:\/\/[^/\s]*@/g, '://'), 500) || status
  return {
    ok: how === 'exited' && exitCode === 0,
    exitCode,
    stdout: output.stdout.join('\n'),
    reason: how === 'timeout' ? 'it took too long' : reason,
  }
}
