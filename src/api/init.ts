import {existsSync} from 'node:fs'
import type {Agent} from '../agents/agent'
import {agentNamed, knownAgents} from '../agents/registry'
import type {Config, TelegramConfig} from '../model/config'
import type {ImportReport} from '../model/import-report'
import {tasksOf} from '../model/plan'
import {Problem} from '../model/problem'
import type {ProjectProfile} from '../model/project-profile'
import {exitCodes} from '../model/run-end'
import {cli} from '../model/text'
import {loadConfig} from '../project/config'
import {editConfig, moveTokenToLocalConfig} from '../project/config-edit'
import {notInstalled, programOf} from '../project/installed-agents'
import {findProject, homeName, type Project, pathOf, projectAt, shown} from '../project/locate'
import {refuseDuringRun} from '../project/lock'
import {PlanStore} from '../project/plan-store'
import {specsFolder} from '../project/specs'
import {problemOr} from '../project/user-file'
import {isLocal} from '../project/work-branches'
import {askYesOrNo, canAsk} from '../setup/ask'
import {detectCommitMessage} from '../setup/commit-style'
import {detectGates} from '../setup/detect/gates'
import {detectSetup} from '../setup/detect/setup'
import {tellTools} from '../setup/ignore/tell-tools'
import {
  askForChoices,
  type Choices,
  chooseProfile,
  configChanges,
  type InitContext,
  roles,
  withDetected,
} from '../setup/init-choices'
import {checkCanBeLocal, keepOutOfGit} from '../setup/init-local'
import {askAboutOffers, findOffers} from '../setup/offers'
import {ralphModeChanges, ralphModeReport, readRalphMode} from '../setup/ralph-mode'
import {writeScaffold} from '../setup/scaffold'
import {installSchemas} from '../setup/schemas/json-schemas'
import {overrideWarnings, saveTelegram, type TelegramAnswers} from '../setup/telegram-settings'
import {listFolder} from '../system/files'
import {canonical} from '../system/platform/paths'
import {findRepository} from '../system/repository'
import type {InitSummary} from '../ui/init-summary'
import {importFiles} from './import'

interface InitOptions extends Choices {
  profile: ProjectProfile
  yes: boolean
  force: boolean
  local: boolean
}

/** Checks and asks first and writes last, so that bad input or Ctrl+C leaves nothing behind. */
export async function initProject({yes, force, ...flags}: InitOptions): Promise<InitSummary> {
  const dir = canonical(process.cwd())
  const existing = findProject(dir)
  if (existing && !force) throw alreadySetUp(existing, dir)
  const project = existing ?? projectAt(dir, findRepository(dir))
  refuseDuringRun(project)
  if (flags.local) checkCanBeLocal(project)
  const before = loadConfig(project)
  const known = knownAgents(before.config, project.dir)
  for (const {agent} of roles.map((role) => flags[role])) if (agent !== undefined) agentNamed(agent, known)
  const {plan} = new PlanStore(project)
  const isNew = !existsSync(pathOf(project, 'config')) && !existsSync(pathOf(project, 'plan'))
  const ralphMode = readRalphMode(
    project.dir,
    known.map(({id}) => id),
  )
  const installedAgents = known.filter(programOf).map(({id}) => id)
  const detects = ralphMode.gates.length === 0 || ralphMode.wantsDetectedGates
  const detectedGates = detects ? detectGates(project.dir, project.repository?.root) : []
  const context: InitContext = {
    agents: before.config.agents,
    gates: before.config.qualityGates ?? plan.qualityGates,
    knownAgents: known,
    installedAgents,
    usualAgent: ralphMode.agent ?? installedAgents[0],
    detectedGates: [...new Set([...ralphMode.gates, ...detectedGates])],
  }
  const asks = !yes && canAsk()
  const choices = withDetected(asks ? await askForChoices(flags, context) : flags, context)
  const profile = await chooseProfile(project, flags.profile, asks, ralphMode.quality)
  const taken = asks ? await askAboutOffers(findOffers(project, before.config, plan)) : {paths: []}
  const telegram = asks ? await offerTelegram(before.config.notifications.telegram, before.projectName) : {}

  const changes = {
    ...configChanges(choices, before.config.agents),
    ...(await detectedSettings(project, before.config, isNew)),
    ...(isNew && ralphModeChanges(ralphMode, before.config)),
    ...(taken.specsDir && {specsDir: taken.specsDir}),
  }
  const keptCopies = writeScaffold(project.home, before.projectName, profile)
  installSchemas(project)
  if (Object.keys(changes).length > 0) editConfig(pathOf(project, 'config'), changes)
  if (telegram.answers) saveTelegram(telegram.answers, project)
  const movedToken = moveTokenToLocalConfig(project)

  const {config, warnings} = loadConfig(project)
  const excluded = flags.local ? keepOutOfGit(project) : []
  const imported = importTaken(project, taken.paths, warnings)
  const {plan: planNow} = new PlanStore(project)
  const gates = config.qualityGates ?? planNow.qualityGates ?? []
  const carriedOver = ralphModeReport(ralphMode, {config, gates, quality: profile.quality})
  const local = isLocal(project)
  const told = tellTools(project, gates, local)
  return {
    home: shown(project.home),
    renewed: existing !== undefined,
    agents: config.agents,
    local,
    gates,
    // A trial would run the project's code outside its sandbox, or wait for the sandbox's image.
    proposedGates:
      ralphMode.wantsSandbox || flags.gates
        ? []
        : gates.filter(
            (gate) => choices.gates?.includes(gate) && ![...(context.gates ?? []), ...ralphMode.gates].includes(gate),
          ),
    redGates: config.redGates,
    setup: config.setup,
    commitMessage: config.commit.message,
    added: [...excluded, ...told.added],
    telegram: sendsAlerts(config.notifications.telegram),
    keptCopies: keptCopies.map(shown),
    profile,
    specsFolder: shown(specsFolder(project)),
    hasSpecs: listFolder(specsFolder(project)).some((name) => !/^[_.]/.test(name)),
    hasTasks: tasksOf(planNow).length > 0,
    carriedOver: carriedOver.carried,
    imported,
    offers: findOffers(project, config, planNow),
    warnings: [
      ...warnings,
      ...told.warnings,
      ...carriedOver.warnings,
      ...agentWarnings(config.agents, known),
      ...(telegram.answers ? overrideWarnings(telegram.answers, project) : []),
      ...[telegram.warning, movedToken, project.repository ? undefined : outsideGit].flatMap((text) => text ?? []),
    ],
  }
}

