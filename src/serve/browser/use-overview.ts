import {useCallback, useEffect, useRef, useState} from 'preact/hooks'
import type {Overview} from '../page-data'
import {server, textOf} from './client'

const pollMs = 1500

interface Followed {
  overview: Overview | undefined
  trouble: string | undefined
  refresh(): Promise<void>
}

/** Follows the project while the page is visible. */
export function useOverview(): Followed {
  const [overview, setOverview] = useState<Overview>()
  const [trouble, setTrouble] = useState<string>()
  const revision = useRef('')

  const load = useCallback(async (since: string) => {
    try {
      const changed = await server.overview(since)
      setTrouble(undefined)
      if (!changed) return
      revision.current = changed.revision
      setOverview(changed)
    } catch (error) {
      setTrouble(textOf(error))
    }
  }, [])

  useEffect(() => {
    let timer: number | undefined
    const poll = async (): Promise<void> => {
      if (!document.hidden || !revision.current) await load(revision.current)
      timer = setTimeout(() => void poll(), pollMs)
    }
    void poll()
    return () => clearTimeout(timer)
  }, [load])

  return {overview, trouble, refresh: () => load('')}
}
