import {basename, dirname, join, resolve} from 'node:path'
import {listDecisions} from '../model/decisions'
import type {RunEvent} from '../model/events'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import {readImage} from '../project/artifacts'
import {changedFiles, parkedChange, withPatches} from '../project/commit-diffs'
import {Hints} from '../project/hints'
import {namedRun, readJournal, runIds} from '../project/journal'
import {landedPlan} from '../project/landed-plan'
import {landedWorkFinder} from '../project/landed-work'
import {type Project, pathOf} from '../project/locate'
import {secretsRedactor} from '../project/redaction'
import {writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {type ReportFormat, renderReport} from '../templates/report'
import type {DiffFinder} from '../ui/report-diff'
import {type ImageFinder, reportPage} from '../ui/report-page'
import {type Landed, type Report, runReport} from '../views/report'
import {reworkIn} from '../views/rework'
import {readStatus} from './status'

/** Of images in one page, so that a phone still opens it. */
const mostImageBytes = 25 * 2 ** 20
/** Of diffs in one page. Markdown is for pasting, and gets less. */
const mostDiffCharacters = {html: 2_000_000, md: 40_000}
/** Each costs a git call. */
const mostDiffs = 100

export function readReport(project: Project, runId: string | undefined): Report {
  const ids = runIds(project).reverse()
  const last = ids[0]
  if (!last) throw new Problem('There is no run to report on yet.', `Run \`${cli} build\` first.`)
  // A run that found nothing to do, or a `plan` over breakfast, should not hide the night's work.
  const id =
    runId === undefined ? (ids.find((each) => hasBuilt(readJournal(project, each))) ?? last) : namedRun(project, runId)
  const events = readJournal(project, id)
  const started = events.find((event) => event.type === 'run-started')
  if (!started) throw new Problem(`The journal of run ${id} has no beginning.`, 'Choose another run with --run.')
  const hints = new Hints(project).list()
  const plan = landedPlan(project)
  const decisions = plan.specs.flatMap((spec) => listDecisions(spec, hints))
  // A loop's work is spread over many commits.
  const landed = started.mode === 'build' ? landedIn(project, events) : undefined
  return runReport({
    status: readStatus(project),
    started,
    events,
    decisions,
    landed,
    rework: reworkIn(plan),
    now: Date.now(),
  })
}

function landedIn(project: Project, events: readonly RunEvent[]): Map<string, Landed> {
  const find = landedWorkFinder(project, secretsRedactor(project))
  const works = events
    .filter((event) => event.type === 'task-done')
    .map((done) => ({id: done.taskId, ...find({id: done.taskId, title: done.title}, done)}))
  const commits = works.flatMap(({commit}) => (commit ? {commit} : []))
  const changes = project.repository && changedFiles(project.repository.root, commits)
  return new Map(works.map(({id, ...work}) => [id, {...work, changes: changes?.get(work.commit ?? '') ?? []}]))
}

/** Returns the file's path. */
export function writeReport(
  project: Project,
  report: Report,
  options: {output?: string; format?: ReportFormat},
): string {
  const {output} = options
  const format = options.format ?? (/\.(md|markdown)$/i.test(output ?? '') ? 'md' : 'html')
  const logs = pathOf(project, 'logs')
  const file = output ? resolve(output) : join(logs, `report.${format}`)
  if (!output) writeWhole(join(logs, '.gitignore'), '*\n')
  writeWhole(file, format === 'html' ? reportAsHtml(project, report) : reportAsMarkdown(project, report, dirname(file)))
  return file
}

export function reportAsHtml(project: Project, report: Report): string {
  return renderReport('html', reportPage(report, embeddedImages(), diffsWithin(project, mostDiffCharacters.html)))
}

function reportAsMarkdown(project: Project, report: Report, folder: string): string {
  return renderReport('md', reportPage(report, linkedImages(folder), diffsWithin(project, mostDiffCharacters.md)))
}

function hasBuilt(events: readonly RunEvent[]): boolean {
  const isBuild = events.some((event) => event.type === 'run-started' && event.mode !== 'plan')
  return isBuild && events.some(({type}) => type === 'attempt-started')
}

function diffsWithin(project: Project, characters: number): DiffFinder {
  const redact = secretsRedactor(project)
  const root = project.repository?.root
  let [room, left] = [characters, mostDiffs]
  return ({id: taskId, result, commit, changes, parkedBranch}) => {
    if (!root || left === 0) return undefined
    const parked = result !== 'done' && parkedBranch ? parkedChange(root, parkedBranch) : undefined
    const change = parked ?? (commit && changes.length > 0 && {commit})
    if (!change) return undefined
    left -= 1
    const changed = parked ? (changedFiles(root, [parked]).get(parked.commit) ?? []) : changes
    // No task may take more than half of what is left.
    let share = room / 2
    const files = withPatches(root, change, changed, redact).map((file) => {
      if (file.folded || !file.patch || file.patch.length > share) return {...file, patch: null}
      share -= file.patch.length
      room -= file.patch.length
      return file
    })
    return {taskId, source: parked ? 'parked' : 'commit', base: null, ...change, files}
  }
}

function embeddedImages(): ImageFinder {
  let room = mostImageBytes
  return (path) => {
    const image = readImage(path)
    if (!image) return undefined
    if (image.bytes.length > room) return {name: basename(path), source: null}
    room -= image.bytes.length
    return {name: basename(path), source: `data:${image.type};base64,${image.bytes.toString('base64')}`}
  }
}

function linkedImages(folder: string): ImageFinder {
  const encoded = (part: string): string => encodeURIComponent(part).replaceAll('(', '%28').replaceAll(')', '%29')
  return (path) =>
    readImage(path) && {name: basename(path), source: pathFrom(folder, path).split('/').map(encoded).join('/')}
}
