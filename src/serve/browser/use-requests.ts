import {useState} from 'preact/hooks'
import type {PageRequest, Tone} from '../page-data'
import {server, textOf} from './client'

interface Progress {
  tone: Tone
  text: string
  isBusy: boolean
}

export interface Requests {
  progressOf(taskId: string): Progress | undefined
  /** Sends each in turn, and says whether all were carried out. */
  send(taskId: string, doing: string, requests: readonly PageRequest[]): Promise<boolean>
}

/** Keeps the last reply for each task, because the user may read on while an undo runs the gates. */
export function useRequests(refresh: () => Promise<void>): Requests {
  const [progress, setProgress] = useState<ReadonlyMap<string, Progress>>(new Map())
  return {
    progressOf: (taskId) => progress.get(taskId),
    async send(taskId, doing, requests) {
      const show = (tone: Tone, lines: readonly string[], isBusy = false): void =>
        setProgress((before) => new Map(before).set(taskId, {tone, text: lines.join('\n'), isBusy}))
      show('idle', [doing], true)
      const lines: string[] = []
      try {
        for (const request of requests) {
          const {message, warnings} = await server.ask(request)
          lines.push(...warnings, message)
        }
        await refresh()
        show('good', lines)
        return true
      } catch (error) {
        show('bad', [...lines, textOf(error)])
        return false
      }
    },
  }
}