const outsideGit = 'This is not a git repository, so tasks will be neither committed nor parked. `git init` mends that.'

/** An existing project keeps its habits, and gains only a missing `setup`. Ask before the scaffold is written. */
async function detectedSettings(project: Project, config: Config, isNew: boolean): Promise<Record<string, string>> {
  const setup = config.setup === undefined && detectSetup(project.dir, project.repository?.root)
  const message = isNew && (await detectCommitMessage(project, config))
  return {...(isNew && {redGates: 'ratchet'}), ...(setup && {setup}), ...(message && {'commit.message': message})}
}

/** An import that is refused must not cost the user the set-up. */
function importTaken(project: Project, paths: string[], warnings: string[]): ImportReport | undefined {
  if (paths.length === 0) return undefined
  const report = problemOr(() => importFiles(project, paths, {dryRun: false, warn: (text) => warnings.push(text)}))
  if (report instanceof Problem) {
    warnings.push(`Nothing was imported. ${report.message}`)
    return undefined
  }
  warnings.push(...report.sources.flatMap((source) => source.warnings))
  return report
}

function alreadySetUp(project: Project, dir: string): Problem {
  const renew = `\`${cli} init -f\` renews its templates, and keeps your specs, plan, progress and settings.`
  if (project.dir === dir) return new Problem(`${homeName}/ is already here.`, renew)
  return new Problem(
    `This folder is already part of the project in ${project.dir}, and every command works from here.`,
    `${renew} For a separate project here, run \`mkdir ${homeName}\` before it.`,
  )
}

function sendsAlerts({enabled, botToken, chatId}: TelegramConfig): boolean {
  return Boolean(enabled && botToken && chatId)
}

/** Trouble with Telegram must not cost the user their other answers. */
async function offerTelegram(
  current: TelegramConfig,
  projectName: string,
): Promise<{answers?: TelegramAnswers; warning?: string}> {
  if (sendsAlerts(current) || !(await askYesOrNo('Get alerts on your phone through Telegram?', false))) return {}
  const {askForTelegram} = await import('../setup/telegram-questions')
  try {
    return {answers: await askForTelegram(current, projectName)}
  } catch (error) {
    if (!(error instanceof Problem) || error.exitCode === exitCodes.stopped) throw error
    return {warning: `${error.message} ${error.nextStep}`}
  }
}

function agentWarnings(agents: Config['agents'], known: readonly Agent[]): string[] {
  const ids = new Set(roles.flatMap((role) => agents[role].agent ?? []))
  if (ids.size === 0) return [`No coding agent is installed. \`${cli} agents\` shows how to install one.`]
  return [...ids].flatMap((id) => {
    try {
      const agent = agentNamed(id, known)
      if (!programOf(agent)) throw notInstalled(agent)
      return []
    } catch (error) {
      if (!(error instanceof Problem)) throw error
      return `${error.message} ${error.nextStep}`
    }
  })
}
