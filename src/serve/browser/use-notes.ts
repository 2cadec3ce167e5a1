import {useEffect, useLayoutEffect, useRef, useState} from 'preact/hooks'
import type {TaskNotes} from '../../model/review-notes'
import {server, textOf} from './client'

const saveAfterMs = 300

export type EditNotes = (change: (notes: TaskNotes) => Partial<TaskNotes>) => void

export interface Notebook {
  isLoaded: boolean
  trouble: string | undefined
  of(taskId: string): TaskNotes
  editor(taskId: string): EditNotes
}

/** Read marks and unsent words. They are held above every view and saved as they are typed, so no update loses them. */
export function useNotes(): Notebook {
  const [all, setAll] = useState<ReadonlyMap<string, TaskNotes>>()
  const [trouble, setTrouble] = useState<string>()
  const unsaved = useRef(new Set<string>())

  useEffect(() => {
    server.notes().then(
      (saved) => setAll(new Map(saved.map((notes) => [notes.taskId, notes]))),
      (error) => setTrouble(textOf(error)),
    )
  }, [])

  useLayoutEffect(() => {
    const save = (): void => {
      for (const notes of [...unsaved.current].flatMap((taskId) => all?.get(taskId) ?? [])) {
        unsaved.current.delete(notes.taskId)
        server.saveNotes(notes).then(
          () => setTrouble(undefined),
          (error) => {
            unsaved.current.add(notes.taskId)
            setTrouble(`Your latest notes are not saved. ${textOf(error)}`)
          },
        )
      }
    }
    const timer = setTimeout(save, saveAfterMs)
    addEventListener('pagehide', save)
    return () => {
      clearTimeout(timer)
      removeEventListener('pagehide', save)
    }
  }, [all])

  return {
    isLoaded: all !== undefined,
    trouble,
    of: (taskId) => all?.get(taskId) ?? blank(taskId),
    editor: (taskId) => (change) => {
      unsaved.current.add(taskId)
      setAll((before) => {
        const notes = before?.get(taskId) ?? blank(taskId)
        return new Map(before).set(taskId, {...notes, ...change(notes)})
      })
    },
  }
}

function blank(taskId: string): TaskNotes {
  return {taskId, read: null, message: '', comments: []}
}
