import {basename, dirname, join, resolve} from 'node:path'
import {listDecisions} from '../model/decisions'
import type {RunEvent} from '../model/events'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import {readImage} from '../project/artifacts'
import {Hints} from '../project/hints'
import {namedRun, readJournal, runIds} from '../project/journal'
import {landedPlan} from '../project/landed-plan'
import {type Project, pathOf} from '../project/locate'
import {writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {type ReportFormat, renderReport} from '../templates/report'
import {type ImageFinder, reportPage} from '../ui/report-page'
import {type Report, runReport} from '../views/report'
import {readStatus} from './status'

/** Of images in one page, so that a phone still opens it. */
const mostImageBytes = 25 * 2 ** 20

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
  const decisions = landedPlan(project).specs.flatMap((spec) => listDecisions(spec, hints))
  return runReport({status: readStatus(project), started, events, decisions, now: Date.now()})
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
  const page = reportPage(report, format === 'html' ? embeddedImages() : linkedImages(dirname(file)))
  writeWhole(file, renderReport(format, page))
  return file
}

function hasBuilt(events: readonly RunEvent[]): boolean {
  const isBuild = events.some((event) => event.type === 'run-started' && event.mode !== 'plan')
  return isBuild && events.some(({type}) => type === 'attempt-started')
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
