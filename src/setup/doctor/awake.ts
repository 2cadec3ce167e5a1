import {basename} from 'node:path'
import {cut} from '../../model/text'
import {platform} from '../../system/platform/current'
import {firstInstalled} from '../../system/programs'
import {supervise} from '../../system/supervise'
import {configIsBroken, type DoctorContext, ok, type Result, skipped, warning} from './check'

export async function checkAwake({config, loaded, project, env, processLimits}: DoctorContext): Promise<Result[]> {
  if (!loaded) return [configIsBroken]
  if (!config.keepAwake) return [skipped('keepAwake is false')]
  const fix = 'Turn sleep off for the night. On a machine that never sleeps, set "keepAwake": false.'
  const inhibitor = firstInstalled(platform.sleepInhibitors)
  const names = platform.sleepInhibitors.map(({command}) => basename(command))
  if (!inhibitor) return [warning(`There is no ${names.join(' or ')} to keep the machine awake.`, fix)]

  let said = ''
  const onLine = (line: string): void => {
    said ||= cut(line, 200)
  }
  // Its stdin is closed at once, so it lets go again.
  const ending = await supervise({...inhibitor, cwd: project.dir, env}, {...processLimits, timeoutMs: 10_000, onLine})
  const name = basename(inhibitor.command)
  if (ending.exitCode === 0) return [ok(`${name} keeps the machine awake during a run.`)]
  return [warning(`${name} cannot keep the machine awake: ${said || ending.status}`, fix)]
}
