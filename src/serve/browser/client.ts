import type {TaskNotes} from '../../model/review-notes'
import type {Done, Failure, FileView, Overview, PageRequest, TaskPage} from '../page-data'

const token = new URLSearchParams(location.search).get('token') ?? ''

export function addressOf(path: string, query: Record<string, string> = {}): string {
  return `${path}?${new URLSearchParams({...query, token})}`
}

/** Throws an error whose message is all that the user should be told. */
async function call<Answer>(address: string, init?: RequestInit): Promise<Answer> {
  const response = await fetch(address, init).catch(() => {
    throw new Error('The server does not answer.\nRun `ralph-wiggum-cli report --serve` again, and open its address.')
  })
  if (response.ok) return response.json()
  const {message, nextStep}: Failure = await response.json()
  throw new Error(`${message}\n${nextStep}`)
}

function post<Answer>(path: string, value: unknown): Promise<Answer> {
  const body = JSON.stringify(value)
  // A request that is kept alive outlasts a reload, but browsers allow it only 64 kB.
  const keepalive = body.length < 16_000
  return call(addressOf(path), {method: 'POST', headers: {'Content-Type': 'application/json'}, body, keepalive})
}

export const server = {
  /** Null if nothing has changed since that revision. */
  overview: (since: string) => call<Overview | null>(addressOf('api/overview', {since})),
  task: (id: string) => call<TaskPage>(addressOf('api/task', {id})),
  file: (id: string, path: string) => call<FileView>(addressOf('api/file', {id, path})),
  notes: () => call<TaskNotes[]>(addressOf('api/notes')),
  saveNotes: (notes: TaskNotes) => post<null>('api/notes', notes),
  ask: (request: PageRequest) => post<Done>('api/requests', request),
}

export function textOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
