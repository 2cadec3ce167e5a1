import {statSync} from 'node:fs'
import {journalFile, runIds} from '../project/journal'
import {digest, type Project, pathOf} from '../project/locate'
import {liveHolder} from '../project/lock'
import {gitOutput} from '../system/repository'

/** Changes whenever a report may have. It is cheap, so that a page can ask every second. */
export function readRevision(project: Project): string {
  const journals = runIds(project)
    .slice(-1)
    .map((runId) => journalFile(project, runId))
  const files = [pathOf(project, 'plan'), ...journals].map((file) => {
    const stats = statSync(file, {throwIfNoEntry: false})
    return [file, stats?.size, stats?.mtimeMs]
  })
  const branches = project.repository && gitOutput(project.repository.root, ['for-each-ref', 'refs/heads'])
  return digest(JSON.stringify([files, branches, liveHolder(project)?.runId]))
}
