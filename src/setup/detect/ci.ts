import {join, relative} from 'node:path'
import {Folder, stringsIn, tableAt} from './folder'
import {commandsIn} from './shell'

interface Step {
  script: string
  /** From the root of the repository. */
  dir: string
}

const notAboutChecks = /release|publish|deploy|bench|fuzz|nightly|autofix|\bdocs?\b|e2e|browser|downstream|wasm|miri/i
const actionCommands = {
  'golangci/golangci-lint-action': 'golangci-lint run',
  'astral-sh/ruff-action': 'ruff check',
  'actions-rs/cargo': 'cargo',
}

/** The commands that GitHub Actions and GitLab CI run in `folder` for a change. */
export function ciCommands(folder: Folder): string[] {
  const root = new Folder(folder.root, folder.root)
  return [...githubSteps(root), ...gitlabSteps(root)].flatMap(({script, dir}) => {
    let current = join(root.path, dir)
    return commandsIn(script.replace(/^.*\|\| *(true|:).*$/gm, '')).filter((command) => {
      if (/^(cd|pushd) /.test(command)) current = join(current, command.replace(/^\w+ /, ''))
      return relative(current, folder.path) === ''
    })
  })
}

function githubSteps(root: Folder): Step[] {
  // The main workflow has the plainest name: test.yml before test-old-versions.yml.
  const files = root.list('.github/workflows').sort((a, b) => a.length - b.length)
  return files
    .filter((file) => /\.ya?ml$/.test(file) && (!notAboutChecks.test(file) || /^(ci|test)/.test(file)))
    .map((file) => tableAt(root.data(`.github/workflows/${file}`)))
    .filter(({on}) =>
      [...stringsIn(on), ...Object.keys(tableAt(on))].some((event) =>
        /^(push|pull_request|workflow_call)$/.test(event),
      ),
    )
    .flatMap((workflow) => checkingJobs(workflow.jobs).flatMap((job) => jobSteps(job, workflow)))
}

function jobSteps(job: Record<string, unknown>, workflow: unknown): Step[] {
  const steps = [job.steps].flat().map((step) => tableAt(step))
  const checksAnotherProject = steps.some(
    (step) => /^actions\/checkout/.test(`${step.uses}`) && /^[\w-]+\//.test(`${tableAt(step.with).repository}`),
  )
  if (checksAnotherProject) return []
  return steps
    .filter((step) => step['continue-on-error'] !== true)
    .map((step) => {
      const places = [step, tableAt(step.with), tableAt(job, 'defaults', 'run'), tableAt(workflow, 'defaults', 'run')]
      return {
        script: withMatrix(stringsIn(step.run)[0] ?? actionCommand(step), tableAt(job, 'strategy', 'matrix')),
        dir: stringsIn(places.map((place) => place['working-directory']))[0] ?? '.',
      }
    })
}

function actionCommand(step: Record<string, unknown>): string {
  const program = Object.entries(actionCommands).find(([action]) => `${step.uses}`.startsWith(`${action}@`))?.[1]
  const {command, args} = tableAt(step.with)
  return program
    ? stringsIn([program, command, args])
        .join(' ')
        .replace(/^ruff check (check|format)/, 'ruff $1')
    : ''
}

/** A matrix of task names is spelt out. Any other expression becomes a variable without a value. */
function withMatrix(script: string, matrix: Record<string, unknown>): string {
  const [expression = '', key = ''] =
    script.match(/(?<=(?:run|yarn|pnpm|make|just|task|tox -e) )\$\{\{ *matrix\.([\w-]+) *\}\}/) ?? []
  const variants = stringsIn(matrix[key]).map((value) => script.split(expression).join(value))
  return (variants.join('\n') || script).replace(/\$\{\{.*?\}\}/g, '$$EXPRESSION')
}

function gitlabSteps(root: Folder): Step[] {
  return checkingJobs(root.data('.gitlab-ci.yml')).map((job) => ({
    script: stringsIn([job.before_script, job.script]).join('\n'),
    dir: '.',
  }))
}

function checkingJobs(jobs: unknown): Record<string, unknown>[] {
  return Object.keys(tableAt(jobs))
    .filter((name) => !notAboutChecks.test(name))
    .map((name) => tableAt(jobs, name))
    .filter((job) => job['continue-on-error'] !== true && job.allow_failure !== true && job.when !== 'manual')
}
