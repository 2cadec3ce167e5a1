import type {AgentAllowance} from '../model/allowance'
import {type BuildFlags, buildCommand} from '../model/build-flags'
import type {Role} from '../model/events'
import {parkedBranch} from '../model/parked-branch'
import {
  type Counts,
  countTasks,
  isSetAside,
  nameOf,
  type Plan,
  type Status,
  statusOfSpec,
  type Task,
  tasksOf,
  titleOf,
} from '../model/plan'
import {type Proof, proofOf} from '../model/proof'
import type {Receipt, Request} from '../model/requests'
import {specsInOrder} from '../model/schedule'
import {totalTokens} from '../model/usage'
import type {FailedPush} from '../project/failed-push'
import type {WorkBranch} from '../project/work-branches'
import {type RunView, type Standing, signsOfStruggle} from './run-view'

interface RunStatus {
  id: string
  mode: string
  state: 'running' | 'waiting' | 'paused' | 'finished' | 'stopped' | 'crashed'
  pid: number
  iteration: number
  endReason: string | null
  message: string | null
  /** The active agent, or the one that is waited for. */
  agent: string
  waitingUntil: string | null
  startedAt: string
  durationMs: number
}

export interface TaskStatus {
  id: string
  title: string
  status: Status
  reason: string | null
  question: string | null
  parkedBranch: string | null
  /** The command that builds it again, if it is set aside or has parked work. */
  retry?: string
  verify: string[]
  /** Signs that its commit has weakened the checks. */
  flags: string[]
  /** Whether its `verify` fails without its work. */
  proof: Proof | null
}

export interface AttemptStatus {
  iteration: number
  taskId: string
  role: Role | null
  agent: string
  model: string | null
  outcome: string | null
  durationMs: number | null
  tools: Record<string, number>
}

interface TaskUnderWay extends Standing {
  id: string
  title: string
  attempt: number
  maxAttempts: number
}

/** What `status` says. This is its JSON, so fields are only ever added. */
export interface ProjectStatus {
  project: string
  run: RunStatus | null
  counts: Counts
  costUsd: number | null
  costIsEstimate: boolean
  tokens: number
  allowances: AgentAllowance[]
  /** The first of `underWay`. */
  current: TaskUnderWay | null
  underWay: TaskUnderWay[]
  /** What the next build is to be given, to go on as the last one did. */
  buildFlags: BuildFlags
  failedPush: FailedPush | null
  attempts: AttemptStatus[]
  struggle: string[]
  /** The tasks that are finished on a branch which is not merged yet. */
  unmerged: {branch: string; merge: string; taskIds: string[]}[]
  specs: {id: string; name: string; status: Status; counts: Counts; tasks: TaskStatus[]}[]
}

interface Facts {
  project: string
  plan: Plan
  /** The current or last run. */
  view: RunView
  alive: boolean
  parked: ReadonlySet<string>
  unmerged?: readonly WorkBranch[]
  buildFlags?: BuildFlags
  failedPush?: FailedPush | null
  now: number
}

export function projectStatus(facts: Facts): ProjectStatus {
  const {project, plan, view, alive, parked, now, unmerged = [], buildFlags = [], failedPush = null} = facts
  const elsewhere = new Map(unmerged.flatMap(({tasks}) => tasks.map((task) => [task.id, task] as const)))
  const open = alive ? view.open.map(({started}) => started) : []
  const underWay = open
    // A review runs within the attempt that it judges.
    .filter((started) => started === open.find(({taskId}) => taskId === started.taskId))
    .map(({taskId: id, title, attempt, maxAttempts}) => ({id, title, attempt, maxAttempts, ...view.standingOf(id)}))
  const building = view.started?.mode === 'build' ? open.flatMap(({taskId, role}) => (role ? [] : taskId)) : []
  // The plan file never says in_progress for us: the journal does, so a crash leaves nothing to put right there.
  const live = (task: Task): Task => {
    if (building.includes(task.id)) return {...task, status: 'in_progress'}
    if (!alive && task.status === 'pending' && elsewhere.has(task.id)) return {...task, ...elsewhere.get(task.id)}
    return task.status === 'in_progress' ? {...task, status: 'pending'} : task
  }
  const specs = specsInOrder(plan).map((spec) => ({...spec, tasks: spec.tasks.map(live)}))
  const describe = (task: Task): TaskStatus => ({
    id: task.id,
    title: titleOf(task),
    status: task.status,
    reason: (isSetAside(task) && task.blockedReason) || null,
    question: (task.status === 'blocked' && task.question) || null,
    retry:
      isSetAside(task) || parked.has(parkedBranch(task.id)) ? buildCommand(buildFlags, `--task=${task.id}`) : undefined,
    verify: task.verify ?? [],
    flags: (task.status === 'completed' && task.tamperFlags) || [],
    proof: proofOf(task),
    parkedBranch: parked.has(parkedBranch(task.id)) ? parkedBranch(task.id) : null,
  })
  return {
    project,
    run: runStatus(view, alive, now),
    counts: countTasks(tasksOf({specs})),
    costUsd: view.usage.costUsd,
    costIsEstimate: view.usage.costIsEstimate ?? false,
    tokens: totalTokens(view.usage),
    allowances: view.allowancesAt(now),
    current: underWay[0] ?? null,
    underWay,
    buildFlags,
    failedPush,
    attempts: [...view.attempts.values()].map(
      ({started: {iteration, taskId, agent, model = null, role = null}, ended}) => ({
        iteration,
        taskId,
        role,
        agent,
        model,
        outcome: ended?.cause ?? ended?.outcome ?? null,
        durationMs: ended?.durationMs ?? null,
        tools: ended?.tools ?? {},
      }),
    ),
    struggle: signsOfStruggle(view),
    unmerged: unmerged.map(({branch, merge, tasks}) => ({
      branch,
      merge,
      taskIds: tasks.filter(({status}) => status === 'completed').map(({id}) => id),
    })),
    specs: specs.map((spec) => ({
      id: spec.id,
      name: nameOf(spec),
      status: statusOfSpec(spec),
      counts: countTasks(spec.tasks),
      tasks: spec.tasks.map(describe),
    })),
  }
}

function runStatus(view: RunView, alive: boolean, now: number): RunStatus | null {
  const {started, ended} = view
  if (!started) return null
  const state = stateOf(view, alive)
  return {
    id: started.runId,
    mode: started.mode,
    state,
    pid: started.pid,
    iteration: view.attempts.size,
    endReason: ended?.reason ?? null,
    message: ended?.message ?? null,
    agent: view.waiting?.agent ?? view.attempts.get(view.attempts.size)?.started.agent ?? started.agent,
    waitingUntil: (state === 'waiting' && view.waiting?.until) || null,
    startedAt: started.at,
    durationMs: view.elapsedMs(alive && !ended ? now : Date.parse(view.lastEventAt ?? started.at)),
  }
}

function stateOf({ended, waiting, hold}: RunView, alive: boolean): RunStatus['state'] {
  if (ended) return ended.reason === 'stopped' ? 'stopped' : 'finished'
  if (!alive) return 'crashed'
  if (hold === 'paused') return 'paused'
  return waiting || hold ? 'waiting' : 'running'
}

/** The functions of api/ that the phone calls. It is on a lower floor, so it is handed them. */
export interface Remote {
  ask(request: Request): Promise<Receipt>
  status(): Promise<ProjectStatus>
}
