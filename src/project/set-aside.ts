import {cpSync, mkdirSync, mkdtempSync, rmSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {codeOf} from '../model/problem'
import {platform} from '../system/platform/current'
import type {Project} from './locate'

/** A new folder for what can neither stay in the tree nor enter a commit. */
export function setAsideFolder(project: Project, label: string): string {
  const parent = join(project.state, 'set-aside')
  mkdirSync(parent, {recursive: true})
  return mkdtempSync(join(parent, `${label}-`))
}

/** The state folder may be on another file system than the tree. */
export function move(from: string, to: string): void {
  mkdirSync(dirname(to), {recursive: true})
  try {
    platform.rename(from, to)
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error
    cpSync(from, to, {recursive: true, verbatimSymlinks: true})
    rmSync(from, {recursive: true})
  }
}
